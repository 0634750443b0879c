"""What the body teaches. These rules look at what the text does, never at which headings it has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from abstract.review import named_files, score, substance
from abstract.review.bundle import Document, line_around
from abstract.review.rule import CHOSEN, PRACTICES, SKILLS, WHOLE, Hit, header, rule
from abstract.review.subject import Subject
from abstract.text import words
from abstract.text.vocabulary import CHECK_CUES, EXAMPLE_CUES

_HOLLOW, _SLIGHT = 6, 12  # distinct terms
_MAX_TRIES = 40
_BODY = [
    key for key in (*score.CRITERIA, *score.DIMENSIONS) if key not in ("description", "name", "description_quality")
]
_STEP = re.compile(r"\n[ \t]*(?:(?:[-*+•]|\d+[.)])[ \t]|\d+[、．]|\|).*")
_PARTICULAR = re.compile(r"""^[-*>|]|["`:→“「：\d]""")  # a list, a quotation, code or a figure
_INLINE_CODE = re.compile(r"`[^`\n]+`")
_POINTER = re.compile(r"([\w./-]*/)?([\w.-]+\.md)\b")
_POINTED_AT = 200  # characters
_NUMBERED = re.compile(r"(?m)^\d[.)] ")
_COMMAND = re.compile(r"(?:`|```(?:ba)?sh\n *)([a-z.][\w.-]*[ /][^`\n]+)(?:`|\n)")
_TEST_FILE = re.compile(r"(?i)(?:^|/)(?:tests?|evals?|evaluations?)[/_.-]|[_.](?:test|spec)\.")
_HEADER = header("description: Merges PDF files and keeps their bookmarks. Use when asked to combine PDFs.")
_PROSE = f"""{_HEADER}
Merge PDF files with qpdf, which keeps bookmarks, links and form fields.
Ask for the order of the pages, since file names rarely sort as the reader intends.
Decrypt a locked PDF first, and never overwrite an original: write beside it.
Scanned pages come at mixed sizes and angles, so rotate and scale them to A4 before joining.
"""


def _amount(subject: Subject) -> float:
    """A short body that leads to references is as good as they are."""
    if _HOLLOW <= subject.substance.amount < substance.ENOUGH:
        for reference in subject.references:
            subject.substance.absorb(reference)
    return subject.substance.amount


def _says_something(subject: Subject) -> bool:
    return subject.substance.amount >= _HOLLOW


@rule(
    "no-instructions",
    "warning",
    summary="The body is empty, nonsense, filler or about something else. It earns next to no points.",
    cure="Write the steps for the task that the description promises.",
    source=PRACTICES,
    costs=dict.fromkeys(_BODY, 0.9),
    failing=f"{_HEADER}\n## Overview\nBanana banana banana.\n## Usage\nFollow best practices.",
    passing=_PROSE,
)
def no_instructions(subject: Subject) -> Iterator[Hit]:
    if not subject.header.body.strip():
        yield Hit(WHOLE, "the body is empty")
    elif not _says_something(subject) and not _is_brief_command(subject) and not _is_whole(subject):
        yield Hit(WHOLE, "the body says next to nothing about what the name and description promise")


def _is_whole(subject: Subject) -> bool:
    """It gives its commands, or hands over to another skill or to a file that holds the instructions."""
    if _gives_commands(subject) or any(call.needs_the_model for call in subject.calls):
        return True
    named = _POINTER.findall(subject.header.body[:500])
    own = {reference.path.rpartition("/")[2]: reference.text for reference in subject.references}
    return any(
        len(own[name]) > _POINTED_AT if name in own else folder and not named_files.is_lost(subject, folder + name)
        for folder, name in named
    )


def _gives_commands(subject: Subject) -> bool:
    """A few steps with their commands are whole instructions, though they share no word with the description."""
    body = subject.header.body[:5000]
    commands = set(_COMMAND.findall(body))
    if len(commands) < 2 or len(_NUMBERED.findall(body)) < 2:
        return False
    found = words.words(" ".join(commands).lower())
    return len(words.terms(found)) > 1 and not words.is_noise(found) and not words.is_noise(words.words(body.lower()))


def _is_brief_command(subject: Subject) -> bool:
    """A command may be a one-line prompt, in words of its own."""
    if subject.kind != "command":
        return False
    lowered = subject.header.body[:1000].lower()
    found = words.words(lowered)
    return len(found) > 2 and not words.is_noise(found) and not words.is_word_salad(lowered, found)


@rule(
    "thin-instructions",
    "note",
    summary="The body adds little to the description. With its references, it has under about sixty words on its "
    "subject.",
    cure="Add what the model would get wrong unaided: the steps, the limits and the pitfalls.",
    source=PRACTICES,
    costs=dict.fromkeys(_BODY, 0.5),
    failing=f"{_HEADER}\nMerge the PDF files with qpdf, and keep their bookmarks and page labels.",
    passing=_PROSE,
    kinds=CHOSEN,
)
def thin_instructions(subject: Subject) -> Iterator[Hit]:
    amount = _amount(subject)
    if amount < substance.ENOUGH and _gives_commands(subject):
        yield Hit(WHOLE, "the body gives its commands, and says little else", scale=0.2)
    elif _HOLLOW <= amount < substance.ENOUGH:
        slight = subject.kind == "skill" and (amount < _SLIGHT or not _has_steps(subject))  # an agent may be a brief
        message = f"the body says {'very ' * slight}little that is specific to the task"
        yield Hit(WHOLE, message, scale=1 if slight else 0.2)


@rule(
    "no-steps",
    "note",
    summary="Nothing in the body can be followed exactly: it has no list, table or code on its subject.",
    cure="Number the steps that must happen in order, and give exact commands where a slip would be costly.",
    source=PRACTICES,
    costs={"degree_of_freedom": 0.5, "examples": 0.4, "content_organization": 0.15, "writing_style": 0.15},
    failing=_PROSE,
    passing=f"{_PROSE}\n1. Count the pages of each PDF.\n2. Merge them with qpdf.",
    kinds=SKILLS,
)
def no_steps(subject: Subject) -> Iterator[Hit]:
    if _says_something(subject) and not _has_steps(subject):
        yield Hit(WHOLE, "the body has no steps, table or commands on its subject")


def _has_steps(subject: Subject) -> bool:
    steps = (match[0] for document in _readable(subject) for match in _STEP.finditer("\n" + document.prose))
    return any(map(subject.substance.counts, islice(steps, _MAX_TRIES))) or _has_code(subject)


@rule(
    "no-example",
    "note",
    summary="Neither the body nor its references show a command, a sample or a worked case on its subject.",
    cure="Show one real request with its result, or one real command with its output.",
    source=PRACTICES,
    costs={"examples": 0.6, "content_organization": 0.15},
    failing=f"{_PROSE}\n## Examples\n```\n```",
    passing=f"{_PROSE}\n```bash\nqpdf --empty --pages a.pdf b.pdf -- merged.pdf\n```",
    kinds=SKILLS,
)
def no_example(subject: Subject) -> Iterator[Hit]:
    if not _says_something(subject) or _has_code(subject) or _has_cue(subject, EXAMPLE_CUES):
        return
    spans = (line_around(subject.main.prose, match.start()) for match in _INLINE_CODE.finditer(subject.main.prose))
    if sum(map(subject.substance.counts, set(islice(spans, _MAX_TRIES)))) < 3 and not _bundles(subject, "example"):
        yield Hit(WHOLE, "there is no example")


@rule(
    "no-verification",
    "note",
    summary="Nothing says how to tell that the result is right, and no tests or evals are bundled.",
    cure="Add a step that checks the result, or cases in `evals/`.",
    source=PRACTICES,
    costs={"testing": 1, "content_organization": 0.1},
    failing=f"{_PROSE}\n## Testing\nTest thoroughly and verify the results.",
    passing=f"{_PROSE}\nCheck that the merged PDF has as many pages as its sources together.",
    kinds=SKILLS,
)
def no_verification(subject: Subject) -> Iterator[Hit]:
    if not _says_something(subject) or subject.substance.in_unknown_language:
        return
    if any(map(_TEST_FILE.search, subject.bundled)) or _has_cue(subject, CHECK_CUES):
        return
    blocks = islice(substance.code_blocks(subject.main), _MAX_TRIES)
    if not any(any(map(block.__contains__, CHECK_CUES)) and subject.substance.counts(block, True) for block in blocks):
        yield Hit(WHOLE, "nothing checks the result")


def _readable(subject: Subject) -> Iterator[Document]:
    yield subject.main
    yield from subject.references


def _bundles(subject: Subject, word: str) -> bool:
    return any(word in name.lower() for name in subject.bundled)


def _has_code(subject: Subject) -> bool:
    blocks = (block for document in _readable(subject) for block in islice(substance.code_blocks(document), _MAX_TRIES))
    return any(subject.substance.counts(block, is_code=True) for block in blocks)


def _has_cue(subject: Subject, cues: tuple[str, ...]) -> bool:
    return any(
        subject.substance.counts(passage)
        for document in _readable(subject)
        for passage in _cued(subject.lowered if document is subject.main else document.prose.lower(), cues)
    )


def _cued(text: str, cues: tuple[str, ...]) -> Iterator[str]:
    """Each line that holds a cue; for a heading or a lead-in, the paragraph under it."""
    for cue in cues:
        at = text.find(cue)
        for _ in range(_MAX_TRIES):
            if at < 0:
                break
            line, end = line_around(text, at), text.find("\n", at)
            if end >= 0 and (line.startswith("#") or line.rstrip("* ").endswith((":", "："))):
                below = text[end : end + 1000].lstrip().partition("\n\n")[0]
                yield below if _PARTICULAR.search(below) and not below.startswith("#") else ""
            if not line.startswith("#"):
                yield line
            at = text.find(cue, end) if end >= 0 else -1


RULES = (no_instructions, thin_instructions, no_steps, no_example, no_verification)

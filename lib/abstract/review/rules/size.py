"""What loading the body costs, and what could wait in references."""

from __future__ import annotations

import re
from collections.abc import Iterator

from abstract.review.bundle import Document, line_at
from abstract.review.rule import PRACTICES, SKILLS, SPECIFICATION, WHOLE, Hit, rule
from abstract.review.subject import Subject
from abstract.text import words
from abstract.text.markdown import Heading

MAX_LINES = 500
MAX_LINES_WITHOUT_REFERENCES = 300
CONTENTS_AFTER, REFERENCE_CONTENTS_AFTER = 200, 300  # lines

_MAX_TOKENS = 5000
_LONG_PARAGRAPH = 160  # characters
_TOP = 6000  # characters
_LIST_ITEM = re.compile(r"\n(?:[-*+]|\d+[.)]) (.+)")
_SECTION = re.compile(r"#(?<=\n#)#+ +(.+)")  # a search for `#` stops less often than one for a newline
_NOT_FOR_THE_MODEL = re.compile(r"(?i)(?:skill\.md$|readme|license|licence|changelog|contributing|notice|third.party)")
_SECTIONS = (
    "## Split\nSplit line {n}. ×70\n## Merge\nMerge line {n}. ×70\n## Rotate\nRotate line {n}. ×70\n## Sign\nSign it."
)


@rule(
    "long-body",
    "warning",
    summary=f"The body is over {MAX_LINES} lines, all loaded at every use. Over {_MAX_TOKENS:,} tokens is a note.",
    cure="Move detail that only some uses need into `references/`, and link to it.",
    source=SPECIFICATION,
    costs={"conciseness": 0.7, "content_organization": 0.4},
    failing="Step {n}. ×600",
    passing="Step {n}. ×400",
)
def long_body(subject: Subject) -> Iterator[Hit]:
    lines = subject.body_lines
    cure = "" if subject.kind == "skill" else "Cut what the model knows already, or move detail into a skill."
    tokens = len(subject.header.body) // 4
    if lines > MAX_LINES:
        # The advice on length is written for skills, so it is only a note elsewhere.
        severity = "" if subject.kind == "skill" else "note"
        message = f"the body has {lines:,} lines, over the advised {MAX_LINES}"
        yield Hit(WHOLE, message, severity=severity, cure=cure, scale=min(1, 0.4 + (lines - MAX_LINES) / 600))
    elif tokens > _MAX_TOKENS:
        message = f"the body is at least {tokens:,} tokens, over the advised {_MAX_TOKENS:,}"
        yield Hit(WHOLE, message, severity="note", cure=cure, scale=0.3)


@rule(
    "no-references",
    "note",
    summary=f"A body of over {MAX_LINES_WITHOUT_REFERENCES} lines has no reference file.",
    cure="Move detail that only some uses need into `references/`, and link to it.",
    source=PRACTICES,
    costs={"progressive_disclosure": 0.6, "content_organization": 0.2},
    failing="Step {n}. ×350",
    passing={"SKILL.md": "Step {n}. ×350\nFor forms, read references/forms.md.", "references/forms.md": "# Forms"},
    kinds=SKILLS,
)
def no_references(subject: Subject) -> Iterator[Hit]:
    lines = subject.body_lines
    if lines > MAX_LINES_WITHOUT_REFERENCES and not subject.references and "references/" not in subject.main.text:
        message = f"all {lines:,} lines load at every use"
        yield Hit(WHOLE, message, scale=1 if lines > MAX_LINES else 0.5)


@rule(
    "missing-contents",
    "note",
    summary=f"No contents list opens a body of over {CONTENTS_AFTER} lines or a reference of over "
    f"{REFERENCE_CONTENTS_AFTER}.",
    cure="List its sections at the top, so that a partial read shows what is there.",
    source=PRACTICES,
    costs={"structure": 0.1, "content_organization": 0.04},
    failing=_SECTIONS,
    passing="- [Split](#split)\n- [Merge](#merge)\n- [Rotate](#rotate)\n" + _SECTIONS,
    kinds=SKILLS,
)
def missing_contents(subject: Subject) -> Iterator[Hit]:
    if subject.body_lines > CONTENTS_AFTER and len(subject.main.outline.headings) > 3 and _lacks_contents(subject.main):
        yield Hit(WHOLE, f"{subject.body_lines:,} lines have no list of contents")
    for reference in subject.references:
        lines = reference.data.count(b"\n")
        if lines > REFERENCE_CONTENTS_AFTER and reference.data.count(b"\n##") > 3 and _lacks_contents(reference):
            yield Hit(WHOLE, f"{lines:,} lines have no list of contents", reference.path, scale=0.5)


def _lacks_contents(document: Document) -> bool:
    """A contents list links to the sections or repeats their titles, whatever its own heading is."""
    top = document.text[:_TOP]
    if top.count("](#") >= 3:
        return False
    items = set(_LIST_ITEM.findall(top))
    return len(items) < 3 or len(items.intersection(_SECTION.findall(document.text))) < 3


@rule(
    "unlinked-reference",
    "note",
    summary="A bundled Markdown file is named nowhere, or only by another reference, so it is seldom read in full.",
    cure="Link to it from SKILL.md, saying when to read it, or remove it.",
    source=PRACTICES,
    costs={"progressive_disclosure": 0.15, "content_organization": 0.06},
    failing={"SKILL.md": "Merge the files.", "references/forms.md": "# Forms"},
    passing={"SKILL.md": "For forms, read references/forms.md.", "references/forms.md": "# Forms"},
    kinds=SKILLS,
)
def unlinked_reference(subject: Subject) -> Iterator[Hit]:
    text, named = subject.main.text, set(subject.named)
    for name in subject.bundled:
        folder, _, base = name.rpartition("/")
        if not name.endswith(".md") or name in named or folder not in ("", "references", "reference", "docs"):
            continue
        whole_folder = folder and re.search(rf"{folder}/(?![\w.-])", text)
        if whole_folder or _NOT_FOR_THE_MODEL.match(base) or f"`{base[:-3]}`" in text:
            continue
        if base.lower() in subject.lowered:
            how, scale = "is named only in another case, which fails on Linux", 1.0
        elif any(base in reference.text for reference in subject.references):
            how, scale = "is reached only through another reference", 0.5
        else:
            how, scale = "is never mentioned in SKILL.md", 1.0
        yield Hit(WHOLE, f"`{name}` {how}", subject.bundle.path(name), scale=scale)


@rule(
    "padding",
    "note",
    summary="Text that costs tokens and says nothing: lorem ipsum, repeats, empty sections and empty code blocks.",
    cure="Remove it.",
    source=PRACTICES,
    costs={"conciseness": 0.1, "content_organization": 0.04, "writing_style": 0.08},
    failing="## Usage\n## Notes\nLorem ipsum dolor sit amet.",
    passing="## Usage\nMerge the files in the order given.",
)
def padding(subject: Subject) -> Iterator[Hit]:
    lines, headings = subject.main.outline.lines, subject.main.outline.headings
    for start, end, _, closed, _ in subject.main.outline.fences:
        if closed and end - start < 5 and not any(map(str.strip, lines[start : end - 1])):
            yield Hit(start, "the code block is empty")
    for (level, title, line), following in zip(headings, [*headings[1:], Heading(1, "", len(lines) + 1)]):
        if following.line - line > 3 or following.level > level or any(lines[line : following.line - 1]):
            continue
        if level > 1 and title.count(" ") < 2 and title[:1].isalpha():  # a longer title may be a statement in itself
            yield Hit(line, f'the section "{title[:60]}" is empty')
    yield from _padded_paragraphs(subject.main)


def _padded_paragraphs(document: Document) -> Iterator[Hit]:
    prose, seen = document.prose, set()
    for paragraph in [paragraph.strip() for paragraph in document.paragraphs if len(paragraph) > _LONG_PARAGRAPH]:
        if paragraph in seen and len(paragraph) > _LONG_PARAGRAPH:
            yield Hit(line_at(prose, prose.rfind(paragraph)), "this paragraph repeats an earlier one word for word")
        elif paragraph.count(paragraph[-6:]) > 4 and words.is_noise(words.words(paragraph[:2000].lower())):
            yield Hit(line_at(prose, prose.find(paragraph)), "this paragraph is a few words over and over")
        seen.add(paragraph)
    if "orem ipsum dolor" in prose:
        yield Hit(line_at(prose, prose.find("orem ipsum dolor")), "this is lorem ipsum")


RULES = (long_body, no_references, missing_contents, unlinked_reference, padding)

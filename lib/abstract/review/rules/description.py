"""The description, which is all that the model knows when it chooses."""

from __future__ import annotations

import re
from collections.abc import Iterator

from abstract.review.rule import CHOSEN, HOST, INVOKED, PRACTICES, SKILLS, Hit, header, rule
from abstract.review.subject import Subject
from abstract.skill.listing import MAX_DESCRIPTION
from abstract.text import words
from abstract.text.vocabulary import TRIGGERS

_SHORTEST, _ENOUGH_TO_JUDGE = 50, 200  # characters
_MAX_PORTABLE = 1024
_PLACEHOLDER = re.compile(
    r"\W*(?:(?:todo|tbd|fixme)(?:\W*$|[:\]])|replace (?:this|with)\b|(?:your )?description (?:goes )?here)"
)
_QUOTED = re.compile(r"""["“「][^"”」]{0,200}["”」]|(?<!\w)'[^\n]{0,200}?'(?!\w)""")
_PERSON = re.compile(r"(?:^|[.!] )(I (?:can|will|help|am)|I'(?:ll|m)|You can|You'll|We (?:can|will|help)|Let me)\b")
_GOOD = header("description: Merges PDF files and keeps their bookmarks. Use when asked to combine PDFs.")


@rule(
    "description-vague",
    "warning",
    summary="The description names nothing in particular, or is still a template's placeholder.",
    cure="Name the task, the things it works on, and the requests that should start it.",
    source=PRACTICES,
    costs={"description": 0.7, "description_quality": 0.7},
    failing=header("description: A helpful tool for various tasks. Use when you need help with things."),
    passing=_GOOD,
    kinds=CHOSEN,
)
def description_vague(subject: Subject) -> Iterator[Hit]:
    lowered = subject.offered.lower()
    found = words.words(lowered[:_ENOUGH_TO_JUDGE])
    if _PLACEHOLDER.match(lowered):
        yield Hit(subject.line_of("description"), "the description is a placeholder")
    elif lowered and (len(words.terms(found)) < 2 or words.is_noise(found)):
        yield Hit(subject.line_of("description"), "the description does not say what the task is")


@rule(
    "description-short",
    "note",
    summary=f"The description is under {_SHORTEST} characters. An ideograph or a syllable block counts as three.",
    cure="Add what it works on, in the words that a user would use.",
    source=PRACTICES,
    costs={"description": 0.25, "description_quality": 0.25},
    failing=header("description: Merges PDFs."),
    passing=_GOOD,
    kinds=CHOSEN,
)
def description_short(subject: Subject) -> Iterator[Hit]:
    text = subject.offered
    if text and words.length(text[:_SHORTEST]) < _SHORTEST:
        yield Hit(subject.line_of("description"), f"the description has only {len(text)} characters")


@rule(
    "description-no-trigger",
    "note",
    summary="The description says what it does but not when to use it. Checked in eleven languages; others pass.",
    cure='Add a sentence such as "Use when …", naming the requests or situations.',
    source=PRACTICES,
    costs={"description": 0.25, "description_quality": 0.25},
    failing=header("description: Merges PDF files and keeps their bookmarks and page labels."),
    passing=_GOOD,
    kinds=CHOSEN,
)
def description_no_trigger(subject: Subject) -> Iterator[Hit]:
    lowered = subject.offered.lower()
    if (
        not lowered
        or "use when" in lowered
        or subject.header.values.get("when_to_use")
        or re.search(TRIGGERS["en"], lowered)
    ):
        return
    pattern = TRIGGERS.get(words.guess(lowered))
    if pattern and not re.search(pattern, lowered):
        yield Hit(subject.line_of("description"), "the description does not say when to use it")


@rule(
    "description-person",
    "note",
    summary='The description says "I" or "you can". It becomes part of the system prompt, where it is unclear who '
    "those are.",
    cure='Say what it does: "Merges …".',
    source=PRACTICES,
    costs={"description": 0.2, "description_quality": 0.15, "writing_style": 0.1},
    failing=header("description: I can merge PDF files. Use when asked to combine PDFs."),
    passing=_GOOD,
    kinds=SKILLS,
)
def description_person(subject: Subject) -> Iterator[Hit]:
    text = subject.offered
    if _PERSON.search(text) and (match := _PERSON.search(_QUOTED.sub("", text))):
        yield Hit(subject.line_of("description"), f'the description says "{match[1]}"')


@rule(
    "description-long",
    "warning",
    summary=f"The listing cuts an entry at {MAX_DESCRIPTION:,} characters; the specification allows {_MAX_PORTABLE:,}. "
    "Losing the words on when to use it is an error.",
    cure="Keep the triggers, and move the rest into the body.",
    source=HOST,
    costs={"description": 0.2, "description_quality": 0.2},
    failing=header("description: >", "  Merges PDF files, part {n}. ×80"),
    passing=_GOOD,
    kinds=INVOKED,
    portable="error",
)
def description_long(subject: Subject) -> Iterator[Hit]:
    when = subject.header.text("when_to_use")
    listed = len(subject.description) + (len(f" - {when}") if when else 0)
    if subject.portable and len(subject.description) > _MAX_PORTABLE:
        message = f"the description has {len(subject.description):,} characters, over the limit of {_MAX_PORTABLE:,}"
        yield Hit(subject.line_of("description"), message)
    elif not subject.portable and subject.model_invoked and listed > (most := subject.listing_rules.max_description):
        whole = f"{subject.description} - use when {when}".lower() if when else subject.description.lower()
        is_cut = whole.find("use when") >= most and not re.search(TRIGGERS["en"], whole[:most])
        message = f"the listing shows {most:,} of its {listed:,} characters" + ", and not when to use it" * is_cut
        yield Hit(subject.line_of("description"), message, severity="error" * is_cut)


RULES = (description_vague, description_short, description_no_trigger, description_person, description_long)

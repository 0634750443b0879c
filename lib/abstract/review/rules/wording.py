"""Wording that leaves the model to guess, or that goes stale. The phrases are English; other text passes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from abstract.review.bundle import line_around, line_at
from abstract.review.rule import PRACTICES, Hit, rule
from abstract.review.subject import Subject
from abstract.text import markdown

_HEDGES = (
    *("might want to", "may want to", "it's possible", "there are various", "several options", "many ways to"),
    *("different approaches", "as appropriate", "and so on", "somehow", "if possible", "you could"),
)
_MAX_HEDGES, _MAX_YOU_CAN = 3, 10
_YEAR = re.compile(r"20\d\d\b")
_DATING = re.compile(
    r"\b(?:as of|last updated|current(?:ly)? (?:year|date) is|(?:doing|reading|using) this (?:before|after)|until)"
    r"[:* ]{1,6}(?:(?:[a-z]{3,9}\.?|q[1-4]|\d\d?,?)[ -]){0,2}$"
)
_SPELLINGS = ("front-end", "back-end", "sub-agent", "front matter", "code base", "data set", "web hook", "end point")
_UNFINISHED = re.compile(
    r"\[(?:todo|tbd|fixme)\b[: ]|\n(?:[-*] )?(?:todo|tbd|fixme)(?::|\.?\n)|insert instructions below"
)


@rule(
    "vague-wording",
    "note",
    summary=f'Over {_MAX_HEDGES} hedges ("might want to", "there are various"), or over {_MAX_YOU_CAN} of "you can".',
    cure="Say what to do, and give one default where there is a choice.",
    source=PRACTICES,
    costs={"degree_of_freedom": 0.5, "writing_style": 0.3},
    failing="You might want to try option {n}. ×4",
    passing="Use qpdf. For scanned pages, use ocrmypdf instead.",
)
def vague_wording(subject: Subject) -> Iterator[Hit]:
    text = subject.lowered
    for phrases, most in ((_HEDGES, _MAX_HEDGES), (("you can ",), _MAX_YOU_CAN)):
        if (count := sum(map(text.count, phrases))) > most:
            at, first = min((text.find(phrase), phrase) for phrase in phrases if phrase in text)
            yield Hit(line_at(text, at), f'{count} phrases such as "{first.strip()}" leave the choice open')


@rule(
    "dated-wording",
    "note",
    summary="A statement is tied to a date, and will turn false without anyone noticing.",
    cure="State the present way without a date; keep superseded ways in a section of their own.",
    source=PRACTICES,
    costs={"anti_patterns": 0.25, "writing_style": 0.15},
    failing="As of March 2025, use the v2 API.",
    passing="Use the v2 API. Dates look like 2025-03-01.",
)
def dated_wording(subject: Subject) -> Iterator[Hit]:
    text = subject.lowered
    for year in _YEAR.finditer(text):
        if match := _DATING.search(text[max(0, year.start() - 50) : year.start()]):
            yield Hit(line_at(text, year.start()), f'"{match[0].replace("*", "")}{year[0]}" will go out of date')


@rule(
    "mixed-terms",
    "note",
    summary="One term is spelt in two ways, each more than once.",
    cure="Choose one spelling.",
    source=PRACTICES,
    costs={"anti_patterns": 0.1, "writing_style": 0.08},
    failing="Build the front-end, then the frontend tests. ×2",
    passing="Build the frontend, then the frontend tests. ×2",
)
def mixed_terms(subject: Subject) -> Iterator[Hit]:
    text = subject.lowered
    for apart in _SPELLINGS:
        if (
            apart in text
            and text.count(f" {apart}") > 1
            and text.count(" " + (joined := re.sub("[- ]", "", apart))) > 1
        ):
            yield Hit(line_at(text, text.find(f" {apart}")), f'both "{apart}" and "{joined}" are used')


@rule(
    "unfinished-text",
    "warning",
    summary="A TODO or a template's prompt was left in the instructions.",
    cure="Write the missing text, or remove the marker.",
    source=PRACTICES,
    costs={"anti_patterns": 0.3, "writing_style": 0.2},
    failing="[TODO: explain the page ranges]",
    passing="Search the code for `TODO:` comments.",
)
def unfinished_text(subject: Subject) -> Iterator[Hit]:
    text = subject.lowered
    if "todo" in text or "tbd" in text or "fixme" in text or "insert instr" in text:
        for match in _UNFINISHED.finditer(text):
            line = markdown.without_code(line_around(text, match.start() + 1))
            if match[0].strip() in line and '"' not in line:
                yield Hit(line_at(text, match.start() + 1), "a placeholder was left here")


RULES = (vague_wording, dated_wording, mixed_terms, unfinished_text)

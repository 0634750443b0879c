"""What a component costs in tokens, and whether to split it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from abstract.review.bundle import Document
from abstract.review.subject import Subject
from abstract.skill import tokens
from abstract.skill.discovery import Component

_SPLIT_TOKENS, _WARN_TOKENS = 2048, 1500
_MAX_TITLES = 3


class Section(NamedTuple):
    title: str
    line: int
    lines: int
    tokens: int


class Size(NamedTuple):
    """`problem` is set, and the counts are 0, for a file that cannot be read."""

    path: str
    name: str
    lines: int
    words: int
    tokens: int
    frontmatter_tokens: int
    prose_tokens: int
    code_tokens: int
    titles: int  # level 1 headings
    code_blocks: int
    sections: list[Section]  # largest first
    dependencies: dict[str, int]  # the tokens of each reference, by its path
    problem: str

    @property
    def rating(self) -> str:
        if self.problem:
            return "unreadable"
        return (
            "optimal" if self.tokens <= tokens.OPTIMAL else "high" if self.tokens <= tokens.EXCESSIVE else "excessive"
        )


def measure(component: Component, dependencies: bool = False) -> Size:
    subject = Subject(component, "claude-code", {})
    parsed = subject.main.outline
    counted = tokens.breakdown(parsed)
    return Size(
        subject.path,
        component.name,
        len(parsed.lines),
        len(subject.main.text.split()),
        counted.total,
        *counted,
        sum(heading.level == 1 for heading in parsed.headings),
        len(parsed.fences),
        sorted(_sections(subject.main), key=lambda section: -section.tokens),
        {found.path: tokens.estimate(found.text) for found in (subject.references if dependencies else ())},
        subject.unreadable.problem if subject.unreadable else "",
    )


def reasons_to_split(size: Size, max_lines: int) -> list[str]:
    reasons = {
        f"{size.lines:,} lines, over {max_lines:,}": size.lines > max_lines,
        f"{size.titles} top-level headings, over {_MAX_TITLES}": size.titles > _MAX_TITLES,
        f"{size.tokens:,} tokens, over {_SPLIT_TOKENS:,}": size.tokens > _SPLIT_TOKENS,
    }
    return [reason for reason, holds in reasons.items() if holds]


def warnings(size: Size) -> list[str]:
    return [f"{size.tokens:,} tokens, nearing {_SPLIT_TOKENS:,}"] if _WARN_TOKENS < size.tokens <= _SPLIT_TOKENS else []


def _sections(document: Document) -> Iterator[Section]:
    lines = document.outline.lines
    headings = [heading for heading in document.outline.headings if heading.level <= 2]
    for heading, end in zip(headings, [*(heading.line - 1 for heading in headings[1:]), len(lines)]):
        text = "\n".join(lines[heading.line - 1 : end])
        yield Section(heading.title, heading.line, end - heading.line + 1, tokens.estimate(text))

"""Estimate tokens: four characters each, with frontmatter a fifth and fenced code a half dearer."""

from __future__ import annotations

from typing import NamedTuple

from abstract.text import markdown

OPTIMAL = 2000
EXCESSIVE = 4000


class Tokens(NamedTuple):
    frontmatter: int
    prose: int
    code: int

    @property
    def total(self) -> int:
        return self.frontmatter + self.prose + self.code


def estimate(text: str) -> int:
    return breakdown(markdown.parse(text)).total


def breakdown(parsed: markdown.Outline) -> Tokens:
    header = _characters(parsed.lines[: parsed.body_line - 1])
    code = sum(_characters(parsed.lines[fence.start - 1 : fence.end]) for fence in parsed.fences)
    prose = _characters(parsed.lines) - header - code
    return Tokens(header * 3 // 10, prose // 4, code * 3 // 8)


def _characters(lines: list[str]) -> int:
    return sum(map(len, lines)) + len(lines)

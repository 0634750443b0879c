"""Frontmatter as Claude Code reads it, and where that differs from what its author meant."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from abstract.skill import header_problem
from abstract.skill.header_problem import HeaderProblem
from abstract.text import markdown
from abstract.text.markdown import FRONTMATTER_OPENING, split_frontmatter

_LATE_OPENING = re.compile(r"^[ \t]*---[ \t]*\n(?=(?:name|description|allowed-tools|argument-hint):)", re.MULTILINE)
_LATE_WITHIN = 600  # characters: room for a title or a licence comment, but not for an example further down


class Frontmatter(NamedTuple):
    values: dict[str, Any]
    body: str
    body_line: int
    key_lines: dict[str, int]  # also of keys that the host drops
    valid_yaml: bool  # true when there is no frontmatter
    problems: list[HeaderProblem]

    def text(self, key: str) -> str:
        """A value that the host uses as text; empty if it is absent, a list or a mapping."""
        value = self.values.get(key)
        if isinstance(value, str):
            return value.strip()
        return str(value).lower() if isinstance(value, (int, float)) else ""

    def flag(self, key: str) -> bool:
        return self.text(key).lower() in ("true", "yes", "on", "1")


def parse(text: str) -> Frontmatter:
    """Needs PyYAML, unless there is no frontmatter."""
    header, body, body_line = split_frontmatter(text)
    if header is None:
        opening = FRONTMATTER_OPENING.match(body)
        if not opening or "---" not in body[opening.end() :]:
            return Frontmatter({}, body, body_line, {}, True, [_absence(body)])
        header = body[opening.end() :]  # the host stops at any three dashes, even within a line

    from abstract.skill import host_reading  # most jobs read no header

    values, key_lines, valid_yaml, problems = host_reading.read(header)
    return Frontmatter(values, body, body_line, key_lines, valid_yaml, problems)


def _absence(text: str) -> HeaderProblem:
    if FRONTMATTER_OPENING.match(text):
        return HeaderProblem("unclosed", 1, "the frontmatter has no closing `---`, so Claude Code reads no keys")
    if late := _LATE_OPENING.search(text, 0, _LATE_WITHIN):
        line = text.count("\n", 0, late.start()) + 1
        return HeaderProblem("misplaced", line, "`---` is not the very start of the file, so Claude Code reads no keys")
    return HeaderProblem("missing", 1, "there is no frontmatter")


split = split_frontmatter  # its name in 0.1.0


Problem = HeaderProblem  # its name in 0.1.0


normalise, PROSE_KEYS = markdown.normalise, header_problem.PROSE_KEYS  # they were here in 0.1.0

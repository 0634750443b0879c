"""Comments that silence a rule: `abstract-disable RULE` for the file, `abstract-disable-next-line RULE` for a line."""

from __future__ import annotations

import re
from typing import NamedTuple

from abstract.text.fencing import Fence, fences

_MARK = "abstract-disable"
_MAX_COMMENTS = 500
_COMMENT = re.compile(rf"(?:<!--|#|//)[ \t]*{_MARK}(-next-line|-line)?(?![\w-])((?:[ \t,]+[a-z][a-z0-9-]*[a-z0-9])*)")


class Silence(NamedTuple):
    lines: range | None  # None for the whole file
    rules: frozenset[str]  # empty for every rule

    def covers(self, rule: str, line: int) -> bool:
        return (self.lines is None or line in self.lines) and (not self.rules or rule in self.rules)


def read(text: str) -> list[Silence]:
    if _MARK not in text:
        return []
    lines = text.split("\n")
    blocks = fences(lines)
    shown = {number for fence in blocks for number in range(fence.start + 1, fence.end)}
    starts = {fence.start: fence for fence in blocks}
    found = []
    for number, line in enumerate(lines, 1):
        match = _COMMENT.search(line) if _MARK in line else None
        # In a code span, or for the whole file in a code block, the comment only shows the syntax.
        if match and not line.count("`", 0, match.start()) % 2 and (match[1] or number not in shown):
            found.append(Silence(_reach(number, match[1], starts), frozenset(match[2].replace(",", " ").split())))
    return found[:_MAX_COMMENTS]


def _reach(number: int, form: str | None, starts: dict[int, Fence]) -> range | None:
    """A comment above a fence covers all of it, since one inside would become part of the code."""
    if form == "-next-line":
        return range(number + 1, (starts[number + 1].end if number + 1 in starts else number + 1) + 1)
    return range(number, number + 1) if form else None

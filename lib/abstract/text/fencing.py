"""Find fenced code as its author meant it: CommonMark, and fences nested with the same number of backticks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

_MARKER = re.compile(r"([ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?)(`{3,}|~{3,})(.*)")
_MARKDOWN = ("markdown", "md", "mdx")
_MAX_FAILED_NESTINGS = 20  # each may read to the end of the text, so a bound keeps the scan linear


class Fence(NamedTuple):
    """`start` and `end` are the marker lines, 1-based. An unclosed fence ends on the last line that it swallows."""

    start: int
    end: int
    language: str
    closed: bool
    nested: bool = False  # holds fences as long as its own, so a strict renderer ends it early


class _Marker(NamedTuple):
    indent: int
    quotes: int
    run: str
    language: str
    bare: bool


_Markers = list[tuple[int, _Marker]]  # each with its row


def around(found: list[Fence], number: int) -> Fence | None:
    """The block that a line is inside."""
    return next((fence for fence in found if fence.start < number < fence.end), None)


def fences(lines: Sequence[str]) -> list[Fence]:
    """The outermost fences in `lines`, which may keep their line endings."""
    return among(lines, [row for row, line in enumerate(lines) if "```" in line or "~~~" in line])


def among(lines: Sequence[str], rows: Iterable[int]) -> list[Fence]:
    """Likewise, for a caller that knows which rows may be markers."""
    markers = [(row, marker) for row in rows if (marker := _marker(lines[row]))]
    found: list[Fence] = []
    failures = at = 0
    while at < len(markers):
        row, opener = markers[at]
        language = opener.language
        limit = _end_of_quote(lines, row) if opener.quotes else len(lines)
        closer = strict = _closer(markers, at, limit)
        if strict is not None and (strict > at + 1 or language in _MARKDOWN) and failures < _MAX_FAILED_NESTINGS:
            closer = _nested_closer(markers, at, limit, lines, language in _MARKDOWN)
            if closer is None:
                closer, failures = strict, failures + 1
        end = _unclosed_end(lines, row, limit) if closer is None else markers[closer][0] + 1
        found.append(Fence(row + 1, end, language, closer is not None, closer != strict))
        while at < len(markers) and markers[at][0] < end:
            at += 1
    return found


@lru_cache(maxsize=256)  # nearly every marker is one of a few lines
def _marker(line: str) -> _Marker | None:
    match = _MARKER.match(line)
    if not match:
        return None
    prefix, run, info = match[1], match[2], match[3].strip()
    if run[0] in info and (run[0] == "`" or info.endswith("~~")):  # a code span or struck text
        return None
    bare = not info and not prefix.strip(" \t>")
    return _Marker(len(prefix.expandtabs(4)), prefix.count(">"), run, info.split()[0].lower() if info else "", bare)


def _pairs_with(opener: _Marker, other: _Marker) -> bool:
    return other.run.startswith(opener.run) and other.quotes == opener.quotes and other.indent < opener.indent + 4


def _closer(markers: _Markers, at: int, limit: int) -> int | None:
    _, opener = markers[at]
    for index in range(at + 1, len(markers)):
        row, marker = markers[index]
        if row >= limit:
            break
        if marker.bare and _pairs_with(opener, marker):
            return index
    return None


def _nested_closer(markers: _Markers, at: int, limit: int, lines: Sequence[str], holds_fences: bool) -> int | None:
    """Where the fence ends if inner fences are counted in and out; None if they never balance."""
    (_, opener), depth, guessed = markers[at], 1, False
    for index in range(at + 1, len(markers)):
        row, marker = markers[index]
        if row >= limit:
            break
        if not _pairs_with(opener, marker):
            continue
        if not marker.bare or (holds_fences and (depth == 1 or guessed) and _introduced(lines, row)):
            depth, holds_fences, guessed = depth + 1, True, marker.bare
        elif (depth := depth - 1) == 0:
            return index
    return None


def _introduced(lines: Sequence[str], row: int) -> bool:
    """A bare marker opens a block when text follows it directly and a gap, heading or colon leads up to it."""
    before = lines[row - 1].strip()
    followed = row + 1 < len(lines) and bool(lines[row + 1].strip())
    return followed and (not before or before.startswith("#") or before.rstrip("*").endswith((":", "：")))


def _end_of_quote(lines: Sequence[str], row: int) -> int:
    return next(
        (later for later in range(row + 1, len(lines)) if not lines[later].lstrip().startswith(">")), len(lines)
    )


def _unclosed_end(lines: Sequence[str], row: int, limit: int) -> int:
    return limit - 1 if limit - 1 > row and not lines[limit - 1] else limit

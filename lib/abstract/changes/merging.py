"""Carry one version's differences over to a file that has moved on."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from abstract import files
from abstract.text.diff import Replacement, hunks

_VERSION_LINE = re.compile(r"\s*version\s*:|metadata\s*:\s*$")


class Merged(NamedTuple):
    text: str
    carried: int
    conflicts: list[int]  # for each difference left out, its line in the file


def carry(base: str, changed: str, present: str) -> Merged:
    """Make in `present` each difference between `base` and `changed` whose lines it has left alone.

    A version line that has moved on is no conflict: the later number stands.
    """
    if present == base:
        return Merged(changed, int(changed != base), [])
    old, new, lines = (files.lines_with_endings(text) for text in (base, changed, present))
    old_keys, new_keys, keys = ([line.rstrip("\r\n") for line in version] for version in (old, new, lines))
    theirs = list(_version_apart(hunks(old_keys, keys), old_keys))
    starts, ends = [hunk.start for hunk in theirs], [hunk.end for hunk in theirs]
    shifts = [0]
    for hunk in theirs:
        shifts.append(shifts[-1] + len(hunk.lines) - (hunk.end - hunk.start))
    newline = next((line[len(key) :] for line, key in zip(lines[:1] + new[:1], keys[:1] + new_keys[:1])), "") or "\n"
    clean, conflicts = [], []
    for hunk in _version_apart(hunks(old_keys, new_keys), old_keys):
        near = theirs[bisect_left(ends, hunk.start) : bisect_right(starts, hunk.end)]
        rivals = [other for other in near if _collide(hunk, other)]
        at = hunk.start + shifts[bisect_right(ends, hunk.start)]
        if any(_has_addition(other, hunk) for other in near):
            continue
        if not rivals:
            clean.append(Replacement(at, at + hunk.end - hunk.start, [line + newline for line in hunk.lines]))
        elif not _is_made(hunk, rivals) and not _only_version(hunk, old_keys):
            conflicts.append(max(1, min(at + 1, len(lines))))
    return Merged(_spliced(lines, clean, newline), len(clean), conflicts)


def _version_apart(found: list[Replacement], old: Sequence[str]) -> Iterator[Replacement]:
    """Split a version bump from an edit on the line next to it."""
    for hunk in found:
        sides = (old[hunk.start : hunk.end], hunk.lines)
        (a, b), (c, d) = ((_version_run(side), _version_run(side[::-1])) for side in sides)
        if a + b >= len(sides[0]) or c + d >= len(sides[1]):
            yield hunk
            continue
        parts = (
            Replacement(hunk.start, hunk.start + a, hunk.lines[:c]),
            Replacement(hunk.start + a, hunk.end - b, hunk.lines[c : len(hunk.lines) - d]),
            Replacement(hunk.end - b, hunk.end, hunk.lines[len(hunk.lines) - d :]),
        )
        yield from (part for part in parts if part.lines or part.start < part.end)


def _version_run(lines: Sequence[str]) -> int:
    return next((index for index, line in enumerate(lines) if not _VERSION_LINE.match(line)), len(lines))


def _only_version(hunk: Replacement, old: Sequence[str]) -> bool:
    lines = [*old[hunk.start : hunk.end], *hunk.lines]
    in_frontmatter = bool(old) and old[0].strip() == "---" and "---" not in map(str.strip, old[1 : hunk.start])
    return in_frontmatter and _version_run(lines) == len(lines)


def _collide(ours: Replacement, theirs: Replacement) -> bool:
    same_gap = ours.start == ours.end == theirs.start == theirs.end
    return same_gap or (ours.start < theirs.end and theirs.start < ours.end)


def _is_made(hunk: Replacement, rivals: list[Replacement]) -> bool:
    """Whether the file has this difference already, perhaps as part of a larger one."""
    rival = rivals[0]
    if len(rivals) > 1 or rival.start > hunk.start or rival.end < hunk.end:
        return False
    if not hunk.lines:
        return not rival.lines
    return _holds(rival, hunk)


def _has_addition(theirs: Replacement, ours: Replacement) -> bool:
    """Lines that both sides add are one hunk with any edit beside them. A blank or a bracket may be there by chance."""
    return ours.start == ours.end and any(re.search(r"\w", line) for line in ours.lines) and _holds(theirs, ours)


def _holds(whole: Replacement, part: Replacement) -> bool:
    return "\n{}\n".format("\n".join(part.lines)) in "\n{}\n".format("\n".join(whole.lines))


def _spliced(lines: list[str], clean: list[Replacement], newline: str) -> str:
    unterminated = bool(lines) and not lines[-1].endswith(("\r", "\n"))
    result = [*lines[:-1], lines[-1] + newline] if unterminated else list(lines)
    for hunk in reversed(clean):
        result[hunk.start : hunk.end] = hunk.lines
    if unterminated and result:
        result[-1] = result[-1].rstrip("\r\n")
    return "".join(result)

"""Line differences between two texts."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_EXACT_UP_TO = 600  # lines; past this, very common lines are no anchors, which keeps the comparison fast


class Hunk(NamedTuple):
    """`lines` take the place of the old `[start:end]`."""

    start: int
    end: int
    lines: Sequence[str]


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    found, a, b = [], 0, 0
    for x, y in [*(_anchors(old, new) if len(new) > _EXACT_UP_TO else ()), (len(old), len(new))]:
        if old[a:x] != new[b:y]:
            found += _compared(old[a:x], new[b:y], a)
        a, b = x + 1, y + 1
    return found


def unified(name: str, before: str | None, after: str | None, context: int = 3) -> str:
    """A diff that `git apply` takes. None is a file that is not there."""
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text or "") for text in (before, after))
    groups: list[list[Hunk]] = []
    for hunk in hunks(old, new):
        if not groups or hunk.start - groups[-1][-1].end > 2 * context:
            groups.append([])
        groups[-1].append(hunk)
    sides = ("/dev/null" if text is None else f"{side}/{name}" for side, text in (("a", before), ("b", after)))
    output, shift = ["--- {}\n+++ {}\n".format(*sides)], 0
    for group in groups:
        start, end = max(group[0].start - context, 0), min(group[-1].end + context, len(old))
        body, position = [], start
        for hunk in group:
            body += [" " + line for line in old[position : hunk.start]]
            body += ["-" + line for line in old[hunk.start : hunk.end]] + ["+" + line for line in hunk.lines]
            position = hunk.end
        body += [" " + line for line in old[position:end]]
        growth = sum(len(hunk.lines) - (hunk.end - hunk.start) for hunk in group)
        output.append(f"@@ -{_range(start, end - start)} +{_range(start + shift, end - start + growth)} @@\n")
        output += [line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in body]
        shift += growth
    return "".join(output) if groups else ""


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run, in order, of lines that each side has once. Cutting there keeps a large comparison linear."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: y for y, line in enumerate(new) if in_new[line] == 1 == in_old[line]}
    tails: list[int] = []
    previous = {}
    for y in (places[line] for line in old if line in places):
        length = bisect_left(tails, y)
        previous[y] = tails[length - 1] if length else -1
        tails[length : length + 1] = [y]
    run, y = set(), tails[-1] if tails else -1
    while y >= 0:
        run.add(y)
        y = previous[y]
    return [(x, places[line]) for x, line in enumerate(old) if places.get(line) in run]


def _compared(old: Sequence[str], new: Sequence[str], offset: int) -> list[Hunk]:
    head = _shared_run(old, new)
    tail = _shared_run(old[head:][::-1], new[head:][::-1])
    old, new, offset = old[head : len(old) - tail], new[head : len(new) - tail], offset + head
    operations = SequenceMatcher(None, old, new, autojunk=len(new) > _EXACT_UP_TO).get_opcodes()
    return [Hunk(offset + a, offset + b, new[c:d]) for tag, a, b, c, d in operations if tag != "equal"]


def _range(start: int, length: int) -> str:
    return f"{start + bool(length)},{length}"


def _shared_run(old: Sequence[str], new: Sequence[str]) -> int:
    return next((index for index, (a, b) in enumerate(zip(old, new)) if a != b), min(len(old), len(new)))

"""Compare lines and print the difference. On large and repetitive files `difflib` alone takes quadratic time."""

from __future__ import annotations

import bisect
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_MOST_PAIRS = 40_000  # past this, a stretch with no line to anchor on is walked, not searched
_REACH, _IN_STEP = 40, 3


class Block(NamedTuple):
    """`old[a:b]` became `new[c:d]`."""

    a: int
    b: int
    c: int
    d: int


def blocks(old: Sequence[str], new: Sequence[str]) -> list[Block]:
    """The changed stretches, anchored on lines that occur once on each side."""
    found, waiting = [], [Block(0, len(old), 0, len(new))]
    while waiting:
        a, b, c, d = waiting.pop()
        while a < b and c < d and old[a] == new[c]:
            a, c = a + 1, c + 1
        while a < b and c < d and old[b - 1] == new[d - 1]:
            b, d = b - 1, d - 1
        if anchors := _anchors(old[a:b], new[c:d]):
            edges = [(a - 1, c - 1), *((a + i, c + j) for i, j in anchors), (b, d)]
            between = (Block(i + 1, k, j + 1, m) for (i, j), (k, m) in zip(edges, edges[1:]))
            waiting += [block for block in between if block.a < block.b or block.c < block.d]
        elif 0 < (b - a) * (d - c) <= _MOST_PAIRS:
            steps = SequenceMatcher(None, old[a:b], new[c:d]).get_opcodes()
            found += [Block(a + i, a + k, c + j, c + m) for tag, i, k, j, m in steps if tag != "equal"]
        elif a < b or c < d:
            found += _walk(old, new, Block(a, b, c, d))
    return sorted(found)


class Replacement(NamedTuple):
    """`lines` take the place of the old `[start:end]`."""

    start: int
    end: int
    lines: Sequence[str]


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Replacement]:
    return [Replacement(a, b, new[c:d]) for a, b, c, d in blocks(old, new)]


def unified(name: str, before: str | None, after: str | None, context: int = 3) -> str:
    """A diff that `git apply` takes. None is a file that is not there."""
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text or "") for text in (before, after))
    groups: list[list[Replacement]] = []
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
        output.append(hunk_header(start, end - start, start + shift, end - start + growth) + "\n")
        output += [line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in body]
        shift += growth
    return "".join(output) if groups else ""


def hunk_header(old_start: int, old_lines: int, new_start: int, new_lines: int) -> str:
    """The starts are counted from 0."""
    return f"@@ -{old_start + bool(old_lines)},{old_lines} +{new_start + bool(new_lines)},{new_lines} @@"


def _walk(old: Sequence[str], new: Sequence[str], stretch: Block) -> Iterator[Block]:
    """After each difference, go on from the nearest place where a few lines agree. With none, the rest is one block."""
    a, b, c, d = stretch
    while a < b and c < d:
        skips = ((a + n, c + far - n) for far in range(1, _REACH) for n in range(far + 1))
        whole = ((i, j) for i, j in skips if i + _IN_STEP <= b and j + _IN_STEP <= d)
        met = next(((i, j) for i, j in whole if old[i : i + _IN_STEP] == new[j : j + _IN_STEP]), None)
        if not met:
            break
        yield Block(a, met[0], c, met[1])
        a, c = met
        while a < b and c < d and old[a] == new[c]:
            a, c = a + 1, c + 1
    if a < b or c < d:
        yield Block(a, b, c, d)


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run, in order, of lines that are unique on both sides."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: j for j, line in enumerate(new) if in_new[line] == 1 == in_old[line] and line.strip()}
    pairs = [(i, places[line]) for i, line in enumerate(old) if line in places]
    ends: list[int] = []
    lengths = []
    for _, j in pairs:
        length = bisect.bisect_left(ends, j)
        ends[length : length + 1] = [j]
        lengths.append(length)
    chosen: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths)):
        if length == len(ends) - len(chosen) - 1:
            chosen.append(pair)
    return chosen[::-1]

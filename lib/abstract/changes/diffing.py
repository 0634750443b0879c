"""Line differences between two texts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from abstract.text import diff


class Replacement(NamedTuple):
    """`lines` take the place of the old `[start:end]`."""

    start: int
    end: int
    lines: Sequence[str]


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Replacement]:
    return [Replacement(a, b, new[c:d]) for a, b, c, d in diff.blocks(old, new)]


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
        output.append(f"@@ -{_range(start, end - start)} +{_range(start + shift, end - start + growth)} @@\n")
        output += [line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in body]
        shift += growth
    return "".join(output) if groups else ""


def _range(start: int, length: int) -> str:
    return f"{start + bool(length)},{length}"


Hunk = Replacement

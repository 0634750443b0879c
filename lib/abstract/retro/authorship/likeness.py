"""How much of a change shows in a text that may since have been reformatted and edited."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

ENOUGH = 0.4  # of a change, to say that it is there


def terms(lines: Sequence[str]) -> Counter[str]:
    """Each word, and each pair of neighbouring words."""
    words = re.findall(r"\w+", "\n".join(lines))
    return Counter([*words, *map(" ".join, zip(words, words[1:]))])


def shown(before: Counter[str], after: Counter[str], seen: Counter[str]) -> tuple[int, int]:
    """How many of the terms that came or went from `before` to `after` did so in `seen` too, and out of how many."""
    came, went = after - before, before - after
    agreed = (came & (seen - before)) + (went & (before - seen))
    return sum(agreed.values()), sum((came + went).values())


def holds(lines: Sequence[str], part: Sequence[str]) -> bool:
    agreed, total = shown(Counter(), terms(part), terms(lines))
    return 0 < ENOUGH * total <= agreed


def is_nearer(lines: Sequence[str], one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether `lines` is more like `one` than like `other`."""
    agreed, total = shown(terms(other), terms(one), terms(lines))
    return 2 * agreed > total

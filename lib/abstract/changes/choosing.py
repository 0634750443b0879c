"""Pick a plan's items by number, range or priority."""

from __future__ import annotations

import re
from collections.abc import Iterable

from abstract import terminal
from abstract.changes.preview import ItemResult
from abstract.errors import AbstractError
from abstract.plan.model import PRIORITIES, Plan, in_order


def chosen(plan: Plan, only: str | Iterable[str | int] | None) -> list[ItemResult]:
    """`only` is such as `1,3-5,high`. Numbers run on across the priorities, as the preview shows them."""
    everything = [ItemResult(number, item) for number, item in enumerate(in_order(plan), 1)]
    if only is None:
        return everything
    numbers: set[int] = set()
    for word in re.split(r"[\s,]+", (only if isinstance(only, str) else ",".join(map(str, only))).strip(", ").lower()):
        span = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", word)
        if word in PRIORITIES:
            numbers.update(outcome.number for outcome in everything if outcome.item.priority == word)
        elif span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(everything):
            numbers.update(range(int(span[1]), int(span[2] or span[1]) + 1))
        else:
            problem = f"--only {word!r} picks nothing in a plan of {terminal.plural(len(everything), 'item')}"
            raise AbstractError(problem, "Give item numbers such as 1,3-5, or high, medium or low.")
    return [outcome for outcome in everything if outcome.number in numbers]

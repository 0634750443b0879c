"""What holds an item back: its Needs, written as prose, and the milestones above it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from abstract.workplan.document import WorkItem, WorkPlan

_NUMBER = r"[0-9]{1,9}(?![0-9]| \(dropped\))"
_TO = r"(?:to|through|[-–])"
_JOIN = rf"\s{{0,9}}(?:,\s{{0,9}}and|,|and|&|{_TO})\s{{0,9}}"
# `items 3, 4 and 6 to 8`, `item 2 and item 3`, or a bare list that is the whole value.
# After the singular, a number with a word of its own ("item 2 and 24 hours") is something else.
_LIST = re.compile(
    rf"(?:\bitems\s+|^(?=[0-9][0-9\s,&.andto–-]*$)){_NUMBER}(?:{_JOIN}(?:item )?{_NUMBER})*"
    rf"|\bitem\s+{_NUMBER}(?:{_JOIN}(?:item {_NUMBER}|{_NUMBER}(?! (?!and |to )\w)))*",
    re.IGNORECASE,
)
_NOTHING = ("nothing", "none")
_WIDEST_RANGE = 200


def of(item: WorkItem, known: set[int]) -> list[int]:
    """The items that this one needs. A range may have gaps, so inside it only `known` numbers count."""
    text = item.fields["Needs"].text if "Needs" in item.fields else ""
    if text.lower().startswith(_NOTHING):  # as in "nothing — item 1 is done"
        return []
    return list(dict.fromkeys(number for match in _LIST.finditer(text) for number in _numbers(match[0], known)))


def known(plan: WorkPlan) -> set[int]:
    return {item.number for item in (*plan.items, *plan.finished)}


def graph(plan: WorkPlan) -> dict[int, list[int]]:
    """Each open item's needs that are still open."""
    numbers, still_open = known(plan), {item.number for item in plan.items}
    return {item.number: [need for need in of(item, numbers) if need in still_open] for item in plan.items}


def held_from(plan: WorkPlan) -> int:
    """Where the first milestone with open work above it stands. Nothing below that may start."""
    first = plan.items[0].start if plan.items else 0
    milestones = (block.start for block in plan.headings if block.text.startswith(("Milestone", "Checkpoint")))
    return next((start for start in milestones if start > first), len(plan.lines))


def waits_on_person(item: WorkItem) -> bool:
    return "State" in item.fields and item.fields["State"].text.lower().startswith("wait")


def next_item(plan: WorkPlan) -> WorkItem | None:
    """The first item that can start. An active plan must have a current item, so failing that, the least stuck."""
    waiting, held = graph(plan), held_from(plan)
    return min(
        plan.items,
        key=lambda item: (item.start > held, bool(waiting[item.number]), waits_on_person(item)),
        default=None,
    )


def cycle(waiting: dict[int, list[int]]) -> list[int]:
    """One ring of items that wait for each other, as in [2, 3, 2]; empty if there is none."""
    cleared: set[int] = set()
    for root in waiting:
        trail = {root: iter(waiting[root])}
        while trail:
            need = next(trail[next(reversed(trail))], None)
            if need is None:
                cleared.add(trail.popitem()[0])
            elif need in trail:
                path = list(trail)
                return [*path[path.index(need) :], need]
            elif need not in cleared:
                trail[need] = iter(waiting[need])
    return []


def without(value: str, dropped: int, known: set[int]) -> str:
    """A Needs value, as written, with one item taken out and the author's other words kept."""

    def rewrite(match: re.Match[str]) -> str:
        numbers = _numbers(match[0], known)
        rest = [number for number in numbers if number != dropped]
        if rest == numbers:
            return match[0]
        return phrase(rest) if rest or match[0] == value.rstrip(".") else f"item {dropped} (dropped)"

    return _LIST.sub(rewrite, value)


def phrase(numbers: Iterable[int]) -> str:
    words = [str(number) for number in numbers]
    if len(words) < 2:
        return f"item {words[0]}" if words else "nothing"
    return f"items {', '.join(words[:-1])} and {words[-1]}"


def _numbers(text: str, known: set[int]) -> list[int]:
    numbers: list[int] = []
    for before, digits in re.findall(r"([^0-9]*)([0-9]+)", text):
        if numbers and re.search(_TO, before.lower()):
            inside = range(numbers[-1] + 1, int(digits))[:_WIDEST_RANGE]
            numbers += [number for number in inside if number in known]
        numbers.append(int(digits))
    return numbers

"""The changes that can be made to a plan. Each touches only what it must, and says what it did for the log."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from abstract.errors import AbstractError, Refused
from abstract.workplan import document, needs, splicing
from abstract.workplan.document import WorkItem, WorkPlan

FIELDS = ("Issue", "What", "Why here", "Done when", "Needs", "State")


class Update(NamedTuple):
    plan: WorkPlan
    summary: str
    big: bool = False  # it needs the user's approval
    preferred: int | None = None  # an item that takes the now mark if it is the first that can start


def finish(plan: WorkPlan, number: int, kind: str, note: str, served: list[int]) -> Update:
    """`served` are the issues whose own plans point here, which the Done line must go on naming."""
    item = _open(plan, number)
    named = document.issues_in(item.fields["Issue"].text) if "Issue" in item.fields else []
    issues = ", ".join(f"#{issue}" for issue in dict.fromkeys([*named, *served]))
    tail = " ".join(part for part in (issues and f"{issues}.", note) if part)
    line = f"**{number}. {kind.capitalize()}: {item.title}**" + (f" — {tail}" if tail else "")
    plan = splicing.replace(plan, item.start, item.end, [])
    if not any(heading.text == "Done" for heading in plan.headings):
        top = plan.headings[0].start if plan.headings else plan.sections[document.ITEMS].end
        plan = splicing.insert_block(plan, top, ["### Done"])
    done = [heading for heading in plan.headings if heading.text == "Done"][-1]
    return Update(splicing.append_bullet(plan, done, line), f"Item {number} {kind}")


def drop(plan: WorkPlan, number: int, served: list[int]) -> Update:
    """An item that another plan serves stays, as a dropped heading, so that the link holds."""
    item, known = _open(plan, number), needs.known(plan)
    for other in reversed(plan.items):
        if number in needs.of(other, known) and other is not item:
            field = other.fields["Needs"]
            line = f"**Needs:** {needs.without(field.text, number, known)}"
            plan = splicing.replace(plan, field.start, field.end, [line])
    item = _open(plan, number)
    plan = _strike(plan, item) if served else splicing.replace(plan, item.start, item.end, [])
    return Update(plan, f"Item {number} dropped ({item.title})", big=True)


def add(plan: WorkPlan, title: str, fields: Mapping[str, str], before: int | None, after: int | None) -> Update:
    number = _unused_number(plan)
    block = [f"### {number}. {title}", "", *(f"**{name}:** {fields[name]}" for name in FIELDS if name in fields)]
    plan = splicing.insert_block(plan, _position(plan, before, after), block)
    _check_needs(plan, number)
    return Update(plan, f"Item {number} added ({title})", big=True, preferred=number)


def edit(plan: WorkPlan, number: int, fields: Mapping[str, str]) -> Update:
    for name, value in fields.items():
        item, line = _open(plan, number), f"**{name}:** {value}"
        later = [field.start for key, field in item.fields.items() if key in FIELDS[FIELDS.index(name) :]]
        if name in item.fields:
            plan = splicing.replace(plan, item.fields[name].start, item.fields[name].end, [line] if value else [])
        elif value:
            at = min(later, default=splicing.content_end(plan, item))
            plan = splicing.replace(plan, at, at, [line])
    if "Needs" in fields:
        _check_needs(plan, number)
    return Update(plan, f"Item {number}: {', '.join(fields)} changed", big="Needs" in fields)


def move(plan: WorkPlan, number: int, before: int | None, after: int | None) -> Update:
    if number in (before, after):
        raise AbstractError(f"item {number} cannot move next to itself", "Name another item.")
    item = _open(plan, number)
    block = plan.lines[item.start : item.end]
    already = _out_of_order(plan)
    plan = splicing.replace(plan, item.start, item.end, [])
    plan = splicing.insert_block(plan, _position(plan, before, after), block)
    _check_order(plan, number, already)
    first = needs.next_item(plan)
    summary = f"Item {number} moved " + (f"after item {after}" if before is None else f"before item {before}")
    return Update(plan, summary, big=True, preferred=first.number if first and item.marked else number)


def set_now(plan: WorkPlan, number: int) -> Update:
    return Update(splicing.set_now(plan, _open(plan, number)), f"Now on item {number}")


def abandon(plan: WorkPlan) -> Update:
    """The open items stay readable under dropped headings."""
    if plan.value("status") in document.CLOSED and not plan.items:
        raise Refused(f"the plan is already {plan.value('status')}")
    for item in plan.items:
        plan = _strike(plan, item)
    return Update(splicing.close(plan, "dropped"), "Plan abandoned", big=True)


def describe(plan: WorkPlan, where: str) -> WorkPlan:
    """Replace the first paragraph of "Where we are now"; later ones tend to hold what outlasts an item."""
    section = splicing.section(plan, document.WHERE)
    filled = [index for index in range(section.start + 1, section.end) if plan.prose[index]]
    if not filled:
        return splicing.insert_block(plan, section.start + 1, [where])
    end = next((index for index in range(filled[0], section.end) if not plan.prose[index]), section.end)
    return splicing.replace(plan, filled[0], end, [where])


def settle(update: Update) -> tuple[WorkPlan, str]:
    """Bring `status`, `now` and the now mark into line, and say what came of it."""
    plan = update.plan
    first = needs.next_item(plan)
    if first is None:
        if plan.value("status") in document.CLOSED:
            return plan, ""
        status = "done" if plan.done else "dropped"  # with nothing finished there is nothing to accept
        return splicing.close(plan, status), f"Plan {status}."
    was = document.number(plan.value("now"))
    kept = [item for item in plan.items if item.number == was and first.number != update.preferred]
    current = kept[0] if kept else first
    return splicing.set_now(plan, current), "" if kept or current.number == was else f"Now on item {current.number}."


def _open(plan: WorkPlan, number: int) -> WorkItem:
    found = [item for item in plan.items if item.number == number]
    if len(found) > 1:
        lines = " and ".join(str(item.start + 1) for item in found)
        raise Refused(f"more than one item is numbered {number} (lines {lines})", "Renumber one of them.")
    if found:
        return found[0]
    if any(item.number == number for item in plan.finished):
        raise Refused(f"item {number} is already finished")
    still_open = needs.phrase(item.number for item in plan.items)
    raise AbstractError(f"the plan has no open item {number}", f"Still open: {still_open}.")


def _strike(plan: WorkPlan, item: WorkItem) -> WorkPlan:
    return splicing.rewrite(plan, item.start, f"### Dropped: {item.number}. {item.title}")


def _position(plan: WorkPlan, before: int | None, after: int | None) -> int:
    if before is not None:
        return _open(plan, before).start
    return splicing.section(plan, document.ITEMS).end if after is None else _open(plan, after).end


def _unused_number(plan: WorkPlan) -> int:
    """A dropped item's number is not used again; only the log may still know it."""
    words = plan.text(splicing.section(plan, document.LOG)).lower().split()
    logged = (document.number(b) or 0 for a, b, c in zip(words, words[1:], words[2:]) if a == "item" and "dropped" in c)
    return max([0, *logged, *needs.known(plan), *(item.number for item in plan.dropped)]) + 1


def _out_of_order(plan: WorkPlan) -> list[tuple[int, int]]:
    """Each item that stands above one that it needs, with that one."""
    starts = {item.number: item.start for item in plan.items}
    return [(item, need) for item, waits in needs.graph(plan).items() for need in waits if starts[need] > starts[item]]


def _check_order(plan: WorkPlan, moved: int, already: list[tuple[int, int]]) -> None:
    for item, need in (pair for pair in _out_of_order(plan) if moved in pair and pair not in already):
        cure = f"Keep that order, or first change what it needs with --edit {item} --needs."
        raise Refused(f"item {item} would come before item {need}, which it needs", cure)


def _check_needs(plan: WorkPlan, number: int) -> None:
    known = needs.known(plan)
    if dangling := [need for need in needs.of(_open(plan, number), known) if need not in known]:
        raise Refused(f"item {number} would need {needs.phrase(dangling)}, which the plan does not have")
    if number in (ring := needs.cycle(needs.graph(plan))):
        raise Refused(f"the Needs would be circular: item {' → '.join(map(str, ring))}")

"""Faults that leave a plan valid, so that plans which other tools accept are accepted here too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from abstract.workplan import document, needs
from abstract.workplan.document import LineRange, WorkPlan
from abstract.workplan.findings import PlanRemark

_FAR_FIELDS = ("Issue",)
_NEAR_FIELDS = ("Issue", "Why here", "Done when", "Needs")


def warnings(plan: WorkPlan, header: dict[str, LineRange], path: Path) -> Iterator[PlanRemark]:
    yield from _header(plan, header, path)
    yield from _sections(plan)
    yield from numbering(plan)
    yield from _fields(plan)
    yield from _order(plan)


def numbering(plan: WorkPlan) -> Iterator[PlanRemark]:
    """Numbers that are used twice, and Needs that can never be met."""
    starts: dict[int, int] = {}
    for item in sorted([*plan.finished, *plan.items, *plan.dropped], key=lambda item: item.start):
        if starts.setdefault(item.number, item.start) != item.start:
            yield PlanRemark(item.start, f"duplicate number: there is an item {item.number} above")
    known = needs.known(plan)
    for item in plan.items:
        if dangling := [need for need in needs.of(item, known) if need not in known]:
            message = f"dangling Needs: item {item.number} needs {needs.phrase(dangling)}, which the plan does not have"
            yield PlanRemark(item.fields["Needs"].start, message)
    if ring := needs.cycle(needs.graph(plan)):
        yield PlanRemark(starts[ring[0]], f"circular Needs: item {' → '.join(map(str, ring))}")


def _header(plan: WorkPlan, header: dict[str, LineRange], path: Path) -> Iterator[PlanRemark]:
    issue, updated, status = plan.value("plan_for"), plan.value("updated"), plan.value("status")
    folder = path.absolute().parent.parent.name
    if issue and document.number(issue) is None:
        yield PlanRemark(header["plan_for"].start, f"plan_for is `{issue}`; write the issue's number alone")
    elif issue and document.number(folder) not in (None, int(issue)):
        yield PlanRemark(header["plan_for"].start, f"plan_for is {issue}, but the plan is in the folder of #{folder}")
    if updated and not _is_date(updated):
        yield PlanRemark(header["updated"].start, f"updated is `{updated}`, not a date written YYYY-MM-DD")
    if status in document.CLOSED and plan.value("now") not in ("", "-"):
        yield PlanRemark(header["now"].start, f"the plan is {status}, so now should be `-`")


def _is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def _sections(plan: WorkPlan) -> Iterator[PlanRemark]:
    updated = plan.value("updated")
    for name, section in plan.sections.items():
        if name in document.SECTIONS and not "".join(plan.lines[section.start + 1 : section.end]).strip():
            yield PlanRemark(section.start, f"the section `## {name}` is empty")
        elif name == document.LOG and _is_date(updated) and updated not in plan.text(section):
            yield PlanRemark(section.start, f"the log has no line for {updated}, the last update")
    listed = {item.start for item in plan.items}
    for index, line in enumerate(plan.prose):
        if line.startswith(("```", "~~~")):
            yield PlanRemark(index, "this fence is never closed, so the lines below it count as part of the plan")
        elif line.startswith("###") and index not in listed and re.match(r"#{3,4} ?[0-9]+[.):]", line):
            yield PlanRemark(index, f"this is not an item, which would be `### N. Title` under `## {document.ITEMS}`")


def _fields(plan: WorkPlan) -> Iterator[PlanRemark]:
    held = needs.held_from(plan)
    for item in plan.items:
        names = {"Why here" if name.startswith("Why") else name for name, field in item.fields.items() if field.text}
        expected = _NEAR_FIELDS if item.start < held or item.marked else _FAR_FIELDS
        if missing := [name for name in expected if name not in names]:
            yield PlanRemark(item.start, f"item {item.number} is missing {', '.join(missing)}")
        if "What" in item.fields and "What" not in names:
            yield PlanRemark(item.fields["What"].start, f"item {item.number} has an empty What")
    for item in plan.finished:
        if not item.title.startswith(("Decided", "Built", "Shipped")):
            yield PlanRemark(item.start, f"finished item {item.number} does not say Decided, Built or Shipped")


def _order(plan: WorkPlan) -> Iterator[PlanRemark]:
    waiting, held = needs.graph(plan), needs.held_from(plan)
    starts = {item.number: item.start for item in plan.items}
    for item in plan.items:
        unmet = waiting[item.number]
        if item.marked and (unmet or item.start > held):
            why = f"it needs {needs.phrase(unmet)}" if unmet else "it is under a milestone with open items above"
            yield PlanRemark(item.start, f"the current item, {item.number}, cannot start: {why}")
        elif later := [need for need in unmet if starts[need] > item.start]:
            yield PlanRemark(item.start, f"item {item.number} comes before {needs.phrase(later)}, which it needs")

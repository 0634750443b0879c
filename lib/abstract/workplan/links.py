"""The link from a plan to the item that it serves in its parent's plan."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from abstract.errors import UnreadableFile
from abstract.workplan import document
from abstract.workplan.document import WorkPlan
from abstract.workplan.findings import PlanRemark

REPORT_NAME = "plan-check.json"

_KEYS = ("serves_plan", "serves_item")


def base_of(path: Path) -> Path:
    return Path(os.path.abspath(path)).parent.parent.parent


def plan_of(base: Path, issue: int | str) -> Path:
    return base / str(issue) / "specs" / "plan.md"


def report_of(path: Path) -> Path:
    return path.absolute().parent.parent / "context" / REPORT_NAME


def parent_of(plan: WorkPlan, base: Path) -> Path | None:
    """Where the parent's plan should be. A closed plan's parent may since have moved to an archive folder."""
    issue, item = (document.number(plan.value(key)) for key in _KEYS)
    if issue is None or item is None or plan.value("kind") == "business-intent":
        return None
    path = plan_of(base, issue)
    if os.path.exists(path) or plan.value("status") == "active":
        return path
    archived = (found for depth in ("", "*/") for found in base.glob(f"*archive*/{depth}{issue}/specs/plan.md"))
    return min(archived, default=path)


def problems(plan: WorkPlan, base: Path) -> Iterator[PlanRemark]:
    places = [plan.header[key].start for key in _KEYS if plan.header and plan.value(key)]
    path = parent_of(plan, base)
    if places and plan.value("kind") == "business-intent":
        yield PlanRemark(places[0], "a business intent serves no parent; remove serves_plan and serves_item")
    elif places and not path:
        yield PlanRemark(places[0], "serves_plan and serves_item must both be numbers, or both be left out")
    elif path:
        try:
            parent = document.read(path)
        except UnreadableFile as error:
            why = error.problem if os.path.exists(path) else f"there is no plan at {path}"
            yield PlanRemark(places[0], f"serves_plan={plan.value('serves_plan')}, but {why}")
        else:
            yield from _unmatched(plan, parent, *places)


def warnings(plan: WorkPlan, base: Path) -> Iterator[PlanRemark]:
    """Follow the chain of parents to its end."""
    chain, child = [plan.value("plan_for")], plan
    while plan.header and (path := parent_of(child, base)):
        place = plan.header["serves_plan"].start
        chain.append(child.value("serves_plan"))
        if chain[-1] in chain[:-1]:
            yield PlanRemark(place, f"the plans serve each other in a circle: #{' → #'.join(chain)}")
            return
        try:
            parent = document.read(path)
        except UnreadableFile:
            return
        if child is plan and any(item.number == int(plan.value("serves_item")) for item in parent.dropped):
            yield PlanRemark(place, f"the parent has dropped item {plan.value('serves_item')}, which this plan serves")
        child = parent


def children(plan: WorkPlan, path: Path, item: int) -> list[int]:
    """The issues whose plans serve this item."""
    issues = []
    served = [text for found in plan.items if found.number == item for text in document.issues_in(plan.text(found))]
    for issue in served:
        try:
            child = document.read(plan_of(base_of(path), issue))
        except UnreadableFile:
            continue
        if [child.value(key) for key in _KEYS] == [plan.value("plan_for"), str(item)]:
            issues.append(issue)
    return issues


def _unmatched(plan: WorkPlan, parent: WorkPlan, at_plan: int, at_item: int) -> Iterator[PlanRemark]:
    issue, wanted = document.number(plan.value("plan_for").lstrip("#")), int(plan.value("serves_item"))
    name, whose = f"#{plan.value('plan_for').lstrip('#')}", f"the plan of #{plan.value('serves_plan')}"
    if issue not in document.issues_in("".join(parent.lines)):
        yield PlanRemark(at_plan, f"{whose} does not name {name}; add it there")
    items = [*parent.items, *parent.finished, *parent.dropped]
    naming = [item.number for item in items if issue in document.issues_in(parent.text(item))]
    if wanted in naming:
        return
    hint = f"; its item {naming[0]} names {name}" if naming else ""
    if wanted not in (item.number for item in items):
        yield PlanRemark(at_item, f"{whose} has no item {wanted}{hint}")
    else:
        which = "finished item" if wanted in (item.number for item in parent.finished) else "item"
        yield PlanRemark(at_item, f"serves_item={wanted}, but {which} {wanted} in {whose} does not name {name}{hint}")

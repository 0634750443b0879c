"""Decide whether a plan is valid, and whether it is done. No git, no network, no packages."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from abstract.workplan import advice, document, links
from abstract.workplan.document import CLOSED, WorkPlan
from abstract.workplan.findings import PlanRemark

KINDS = ("business-intent", "feature", "story", "bug", "spike", "chore", "play", "drive", "loop")
_REQUIRED = ("plan_for", "kind", "serves", "status", "updated", "now")


def report(plan: WorkPlan, path: Path) -> dict[str, Any]:
    found = problems(plan, path)
    parent = links.parent_of(plan, links.base_of(path))
    header = plan.header or {}
    return {
        "valid": not found,
        "done": not found and plan.value("status") in CLOSED,
        "status": header["status"].text if "status" in header else None,
        "now": header["now"].text if "now" in header else None,
        "open_items": [item.number for item in plan.items],
        "serves_plan": str(parent) if parent else None,
        "problems": [str(finding) for finding in found],
        "plan": str(path),
        "warnings": [str(finding) for finding in warnings(plan, path)],
    }


def problems(plan: WorkPlan, path: Path) -> list[PlanRemark]:
    if plan.header is None:
        return [PlanRemark(None, "no front matter")]
    found = [*_header(plan, plan.header), *_items(plan), *links.problems(plan, links.base_of(path))]
    missing = [name for name in document.SECTIONS if name not in plan.sections]
    found += [PlanRemark(len(plan.lines) - 1, f"the plan ends without the section `## {name}`") for name in missing]
    if plan.value("status") == "active":
        found += _now(plan, plan.header["now" if "now" in plan.header else "status"].start)
    return _in_order(found)


def warnings(plan: WorkPlan, path: Path) -> list[PlanRemark]:
    if plan.header is None:
        return []
    return _in_order([*advice.warnings(plan, plan.header, path), *links.warnings(plan, links.base_of(path))])


def remarks(report: dict[str, Any]) -> list[str]:
    """A report's problems and warnings, for a person."""
    return [f"{kind}: {finding}" for kind in ("problem", "warning") for finding in report[f"{kind}s"]]


def without_what(plan: WorkPlan) -> Iterator[PlanRemark]:
    for item in plan.items:
        if "What" not in item.fields:
            yield PlanRemark(item.start, f"item {item.number} has no line starting `**What:**`")


def _in_order(findings: list[PlanRemark]) -> list[PlanRemark]:
    return sorted(findings, key=lambda finding: finding.position or 0)


def _header(plan: WorkPlan, header: dict[str, document.LineRange]) -> Iterator[PlanRemark]:
    for key in _REQUIRED:
        if not plan.value(key):
            yield PlanRemark(header[key].start if key in header else 0, f"the front matter is missing `{key}`")
    for key, allowed in (("status", ("active", *CLOSED)), ("kind", KINDS)):
        if plan.value(key) not in ("", *allowed):
            yield PlanRemark(header[key].start, f"{key} `{plan.value(key)}` is not one of {', '.join(allowed)}")


def _items(plan: WorkPlan) -> Iterator[PlanRemark]:
    yield from without_what(plan)
    if plan.value("status") in CLOSED and plan.items:
        numbers = ", ".join(str(item.number) for item in plan.items)
        yield PlanRemark(plan.items[0].start, f"status is {plan.value('status')}, but items are still open: {numbers}")


def _now(plan: WorkPlan, place: int) -> Iterator[PlanRemark]:
    written = plan.value("now")
    now = document.number(written)
    if written and now is None:
        yield PlanRemark(place, f"now is `{written}`, but an active plan needs an item's number there")
    elif written and all(item.number != now for item in plan.items):
        yield PlanRemark(place, f"now is {now}, which is not an open item")
    marked = [item for item in plan.items if item.marked]
    if len(marked) != 1:
        have = f"items {', '.join(str(item.number) for item in marked)} do" if marked else "none does"
        yield PlanRemark(marked[1].start if marked else place, f"exactly one item must end in '— now', and {have}")
    elif now is not None and marked[0].number != now:
        yield PlanRemark(marked[0].start, f"now is {now}, but the '— now' heading is item {marked[0].number}")

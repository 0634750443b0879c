"""Carry out an update on a plan's file: logged, checked, and written whole or not at all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from abstract import files, paths
from abstract.errors import AbstractError, Refused
from abstract.workplan import check, destinations, document, links, splicing, updates
from abstract.workplan.document import WorkPlan


class Saved(NamedTuple):
    before: WorkPlan
    after: WorkPlan
    entry: str  # the log line, without its date
    big: bool
    report: dict[str, Any]


def lock() -> AbstractContextManager[bool]:
    return files.locked(paths.state_dir("worktasks") / "plans.lock")


def update(
    path: Path, change: Callable[[WorkPlan], updates.Update], note: str, *, out: Path | None = None, write: bool = True
) -> Saved:
    """`note` is ready for the page. The plan's usual report, if there is one, is kept true as well."""
    usual = links.report_of(path)
    reports = {place for place in (out, usual if usual.is_file() else None) if place}
    destinations.check_plan(path)
    for place in reports:
        destinations.check_report(path, place)
    with lock():
        decoded = document.load(path)
        before = document.parse(decoded.text)
        if "plan_for" not in (before.header or {}):
            raise AbstractError(
                f"{path} has no front matter with `plan_for`, so it is not a work plan", "Check the path."
            )
        made = change(before)
        after, outcome = updates.settle(made)
        said = ": ".join(part for part in (made.summary, note) if part)
        said += "" if said.endswith((".", "!", "?")) else "."
        entry = " ".join(part for part in ("Big update." if made.big else "", said, outcome) if part)
        after = splicing.log(after, entry)
        _refuse_new_problems(before, after, path)
        report = check.report(after, path)
        if write:
            files.write_atomic(path, decoded.encode("".join(after.lines)))
            for place in reports:
                files.write_json(place, report)
    return Saved(before, after, entry, made.big, report)


def _refuse_new_problems(before: WorkPlan, after: WorkPlan, path: Path) -> None:
    old, new = (Counter(finding.message for finding in check.problems(plan, path)) for plan in (before, after))
    if added := new - old:
        raise Refused(f"that update would leave the plan with a new problem: {'; '.join(added)}", "Nothing changed.")

"""What the work plan scripts may write over. They run without asking, so a mistaken path must cost nothing."""

from __future__ import annotations

import os
from pathlib import Path

from abstract import files
from abstract.errors import AbstractError, UnreadableFile
from abstract.workplan import links

_REPORT_KEYS = {"valid", "done", "status", "now", "open_items", "serves_plan", "problems", "plan", "warnings", "error"}


def earlier_report(out: Path) -> dict[str, object] | None:
    """The check's report that is at `out`, if that is what the file holds."""
    try:
        found = files.read_json(out)
    except UnreadableFile:
        return None
    is_report = isinstance(found, dict) and (found.keys() <= _REPORT_KEYS or {"valid", "done"} <= found.keys())
    return found if is_report else None


def check_report(plan: Path, out: Path) -> None:
    """A report takes the place only of an earlier one. Under its usual name, that may be damaged."""
    real = Path(os.path.realpath(out))
    if real.suffix.lower() == ".md" or str(real) == os.path.realpath(plan):
        raise AbstractError(f"{out} is the place for a document, not a report", "Give --out a .json path.")
    if os.path.lexists(out) and earlier_report(real) is None:
        from abstract import owned  # only now, since the check runs after every step of a worktask

        has_our_name, cure = real.name == links.REPORT_NAME, "Give --out another name."
        owned.check(out, owned.Output("an earlier report", lambda _: has_our_name, cure, disposable=True))


def check_plan(path: Path) -> None:
    """A plan in its usual place is exempt, since a whole project may be one skill."""
    real = Path(os.path.realpath(path))
    if real.match("*/specs/plan.md"):
        return
    if real.name.lower() == "skill.md" or any(os.path.exists(folder / "SKILL.md") for folder in real.parents):
        raise AbstractError(f"{path} is part of a skill, not a work plan", "Give the path <issue>/specs/plan.md.")

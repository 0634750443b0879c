"""Notice that a worktask has completed, once.

A project's ledger holds, for each plan and summary: the `stamp` of the file when last read, its `completion` (empty
while there is work to do), when that was first `seen`, and whether the stakeholder stage is still `due` for it.
"""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Any

from abstract import files, git
from abstract.errors import UnreadableFile
from abstract.workplan import acceptance, check, document

_GIT_SECONDS = 3


def refresh(ledger: dict[str, Any], stamps: dict[str, str], moment: int) -> None:
    """Read the files that changed. A new completion counts as seen at `moment`."""
    for name in ledger.keys() - stamps.keys():
        ledger[name]["stamp"] = ""  # a plan may come back with its branch
        if acceptance.is_summary(Path(name)):
            del ledger[name]  # the next worktask may use the name again
    for name, stamp in stamps.items():
        entry = ledger.setdefault(name, {"stamp": "", "completion": "", "seen": 0, "due": False})
        # A plan that was not valid may have been fixed in its parent's file.
        if entry["stamp"] != stamp or entry.get("doubtful"):
            found = _completion(Path(name))
            entry.update(stamp=stamp, doubtful=found is None)
            if found is not None and found != entry["completion"]:
                entry.update(completion=found, seen=moment, due=found not in ("", "dropped"))


def take_due(ledger: dict[str, Any], names: list[str], began: int) -> list[Path]:
    """Strike these off, and return those that do need a review: plans before summaries."""
    taken = []
    for name in sorted(names, key=lambda name: (acceptance.is_summary(Path(name)), name)):
        path, entry = Path(name), ledger[name]
        entry["due"] = False
        if _committed_before(path, began):
            entry["seen"] = 0
        elif not (_claimed_by_a_plan(ledger, began) if acceptance.is_summary(path) else _reviewed(path)):
            taken.append(path)
    return taken


def _completion(path: Path) -> str | None:
    """None when the file gives no verdict, so that a slip and its repair do not count as a second completion."""
    if acceptance.is_summary(path):
        with contextlib.suppress(UnreadableFile, AttributeError):
            return f"summary:{files.read_json(path.with_name('state.json')).get('worktask_id', '')}"
        return "summary:"
    try:
        plan = document.read(path)
    except UnreadableFile:
        return None
    status = plan.value("status")
    if status in ("active", "dropped"):
        return "" if status == "active" else status
    return None if check.problems(plan, path) else acceptance.completion(plan)


def _reviewed(path: Path) -> bool:
    return bool(acceptance.recorded(document.read(path), path))


def _claimed_by_a_plan(ledger: dict[str, Any], began: int) -> bool:
    """A summary that follows a plan's end, finished or abandoned, is about that same worktask."""
    for name, entry in ledger.items():
        closed_here = entry["completion"] and entry["seen"] >= began and not acceptance.is_summary(Path(name))
        if closed_here and entry.get("summarised") != entry["seen"]:
            entry["summarised"] = entry["seen"]
            return True
    return False


def _committed_before(path: Path, began: int) -> bool:
    """Whether a pull or a checkout brought in old work."""
    last = ("log", "-1", "--no-show-signature", "--format=%at", "--", path.name)
    written = git.attempt(path.parent, *last, within=_GIT_SECONDS).text
    if not written.isdigit() or int(written) >= began // 10**9:
        return False
    changed = git.attempt(path.parent, "status", "--porcelain", "--ignored", "--", path.name, within=_GIT_SECONDS)
    return not changed.status and not changed.out

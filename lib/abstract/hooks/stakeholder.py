"""Start the stakeholder stage when a worktask completes in this session: once, and only then."""

from __future__ import annotations

import os
import time

from abstract import folders, quick_json
from abstract.hooks import runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SESSIONS_BYTES = 64 * 1024  # about a thousand sessions
# The user reads this too, since the terminal shows whatever a Stop hook tells the model.
_REASON = """The worktask is complete, so its stakeholder stage is due: the `abstract:stakeholder` agent now reviews \
{paths}, once. Its decision and any proposals are then reported, and nothing is applied."""
_UNATTENDED = """
Run it in the foreground. Your reply replaces your last one as the answer, so begin by repeating that answer in full."""


def handle(event: dict[str, Any]) -> dict[str, Any] | None:
    options = runtime.settings(event)["worktask"]
    wanted = options.get("stakeholder", True) and (runtime.attended() or options.get("stakeholder_unattended") is True)
    if not wanted or event.get("stop_hook_active"):
        return None
    stopping = event["hook_event_name"] == "Stop"
    session = "".join(str(event.get("session_id")).split())
    began = _began(session) if stopping or event.get("source") == "compact" else None
    fresh = began is None  # then whatever is finished now was finished before
    began = _begin(session) if began is None else began
    stamps = _stamps(event, options.get("plans_dir", ".abstract/issues"))
    ledger = _read(_ledger_path(event))
    if _is_current(ledger, stamps) and not (stopping and _due(ledger, stamps, began)):
        return None
    return _catch_up(event, stamps, began, began - 1 if fresh else time.time_ns())


def _catch_up(event: dict[str, Any], stamps: dict[str, str], began: int, moment: int) -> dict[str, Any] | None:
    import json
    from pathlib import Path

    from abstract import files, paths
    from abstract.workplan import completions

    with files.locked(paths.state_dir("worktasks") / "ledger.lock"):
        ledger = _read(_ledger_path(event))
        completions.refresh(ledger, stamps, moment)
        due = _due(ledger, stamps, began) if event["hook_event_name"] == "Stop" else []
        taken = completions.take_due(ledger, due, began)
        # Before blocking: if this cannot be written, firing now would mean firing at every turn.
        files.write_atomic(Path(_ledger_path(event)), json.dumps(ledger))
    if not taken or "abstract:stakeholder" in str(event.get("background_tasks")):  # the model has started it already
        return None
    reason = _REASON.format(paths=" and ".join(json.dumps(str(path), ensure_ascii=False) for path in taken))
    if not runtime.attended():
        return {"decision": "block", "reason": reason + _UNATTENDED}
    # The terminal shows a block as a problem. Added context makes the model go on as well.
    return {"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": reason}}


def _stamps(event: dict[str, Any], plans_dir: str) -> dict[str, str]:
    """Each plan and summary, with what tells that it has changed."""
    base, context = runtime.project_path(event, os.path.expanduser(plans_dir)), runtime.project_path(event, ".context")
    found = [os.path.join(base, name, "specs", "plan.md") for name in _names(base)]
    found += [
        os.path.join(context, name)
        for name in _names(context)
        if name.startswith("complete-summary-") and name.endswith(".md") and name[17:-3].isdigit()
    ]
    stamps = {}
    for path in found:
        try:
            status = os.stat(path)
        except OSError:
            continue
        stamps[os.path.abspath(path)] = f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"
    return stamps


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _is_current(ledger: dict[str, Any], stamps: dict[str, str]) -> bool:
    return {name: entry["stamp"] for name, entry in ledger.items() if entry["stamp"]} == stamps


def _due(ledger: dict[str, Any], stamps: dict[str, str], began: int) -> list[str]:
    entries = ((name, ledger[name]) for name in stamps)
    return [name for name, entry in entries if entry["due"] and entry["seen"] >= began and not entry["doubtful"]]


def _ledger_path(event: dict[str, Any]) -> str:
    """Named by a remainder of the project's path, since importing a real hash would slow every turn."""
    project = os.fsencode(os.path.abspath(runtime.project_path(event)))
    return folders.state("worktasks", f"{int.from_bytes(project, 'big') % (2**64 - 59):016x}.json")


def _read(path: str) -> dict[str, Any]:
    try:
        with open(path, "rb") as file:
            return dict(quick_json.loads(file.read().decode()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _sessions() -> bytes:
    try:
        with open(folders.state("worktasks", "sessions"), "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""


def _began(session: str) -> int | None:
    _, found, rest = _sessions().rpartition(f"\n{session} ".encode())
    moment = rest.partition(b"\n")[0]
    return int(moment) if found and moment.isdigit() else None


def _begin(session: str) -> int:
    now, earlier = time.time_ns(), _sessions()
    os.makedirs(folders.state(), 0o700, exist_ok=True)
    os.makedirs(folders.state("worktasks"), exist_ok=True)
    full = len(earlier) > _SESSIONS_BYTES
    with open(folders.state("worktasks", "sessions"), "wb" if full else "ab") as file:
        file.write((earlier[-_SESSIONS_BYTES // 2 :] if full else b"") + f"\n{session} {now}".encode())
    return now

"""Make the host ask the user before a job writes, where it otherwise might not. `--yes` is the mark of such a job."""

from __future__ import annotations

import os

from abstract.hooks import runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_EFFECTS = {"verify_plan": "spends money"}
_REASON = "abstract: {job} with --yes {effect}. Allow it only if you have seen what it will do."


def handle(event: dict[str, Any]) -> dict[str, Any] | None:
    """In auto mode a classifier would answer; elsewhere a broad rule might. With nobody there, a rule is consent."""
    mode = event.get("permission_mode")
    if mode != "auto" and (mode in ("bypassPermissions", "dontAsk") or not runtime.attended()):
        return None
    job = _writing_job(str(event.get("tool_input", {}).get("command", "")), str(event.get("cwd", "")))
    if not job:
        return None
    decision = {
        "permissionDecision": "ask",
        "permissionDecisionReason": _REASON.format(job=job, effect=_EFFECTS.get(job, "changes files")),
    }
    return {"hookSpecificOutput": {"hookEventName": event["hook_event_name"], **decision}}


def _writing_job(command: str, folder: str) -> str:
    """However it is started. Another project may have a `scripts/undo.py` too, so something must point to us."""
    import re

    root = os.path.dirname(os.path.dirname(_PACKAGE)).replace("\\", "/")
    place = f"{command} {folder}".replace("\\", "/")
    if not re.search(r"--yes(?![\w-])", command) or not (root in place or "abstract" in place):
        return ""
    words = re.findall(r"""(?:run\.(?:sh|ps1)|\babstract)["']?\s+["']?([\w-]+)|\b(\w+)\.py\b""", command)
    names = ("".join(word).replace("-", "_") for word in words)
    return next((name for name in names if os.path.isfile(os.path.join(_PACKAGE, "jobs", f"{name}.py"))), "")

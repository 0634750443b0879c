"""Give an event to each handler that wants it, and merge their replies into one."""

from __future__ import annotations

import os
import sys

from abstract import quick_json
from abstract.hooks import runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HANDLERS = {
    "SessionStart": ("collect", "deliveries", "stakeholder", "powershell", "updates"),
    "UserPromptSubmit": ("deliveries",),
    "PreToolUse": ("consent",),  # hooks.json lets through only the commands that hold `--yes`
    "Stop": ("collect", "deliveries", "stakeholder"),
    "SessionEnd": ("collect", "deliveries"),
}


def dispatch(event: dict[str, Any]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    messages = []
    for name in HANDLERS.get(event.get("hook_event_name", ""), ()):
        reply = runtime.guarded(__import__(f"abstract.hooks.{name}", fromlist=["handle"]).handle, event) or {}
        merged.update(reply)
        messages += [reply["systemMessage"]] if "systemMessage" in reply else []
    return {**merged, "systemMessage": " ".join(messages)} if messages else merged


def main() -> None:
    os.environ["ABSTRACT_NO_INSTALL"] = "1"
    try:
        reply = dispatch(quick_json.loads(sys.stdin.buffer.read().decode("utf-8", "replace")))
        if reply:
            import json

            os.write(1, json.dumps(reply).encode())  # ASCII, whatever the console's encoding
    finally:
        os._exit(0)  # whatever came in, and without the cost of a tidy shutdown

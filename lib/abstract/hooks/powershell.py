"""Tell the model how to start a script where there is no `sh`, which is what the prompts name."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ADVICE = (
    'There is no `sh` here. Where the abstract plugin says `sh "{scripts}/run.sh" ...`, run '
    '`& "{scripts}/run.ps1" ...`, and pipe a here-string to it in place of a heredoc. '
    "Tell this to any agent of that plugin that you start."
)


def handle(event: dict[str, Any]) -> dict[str, Any] | None:
    if os.environ.get("ABSTRACT_LAUNCHER") != "run.ps1":
        return None
    advice = _ADVICE.format(scripts=os.environ.get("CLAUDE_PLUGIN_ROOT", "").replace("\\", "/") + "/scripts")
    return {"hookSpecificOutput": {"hookEventName": event["hook_event_name"], "additionalContext": advice}}

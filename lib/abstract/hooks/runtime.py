"""What handlers need, at a fraction of the cost of importing `json`, `pathlib` and `typing`."""

from __future__ import annotations

import os
import sys

from abstract import folders, opt_out, quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def project_path(event: dict[str, Any], *parts: str) -> str:
    return os.path.join(os.environ.get("CLAUDE_PROJECT_DIR") or event.get("cwd") or os.getcwd(), *parts)


def attended(unless_known: bool = False) -> bool:
    """Whether a person is at the terminal. Older hosts give only the entry point; `unless_known` is for neither."""
    told, entry = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED"), os.environ.get("CLAUDE_CODE_ENTRYPOINT")
    return told == "1" if told else not entry.startswith("sdk") if entry else unless_known


def settings(event: dict[str, Any]) -> dict[str, Any]:
    """Those that hooks use, without defaults. A broken file, which `doctor` names, may hold an opt-out: all is off."""
    project = os.path.abspath(project_path(event))
    try:
        collect = not opt_out.covers(event.get("transcript_path") or "", project, throughout=True)
        user = _in_lower_case(quick_json.read_object(folders.state("settings.json")))
        local = _in_lower_case(quick_json.read_object(os.path.join(project, ".abstract", "settings.json")))
        worktask = {**user.get("worktask", {}), **local.get("worktask", {})}
    except (OSError, ValueError, TypeError):
        return {"collect": False, "worktask": {"stakeholder": False}}
    return {**user, **local, "collect": collect, "worktask": worktask}


def _in_lower_case(values: dict[str, Any]) -> dict[str, Any]:
    """`Notices` means `notices`, as it does to the jobs."""
    return {key.lower(): _in_lower_case(value) if isinstance(value, dict) else value for key, value in values.items()}


def detach(work: Callable[[dict[str, Any]], None], event: dict[str, Any]) -> None:
    """Call a module-level function in a process that outlives the session and that nobody waits for."""
    if sys.platform == "win32":
        _spawn(work, event)
    elif os.fork() == 0:
        try:
            os.setsid()
            null = os.open(os.devnull, os.O_RDWR)
            for descriptor in (0, 1, 2):  # the host waits until the hook's pipes close
                os.dup2(null, descriptor)
            guarded(work, event)
        finally:
            os._exit(0)


def _spawn(work: Callable[[dict[str, Any]], None], event: dict[str, Any]) -> None:
    import json
    import subprocess

    library = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    code = f"import json, sys; sys.path.insert(0, sys.argv[1]); import {work.__module__} as m; "
    code += f"m.{work.__name__}(json.load(sys.stdin))"
    detached_process = 0x00000008
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-I", "-c", code, library]
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, creationflags=detached_process)
    assert child.stdin
    with child.stdin:
        child.stdin.write(json.dumps(event).encode())


def guarded(work: Callable[[dict[str, Any]], Any], event: dict[str, Any]) -> Any:
    """One handler's failure must reach neither the user nor the other handlers. `doctor` shows the log."""
    try:
        return work(event)
    except Exception as error:
        from abstract import crashes
        from abstract.errors import AbstractError

        if not isinstance(error, AbstractError):  # which is no bug, and stops a job too, with its cure
            crashes.record(work.__module__, error)
        return None


loads, state_path = quick_json.loads, folders.state  # they were here in 0.1.0

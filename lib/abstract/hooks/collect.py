"""Keep the store current, and pass on at most one line a day from the last time that it was."""

from __future__ import annotations

import os
import time

from abstract import folders
from abstract.hooks import runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Transcripts last for weeks, so within a session there is no hurry.
_PAUSE_SECONDS = 600
_DAY_SECONDS = 86_400


def handle(event: dict[str, Any]) -> dict[str, str] | None:
    name, chosen = event["hook_event_name"], runtime.settings(event)
    _touch(name)  # `doctor` reads these to tell whether hooks fire
    if not chosen["collect"]:
        return None
    speaks = name != "SessionEnd" and chosen.get("notices", True) and runtime.attended(unless_known=True)
    line = _take_notice() if speaks else ""
    if name != "Stop" or _age("caught-up") > _PAUSE_SECONDS:
        _touch("caught-up")
        runtime.detach(catch_up_and_look, event)
    return {"systemMessage": f"abstract: {line}"} if line else None


def catch_up_and_look(event: dict[str, Any]) -> None:
    """Runs detached, and leaves the next line to show in a file."""
    from pathlib import Path

    from abstract import files, store
    from abstract.evidence import digest  # so that what was told names no skill, and can outlast `forget`
    from abstract.improve import notices
    from abstract.runs import catch_up

    with files.locked(Path(_path("worker.lock")), wait=event["hook_event_name"] == "SessionEnd") as held:
        if not held:
            return
        with store.connect() as db:
            catch_up.catch_up(db)
            told = Path(_path("told"))
            keys = set(files.read_text(told).split("\n")) if told.exists() else set()
            waiting = notices.pending(db, Path(runtime.project_path(event)))
            notice = next((each for each in waiting if digest(each.key) not in keys), None)
        if notice:
            files.write_atomic(Path(_path("notice")), f"{digest(notice.key)}\n{notice.line}")
        else:
            Path(_path("notice")).unlink(missing_ok=True)


def _take_notice() -> str:
    if _age("told") < _DAY_SECONDS:
        return ""
    taken = _path(f"notice.{os.getpid()}")
    try:
        os.rename(_path("notice"), taken)  # of two sessions, only one gets it
    except OSError:
        return ""
    with open(taken, encoding="utf-8") as notice, open(_path("told"), "a", encoding="utf-8") as told:
        key, _, line = notice.read().partition("\n")
        told.write(key + "\n")
    os.unlink(taken)
    return line


def _path(name: str) -> str:
    return folders.state("hooks", name)


def _age(name: str) -> float:
    try:
        return abs(time.time() - os.stat(_path(name)).st_mtime)
    except OSError:
        return float("inf")


def _touch(name: str) -> None:
    try:
        os.utime(_path(name))
    except FileNotFoundError:
        os.makedirs(folders.state(), mode=0o700, exist_ok=True)
        os.makedirs(_path(""), exist_ok=True)
        os.close(os.open(_path(name), os.O_CREAT | os.O_WRONLY, 0o600))

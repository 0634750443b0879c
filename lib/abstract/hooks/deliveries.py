"""Remember what each turn delivered, and say at the start of a session when the user has edited it."""

from __future__ import annotations

import os
import time

from abstract import folders, quick_json
from abstract.hooks import runtime
from abstract.hosts.claude import tail
from abstract.retro.authorship import watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Glances = dict[str, tuple[float, list[int], str]]

_MOST_TRANSCRIPT = 1024 * 1024
_MOST_EARLY = 1024 * 1024


def handle(event: dict[str, Any]) -> dict[str, str] | None:
    settings = runtime.settings(event)
    if not settings["collect"]:
        return None
    cwd = event.get("cwd") or ""
    project = watch.project_root(cwd if "/.claude/worktrees/" in cwd else runtime.project_path(event))
    folder = folders.state("snapshots", watch.folder_name(project))
    listed = _listed(folder)
    changed = [path for path, state in listed["watched"].items() if watch.state(f"{project}/{path}") != state]
    checked = (watch.state(os.path.join(folder, watch.CHECKED)) or [0, 0])[1] / 1e9
    written, more = _read_on(event, project, folder)
    # Read here and now: by the time a detached process has started, the user may have edited.
    early = _glances(project, [*written, *changed])
    starting = event["hook_event_name"] == "SessionStart" and event.get("source") != "compact"
    reply = _notice(project, folder, listed["edited"], early) if starting and settings.get("notices", True) else None
    if written or changed or more or reply:
        marker = os.path.join(folder, f"{watch.WORKING}{os.urandom(4).hex()}")  # `retrospect` waits for it to go
        open(marker, "wb").close()
        work = {"project": project, "checked": checked, "time": time.time(), "early": early, "marker": marker}
        work["reflog"] = watch.head_log_length(project)
        work["told"] = bool(reply) and runtime.attended(unless_known=True)  # a notice that nobody saw is not used up
        runtime.detach(snapshot, {**event, "deliveries": work})
    return reply


def snapshot(event: dict[str, Any]) -> None:
    from pathlib import Path

    from abstract.retro import capture
    from abstract.retro.authorship import snapshots

    work = event["deliveries"]
    early = {
        path: snapshots.Glance(moment, state, text.encode("latin-1"), work["reflog"])
        for path, (moment, state, text) in work["early"].items()
    }
    stopped = work["time"] if event["hook_event_name"] == "Stop" else 0
    try:
        capture.after_hook(Path(work["project"]), event.get("transcript_path") or "", stopped, work["checked"], early)
        if work["told"]:
            capture.acknowledge(Path(work["project"]))
    finally:
        Path(work["marker"]).unlink(missing_ok=True)


def _listed(folder: str) -> dict[str, Any]:
    try:
        listed = quick_json.loads(watch.read(os.path.join(folder, watch.WATCHED)).decode() or "{}")
        return {"watched": dict(listed["watched"]), "edited": list(listed["edited"])}
    except (ValueError, KeyError, TypeError):
        return {"watched": {}, "edited": []}


def _read_on(event: dict[str, Any], project: str, folder: str) -> tuple[list[str], bool]:
    """The files written since the last hook, and whether the transcript may tell of more."""
    transcript, marker = event.get("transcript_path") or "", os.path.join(folder, watch.CHECKED)
    size = (watch.state(transcript) or [0])[0]
    offset, _, read_before = watch.read(marker).partition(b" ")
    start = int(offset) if offset.isdigit() and read_before == os.fsencode(transcript) else 0
    news = watch.read(transcript, max(start, size - _MOST_TRANSCRIPT)) if start < size else b""
    names = map(quick_json.loads, tail.written(news))
    paths = [path for name in names if (path := watch.relative(project, name))]
    more = size - start > _MOST_TRANSCRIPT or tail.hides_work(news)
    if (paths or more) and not os.path.isdir(folder):
        os.makedirs(folders.state(), 0o700, exist_ok=True)
        os.makedirs(folder, exist_ok=True)
    if os.path.isdir(folder):
        with open(marker, "wb") as file:
            file.write(b"%d %s" % (size, os.fsencode(transcript)))
    return paths, more


def _glances(project: str, paths: list[str]) -> Glances:
    """As much as can be read quickly, as text that survives being passed to another process."""
    glances, room = {}, _MOST_EARLY
    for path in dict.fromkeys(paths):
        state = watch.state(f"{project}/{path}")
        if not state or state[0] <= room:
            data = watch.read(f"{project}/{path}") if state else b""
            glances[path], room = (time.time(), state, data.decode("latin-1")), room - len(data)
    return glances


def _notice(project: str, folder: str, known: list[str], early: Glances) -> dict[str, str] | None:
    edited = set(known)
    for path, (_, state, text) in early.items():
        if watch.looks_edited(project, folder, path, text.encode("latin-1"), state[1] / 1e9 if state else 0):
            edited.add(path)
    what = "1 file" if len(edited) == 1 else f"{len(edited)} files"
    line = f"abstract: you edited {what} that a skill delivered. /improve-yourself learns from that."
    return {"systemMessage": line} if edited else None

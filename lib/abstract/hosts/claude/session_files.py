"""Find the files that Claude Code and the older loggers have written, without opening them."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator

from abstract import paths
from abstract.session import SessionFile


def find() -> list[SessionFile]:
    """The sessions, oldest first, and then the logs."""
    found = []
    for project in _entries(os.path.join(paths.config_dir(), "projects")):
        entries = _entries(project.path)
        names = {entry.name for entry in entries}
        for entry in entries:
            if entry.name.endswith(".jsonl") and not entry.name.startswith("agent-"):
                found.append(_source(entry.path, agent_files(entry.path) if entry.name[:-6] in names else []))
    logs = [_source(path, [], is_log=True) for path in _files(os.path.join(paths.skills_dir(), "logs"), depth=2)]
    return sorted(filter(None, found)) + sorted(filter(None, logs))


def session_id(session_file: str) -> str:
    return os.path.basename(session_file).removesuffix(".jsonl")


def agent_files(session_file: str) -> list[str]:
    folder = os.path.join(os.path.splitext(session_file)[0], "subagents")
    return sorted(path for path in _files(folder, depth=3) if os.path.basename(path).startswith("agent-"))


def old_agent_files(session_file: str, agents: list[str]) -> list[str]:
    """Claude Code 2.0 kept a subagent's file beside the session's."""
    folder = os.path.dirname(session_file)
    candidates = (os.path.join(folder, f"agent-{agent}.jsonl") for agent in sorted(set(agents)) if agent.isalnum())
    return [path for path in candidates if os.path.isfile(path)]


def _source(path: str, others: list[str], is_log: bool = False) -> SessionFile | None:
    try:
        statuses = [os.stat(file) for file in (path, *others)]
    except OSError:  # it expired just now, or is a link to nothing
        return None
    size, modified = sum([s.st_size for s in statuses]), max([s.st_mtime_ns for s in statuses])
    return (
        SessionFile(modified, path, size, f"{size} {modified}", is_log) if stat.S_ISREG(statuses[0].st_mode) else None
    )


def _files(folder: str, depth: int) -> Iterator[str]:
    for entry in _entries(folder):
        if entry.name.endswith(".jsonl") and entry.is_file():
            yield entry.path
        elif depth and entry.is_dir():
            yield from _files(entry.path, depth - 1)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []

"""Skills that an installer such as `npx skills` put in place, by the word of its lock file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from abstract import files, paths
from abstract.errors import UnreadableFile

_PROJECT_LOCK, _PERSONAL_LOCK = "skills-lock.json", ".skill-lock.json"


class LockEntry(NamedTuple):
    source: str  # as the lock file names it
    twin: Path | None  # the same file in that source, if it is on this machine


def entry_for(path: Path) -> LockEntry | None:
    """By the real path, since installers link one copy into each host's folder, and people link their own work."""
    real = Path(os.path.realpath(path))
    for skill in (folder for folder in (real, *real.parents) if folder.parent.name == "skills"):
        for lock in _locks(skill.parent):
            if (entry := _entries(lock).get(skill.name)) is None:
                continue
            entry = entry if isinstance(entry, dict) else {}
            home = _local_source(lock, entry, skill.name)
            if home != skill:
                source = str(entry.get("source") or entry.get("sourceUrl") or lock.name)
                return LockEntry(source, home / real.relative_to(skill) if home else None)
    return None


def _locks(skills: Path) -> Iterator[Path]:
    """A plain `skills/` folder is where a repository keeps its own, so only a host's folder counts."""
    host, shared = skills.parent, Path(os.path.expanduser("~/.agents"))
    if host.name.startswith("."):
        yield from (host.parent / _PROJECT_LOCK, host / _PROJECT_LOCK, host / _PERSONAL_LOCK)
    if str(skills) in map(os.path.realpath, (paths.skills_dir(), shared / "skills")):
        state = Path(os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state"))
        yield from (shared / _PERSONAL_LOCK, state / "skills" / _PERSONAL_LOCK)


def _entries(lock: Path) -> dict[str, Any]:
    try:
        content = files.read_json(lock)
    except UnreadableFile:
        return {}
    skills = content.get("skills") if isinstance(content, dict) else None
    return skills if isinstance(skills, dict) else {}


def _local_source(lock: Path, entry: dict[str, Any], name: str) -> Path | None:
    if entry.get("sourceType") != "local" or not entry.get("source"):
        return None
    top = lock.parent / os.path.expanduser(str(entry["source"]))
    folders = (top / os.path.dirname(str(entry.get("skillPath") or "")), top / "skills" / name, top / name)
    return next((Path(os.path.realpath(each)) for each in folders if os.path.isfile(each / "SKILL.md")), None)

"""What is stored where, how large it is, and how long it stays."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

from abstract import paths

_FORGET, _DELETE = "until you forget it", "until you delete it"
_IN_STATE = {
    "store.db": ("runs, ratings, changes, labels", _FORGET),
    "backups": ("skills before and after each change", _FORGET),
    "snapshots": ("copies of files that skills delivered", "for retro.snapshot_days"),
    "plans": ("draft plans and their evidence", _FORGET),
    "reports": ("the report page", "until the next one"),
    "packages": ("PyYAML, jsonschema, GitPython", _DELETE),
    "settings.json": ("your settings", _DELETE),
    "crash.log": ("the last bug's traceback", "until the next one"),
}
_IN_SKILLS = {
    "LEARNINGS.md": ("success rates and recent errors", "until it is rewritten"),
    "improvement_memory.json": ("what each change taught", _FORGET),
    "performance_history.json": ("each version's score", _FORGET),
    "improvements": ("a tracking entry for each change", _FORGET),
}
_IN_PROJECT = {
    ".abstract": ("project settings and work plans", _DELETE),
    ".context": ("retrospectives", _DELETE),
}


class StoredPlace(NamedTuple):
    path: str
    bytes: int
    what: str
    kept: str


def places() -> list[StoredPlace]:
    """Only those that exist."""
    state = paths.state_path()
    homes = ((state, _IN_STATE), (paths.skills_dir(), _IN_SKILLS), (paths.project_dir(), _IN_PROJECT))
    wanted = {home / name: about for home, names in homes for name, about in names.items()}
    for data in sorted((paths.plugins_dir() / "data").glob("abstract-*/self-improvement")):
        wanted[data] = ("labels and counts", "until you uninstall")
    found = [StoredPlace(str(path), _size(path), *about) for path, about in wanted.items() if os.path.exists(path)]
    rest = _size(state) - sum(place.bytes for place in found if Path(place.path).parent == state)
    if rest > 0:
        found.append(StoredPlace(str(state), rest, "all else there: locks and hook state", _DELETE))
    return found


def _size(path: Path) -> int:
    total = 0
    for file in (path, *(Path(folder, name) for folder, _, names in os.walk(path) for name in names)):
        with contextlib.suppress(OSError):  # a hook may be at work
            total += 0 if file.is_dir() else file.lstat().st_size
    return total


Place = StoredPlace  # its name in 0.1.0

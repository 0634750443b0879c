"""What was forgotten, so that a transcript still on disk does not bring it back.

This is a file beside the store, to outlive a damaged one, and it holds hashes, so it names no project.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from abstract import files, paths
from abstract.errors import AbstractError
from abstract.runs.records import Run
from abstract.runs.stored import files_read

_EVERYTHING = "all"


def load() -> dict[str, str]:
    """By hashed project, the time up to which its runs stay out."""
    cutoffs = files.read_json(_location()) if _location().exists() else {}
    if not isinstance(cutoffs, dict) or not all(isinstance(until, str) for until in cutoffs.values()):
        raise AbstractError(f"{_location()} is damaged", "Delete it, then forget those projects again.")
    return cutoffs


def add(folders: Sequence[str] | None, until: str) -> None:
    keys = [_EVERYTHING] if folders is None else map(files_read.key, folders)
    files.write_json(_location(), {**load(), **dict.fromkeys(keys, until)})


def covers(cutoffs: dict[str, str], run: Run) -> bool:
    if not cutoffs:
        return False
    folders = (run.project, *map(str, Path(run.project).parents))
    return any(run.started <= cutoffs.get(key, "") for key in (_EVERYTHING, *map(files_read.key, folders)))


def _location() -> Path:
    return paths.state_dir() / "forgotten.json"

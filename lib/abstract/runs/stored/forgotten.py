"""What was forgotten, so that a transcript still on disk does not bring it back.

This is a file beside the store, to outlive a damaged one, and it holds hashes, so it names no project.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from abstract import clock, files, paths
from abstract.errors import AbstractError
from abstract.runs.records import Run
from abstract.runs.stored import files_read

_EVERYTHING = "all"
_LEEWAY = 60  # seconds by which a file's time may differ from the clock's


def load() -> dict[str, str]:
    """By hashed project, the time up to which its runs stay out. A run that is dated later has an entry of its own."""
    if not _location().exists():
        return {}
    cutoffs = files.read_json(_location())
    if not isinstance(cutoffs, dict) or not all(isinstance(until, str) for until in cutoffs.values()):
        raise AbstractError(f"{_location()} is damaged", "Delete it, then forget those projects again.")
    written = _location().stat().st_mtime  # release 0.1.0 could write a time in the future
    return {key: _no_later(until, written) for key, until in cutoffs.items()}


def add(folders: Sequence[str] | None, until: str, later_runs: Iterable[str] = ()) -> None:
    keys = [_EVERYTHING] if folders is None else map(files_read.key, folders)
    files.write_json(_location(), {**load(), **dict.fromkeys([*keys, *later_runs], until)})


def covers(cutoffs: dict[str, str], run: Run, written: float | None = None) -> bool:
    """`written` is when its transcript last changed. No run began after that, whatever a wrong clock said."""
    if not cutoffs:
        return False
    started = _no_later(run.started, written) if written else run.started
    return run.id in cutoffs or covers_time(cutoffs, run.project, started)


def covers_time(cutoffs: dict[str, str], project: str, moment: str) -> bool:
    """Whether what happened in a project at that moment has been forgotten."""
    folders = (project, *map(str, Path(project).parents))
    return any(moment <= cutoffs.get(key, "") for key in (_EVERYTHING, *map(files_read.key, folders)))


def _no_later(moment: str, written: float) -> str:
    """A time that a file gives, unless the file itself is plainly older."""
    return clock.stamp_at(written) if moment > clock.stamp_at(written + _LEEWAY) else moment


def _location() -> Path:
    return paths.state_dir() / "forgotten.json"

"""When a skill's file first appeared, and which projects it serves."""

from __future__ import annotations

import functools
import os
from pathlib import Path

from abstract import clock, git, paths
from abstract.skill.discovery import Component


def of(component: Component) -> str:
    """The earliest sign of it on disk. A checkout gives every file a new time, so git is asked too."""
    path = Path(os.path.realpath(component.path))
    status = path.stat()
    earliest = min(status.st_mtime, getattr(status, "st_birthtime", status.st_mtime), _committed(path))
    return clock.stamp_at(earliest)


def project_of(component: Component) -> str:
    """Empty for one that serves every project."""
    return str(paths.main_project(component.root)) if component.scope == "project" else ""


def _committed(path: Path) -> float:
    library = path.parents[path.name == "SKILL.md"]
    return _first_commits(library, library.stat().st_mtime_ns).get(path.relative_to(library).as_posix(), float("inf"))


@functools.cache
def _first_commits(library: Path, changed: int) -> dict[str, float]:
    """By file in a folder of skills, when it was first added. `changed` only keeps the cache fresh."""
    added = ("--diff-filter=A", "--no-renames", "--relative", "--name-only", "-z", "--format=%x01%at")
    log = git.attempt(library, "log", *added, "--", ".", within=10).text if paths.repository_root(library) else ""
    found = {}
    for commit in log.split("\x01")[1:]:  # newest first, so the oldest stays
        time, *names = commit.split("\0")
        found.update({name.strip("\n"): float(time) for name in names})
    return found

"""A project's worktasks: one folder per issue under the plans folder."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from pathlib import Path

from abstract import settings
from abstract.errors import UnreadableFile
from abstract.workplan import document

FIRST_LOCAL_NUMBER = 900_001  # far above a tracker's own numbers, so that the two never meet
IDLE_DAYS = 7


def base(project: Path) -> Path:
    return project / os.path.expanduser(str(settings.load(project)["worktask"]["plans_dir"]))


def plans(project: Path) -> list[Path]:
    """Every plan, by issue number."""
    return _by_issue(base(project).glob("*/specs/plan.md"))


def unplanned(project: Path) -> list[Path]:
    """The context file of each worktask that was started but has no plan yet, by issue number."""
    found = base(project).glob("*/context/plan-context.json")
    return _by_issue(path for path in found if not os.path.lexists(path.parent.parent / "specs" / "plan.md"))


def active(project: Path) -> list[Path]:
    """The plans that still have work to do. Empty, and so false, when no worktask is active."""
    return [path for path in plans(project) if is_active(path)]


def allot(folder: Path) -> int:
    """Take the next local number by making its folder, which only one of two rivals can do."""
    folder.mkdir(parents=True, exist_ok=True)
    number = max([FIRST_LOCAL_NUMBER - 1, *(document.number(name) or 0 for name in os.listdir(folder))])
    while True:
        number += 1
        try:
            (folder / str(number)).mkdir()
        except FileExistsError:
            continue
        return number


def is_active(path: Path) -> bool:
    try:
        return document.read(path).value("status") == "active"
    except UnreadableFile:
        return False


def is_idle(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > IDLE_DAYS * 86400


def _by_issue(found: Iterable[Path]) -> list[Path]:
    return sorted(found, key=lambda path: (document.number(path.parent.parent.name) or 0, path))

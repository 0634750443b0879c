"""Which components a job was asked about, and the settings that govern them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import folders, paths, settings
from abstract.errors import AbstractError
from abstract.review import baseline
from abstract.skill import discovery
from abstract.skill.discovery import Component


class Selection(NamedTuple):
    components: list[Component]
    project: Path
    settings: settings.ReviewSettings  # the `review` section


def select(given: Sequence[str]) -> Selection:
    """What is at or below the paths; with none, what is installed. Finding nothing is bad input, never a pass."""
    given = [_path_of(each) for each in given]
    components = discovery.under(given) or _strays_at(given) if given else discovery.installed()
    project = _project(given)
    chosen = settings.load(project)["review"]
    kept = [component for component in components if not _excluded(component, project, chosen["exclude"])]
    if components and not kept:
        raise AbstractError("the setting review.exclude leaves nothing to review", "Give another path, or change it.")
    if not kept:
        where = f"in {', '.join(given)}" if given else "installed"
        cure = "Give a folder that holds SKILL.md files, or an agent's or command's file."
        raise AbstractError(f"no skills, agents or commands were found {where}", cure)
    return Selection(kept, project, chosen)


def _strays_at(given: Sequence[str]) -> list[Component]:
    """A folder in `skills/` that lacks its SKILL.md is a finding, where any other empty folder is bad input."""
    folders = [Path(os.path.abspath(os.path.expanduser(each))) for each in given]
    beside = discovery.under({folder.parent for folder in folders if folder.parent.name == "skills"})
    return [component for component in beside if component.path.parent in folders]


def _path_of(given: str) -> str:
    """A path as it is, or the file of the installed skill, command or agent with this name."""
    if os.path.lexists(os.path.expanduser(given)) or (os.sep in given[1:] and ":" not in given):
        return given
    if found := discovery.find(given, discovery.installed()):
        return os.fspath(found.path if os.path.lexists(found.path) else found.root.parent)
    raise AbstractError(f"{given} does not exist, and nothing of that name is installed", "Check the path or the name.")


def _project(given: Sequence[str]) -> Path:
    """The nearest folder with settings above what is reviewed, so that where the job is run from does not matter."""
    start = Path(os.path.abspath(os.path.expanduser(given[0]))) if given else paths.project_dir()
    for folder in (start, *start.parents):
        if os.path.isfile(settings.locations(folder)[1]):
            return folder
        if folders.is_work_tree(folder):
            break
    return paths.project_dir()


def _excluded(component: Component, project: Path, patterns: Sequence[object]) -> bool:
    if not patterns:
        return False
    from fnmatch import fnmatchcase

    name = baseline.relative(os.fspath(component.path), project)
    globs = [str(pattern).removeprefix("./").rstrip("/") for pattern in patterns]
    tries = [form for glob in globs for bare in {glob, glob.removeprefix("**/")} for form in (bare, f"{bare}/*")]
    return component.name in globs or any(fnmatchcase(name, pattern) for pattern in tries)

"""The folders from which a session in a project loads skills, commands and agents, apart from plugins."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from abstract import folders, git, paths
from abstract.hosts.claude import launch
from abstract.skill import plugins, walk

KINDS = ("skill", "command", "agent")

_IS_IGNORED = ("--no-literal-pathspecs", "check-ignore", "--quiet")
_MOST_FOLDERS = 2000  # searched for nested skills, nearest first; beyond them, a skill is known by its runs
_NOT_SOURCE = frozenset(("node_modules", "__pycache__", "site-packages", "fixtures", "__fixtures__", "testdata"))


class Home(NamedTuple):
    folder: Path  # holds `skills`, `commands` and `agents`
    scope: str
    kinds: tuple[str, ...] = KINDS
    nested: str = ""  # the project's subfolder in which a file must be read before these load


def of(project: Path) -> list[Home]:
    """Within a scope, the one that wins a shared name comes first."""
    found = [Home(paths.managed_dir() / ".claude", "managed"), Home(paths.config_dir(), "personal")]
    above = levels(project)
    found += [Home(level / ".claude", "project") for level in above]
    if above and (main := Path(folders.in_main_tree(str(above[-1])))) != above[-1]:
        # A work tree has only what is committed, so the host takes what it lacks from the main one.
        lacking = tuple(kind for kind in KINDS if not os.path.isdir(above[-1] / ".claude" / f"{kind}s"))
        found.append(Home(main / ".claude", "project", lacking))
    found += [Home(folder / ".claude", "project") for folder in _added(project)]
    found += _nested(project) if above else []
    once: dict[str, Home] = {}
    for home in found:
        once.setdefault(os.path.realpath(home.folder), home)
    return [home for home in once.values() if os.path.isdir(home.folder)]


def levels(project: Path) -> list[Path]:
    """The project and each folder above it, up to its repository's root and short of the user's home."""
    found = []
    for folder in (project, *project.parents):
        if folder == Path(os.path.expanduser("~")):
            break
        found.append(folder)
        if folders.is_work_tree(folder):
            break
    return found


def _added(project: Path) -> list[Path]:
    """A folder that the settings add can be read and written, but loads nothing."""
    listed = plugins.host_setting("permissions", project).get("additionalDirectories")
    by_settings = {os.path.realpath(project / os.path.expanduser(str(each))) for each in plugins.as_list(listed)}
    return [folder for folder in launch.added_folders(project) if os.path.realpath(folder) not in by_settings]


def _nested(project: Path) -> list[Home]:
    places = [folder.relative_to(project).as_posix() for folder in _with_skills(project)]
    if places and folders.repository_root(str(project)):
        places = [each for each in places if git.attempt(project, *_IS_IGNORED, f"./{each}", within=5).status]
    return [Home(project / place / ".claude", "project", ("skill",), place) for place in places]


def _with_skills(project: Path) -> Iterator[Path]:
    """Another repository that lies below is another project."""
    pending = deque([str(project)])
    for visit in range(_MOST_FOLDERS):
        if not pending:
            return
        folder = pending.popleft()
        inside = [entry for entry in walk.entries(folder) if entry.is_dir(follow_symlinks=False)]
        names = {entry.name for entry in inside}
        if visit and ".git" in names:
            continue
        if visit and ".claude" in names and os.path.isdir(os.path.join(folder, ".claude", "skills")):
            yield Path(folder)
        pending += [entry.path for entry in inside if entry.name[0] != "." and entry.name not in _NOT_SOURCE]

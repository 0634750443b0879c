"""Search folders for anything that looks like a skill, command or agent."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from abstract import paths
from abstract.skill import strays

SKILL_FILE = "SKILL.md"
KINDS = {"agents": "agent", "commands": "command"}

_SKIPPED = frozenset((".git", "node_modules", "__pycache__", ".venv", ".tox", "site-packages", ".trash"))
_SAMPLES = ("fixtures", "__fixtures__", "testdata")
_OBSERVABILITY = ("logs", "observability", "improvements", "backup")
_HOST_STATE = ("abstract", "projects", "file-history", "plugins/marketplaces", "plugins/data")
_NAME = attrgetter("name")
# In lower case, all but the first are likely names for a command.
_NOTES = re.compile(r"(?:(?i:readme)|CLAUDE|AGENTS|CHANGELOG|CONTRIBUTING|LICENSE)\.md")


class Found(NamedTuple):
    kind: str
    path: str  # making a Path costs more than reading a folder


class _Visit(NamedTuple):
    folder: str
    real: str
    holds: str  # "agent" or "command" below such a folder, "bundle" below a skill, else ""


def find(root: Path, holds: str = "", skip: Iterable[str] = ()) -> Iterator[Found]:
    """Each real folder is read once, and under its own name rather than a link's where there is a choice."""
    if not os.path.isdir(root):
        return
    top = _Visit(str(root), os.path.realpath(root), holds)
    pending, seen = [top], set(skip) - {top.real}
    links: list[_Visit] = []
    while pending or links:
        visit = pending.pop() if pending else links.pop(0)
        if visit.real in seen:
            continue
        seen.add(visit.real)
        listed = entries(visit.folder)
        if visit is not top and ".orphaned_at" in map(_NAME, listed):
            continue  # a cached plugin version that the host has replaced
        found, holds = _read(visit, listed, visit is top)
        yield from found
        for entry in reversed(listed):
            if _is_folder(entry) and not _holds_nothing_live(visit, entry.name):
                inner = holds or _holds(entry)
                if not entry.is_symlink():
                    pending.append(_Visit(entry.path, os.path.join(visit.real, entry.name), inner))
                elif holds != "bundle" and not Path(visit.real).is_relative_to(real := os.path.realpath(entry.path)):
                    links.append(_Visit(entry.path, real, inner))


def state_folders() -> set[str]:
    """Real paths to skip: logs and backups hold copies of skills. A real skill may be called `backup` too."""
    folders = [paths.skills_dir() / name for name in _OBSERVABILITY]
    folders = [folder for folder in folders if not os.path.lexists(folder / SKILL_FILE)]
    return {os.path.realpath(folder) for folder in (*folders, *(paths.config_dir() / name for name in _HOST_STATE))}


def entries(folder: str | Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listed:
            return sorted(listed, key=_NAME)
    except OSError:
        return []


def skill_file(listed: list[os.DirEntry[str]]) -> str:
    """The name of a folder's SKILL.md, even in the wrong case, so that the slip can be reported."""
    return next((entry.name for entry in listed if entry.name.lower() == "skill.md"), "")


def is_broken_link(entry: os.DirEntry[str]) -> bool:
    """A dangling or looping link that may once have led to a skill's folder."""
    return entry.is_symlink() and "." not in entry.name and not os.path.exists(entry.path)


def is_top(folder: str | Path) -> bool:
    """Whether this is the root of a repository, a plugin or a skill."""
    return any(os.path.lexists(os.path.join(folder, mark)) for mark in (".git", ".claude-plugin", SKILL_FILE))


def has_frontmatter(path: str | Path) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            return file.read(16).lstrip(b"\xef\xbb\xbf\xff\xfe\r\n ").replace(b"\0", b"").startswith(b"---")
    except OSError:
        return False


def _read(visit: _Visit, listed: list[os.DirEntry[str]], top: bool) -> tuple[list[Found], str]:
    """What is directly in a folder, and what its subfolders hold."""
    of_files = visit.holds in KINDS.values()
    name = skill_file(listed)
    if name == SKILL_FILE or (name and not visit.holds and (top or _meant_as_skill(Path(visit.folder, name)))):
        is_plugin = ".claude-plugin" in map(_NAME, listed)
        return [Found("skill", os.path.join(visit.folder, name))], "" if is_plugin else "bundle"
    if of_files:
        markdown = [entry for entry in listed if entry.name.endswith(".md") and not _is_folder(entry)]
        kept = [entry for entry in markdown if not _NOTES.fullmatch(entry.name) or has_frontmatter(entry.path)]
        return [Found(visit.holds, entry.path) for entry in kept], visit.holds
    if top or os.path.basename(visit.folder) == "skills":
        lost = [entry.path for entry in listed if is_broken_link(entry)]
        if not visit.holds and os.path.basename(visit.folder) == "skills" and not is_top(visit.folder):
            lost += strays.among(visit.folder, listed)
        return [Found("skill", path) for path in lost], visit.holds
    return [], visit.holds


def _holds_nothing_live(visit: _Visit, name: str) -> bool:
    """Installed packages, test data, removed skills and second checkouts. A skill may itself be called `fixtures`."""
    if name in _SAMPLES or name.endswith("-fixtures"):
        return visit.holds not in KINDS.values() and not os.path.lexists(f"{visit.folder}/{name}/{SKILL_FILE}")
    return name in _SKIPPED or (name == "worktrees" and os.path.basename(visit.folder) == ".claude")


def _holds(entry: os.DirEntry[str]) -> str:
    """A repository or a plugin may itself be called `agents`."""
    return "" if entry.name not in KINDS or is_top(entry.path) else KINDS[entry.name]


def _meant_as_skill(path: Path) -> bool:
    return path.parent.parent.name == "skills" or has_frontmatter(path)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False


def in_a_skill(path: Path) -> bool:
    return any((folder / SKILL_FILE).exists() for folder in Path(os.path.realpath(path)).parents)

"""A plan that was applied."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple


class ChangedFile(NamedTuple):
    path: str  # absolute, with links resolved
    name: str  # as the diff shows it
    before: str  # SHA-256 of the bytes; "" if the change created the file
    after: str
    new_folders: int = 0  # how many of the folders above it the change made


class Change(NamedTuple):
    id: str
    skill: str
    path: str  # the skill's, agent's or command's own .md file
    applied: str
    summary: str = ""
    titles: tuple[str, ...] = ()
    diff: str = ""  # redacted
    version_before: str = ""  # comparable with Run.version
    version_after: str = ""
    commit: str = ""
    undone: str = ""
    context: Mapping[str, str] = MappingProxyType({})
    evidence: tuple[str, ...] = ()
    project: str = ""  # "" for a personal or plugin skill
    origin: str = "local"  # or "team": imported, so it has no backup and cannot be undone here
    release_before: str = ""  # the version that the frontmatter declares
    release_after: str = ""
    score_before: float | None = None  # the review's, out of 10
    score_after: float | None = None
    backup: str = ""  # a folder
    files: tuple[ChangedFile, ...] = ()
    fingerprints: tuple[str, ...] = ()  # of the items, so that they are known when they come again
    plugin: str = ""  # for a change kept in a copy that gets replaced: name@marketplace, or the source's `keeper`
    plugin_folder: str = ""  # the copy that holds it

    @property
    def in_plugin_cache(self) -> bool:
        return "@" in self.plugin

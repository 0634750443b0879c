"""Where to edit a file so that the edit lasts. An update replaces a plugin's cached copy and a marketplace's clone."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from abstract import paths
from abstract.skill import plugins


class Source(NamedTuple):
    editable: Path | None  # the path itself, or its twin in the plugin's source; None if that is not on this machine
    cached: bool  # the path is in a copy that Claude Code replaces
    plugin: str = ""
    marketplace: str = ""
    upstream: str = ""  # the repository that the copy came from, if known

    @property
    def is_cloned_from_here(self) -> bool:
        """Then Claude Code runs its copy, and sees an edit to the source only after a commit and an update."""
        return bool(self.editable and self.upstream)


def locate(path: Path) -> Source:
    """`path` is a file or a folder, and need not exist."""
    path = Path(os.path.abspath(path))
    store = paths.config_dir() / "plugins"
    known, installs = plugins.marketplaces(), plugins.installs()
    for install in installs:
        is_copy = install.cache != install.plugin.root or _below(install.cache, store) is not None
        if is_copy and (rest := _below(path, install.cache)) is not None:
            return _of_copy(install.plugin.entry["name"], install.marketplace, rest, known)
        if _below(path, install.plugin.root) is not None:
            return Source(path, False, install.plugin.entry["name"], install.marketplace)
    if parts := _below(path, store / "cache"):  # a version that has since been replaced
        marketplace, plugin, _, *inner = (*parts, "", "")
        return _of_copy(plugin, marketplace, tuple(inner), known)
    if parts := _below(path, store / "marketplaces"):
        clone = known.get(parts[0])
        if not clone or not clone.local:
            return Source(None, True, "", parts[0], clone.url if clone else "")
    return Source(path, False)


def _of_copy(plugin: str, name: str, rest: tuple[str, ...], known: dict[str, plugins.Marketplace]) -> Source:
    marketplace = known.get(name)
    if not marketplace:
        return Source(None, True, plugin, name)
    entry = plugins.entries(marketplace.folder).get(plugin, {})
    origin = entry.get("source")
    if isinstance(origin, dict):
        upstream = plugins.url_of(origin)
        tree = None if origin.get("ref") or origin.get("sha") else _work_tree(upstream)  # a pin ignores new commits
        folder = plugins.inside(tree, str(origin.get("path") or ".")) if tree else None
    else:
        upstream = marketplace.url
        tree = marketplace.folder if marketplace.local else _work_tree(upstream)
        folder = plugins.folder_of(entry, tree) if tree else None
    editable = folder.joinpath(*rest) if folder and os.path.isdir(folder) else None
    return Source(editable, True, plugin, name, upstream)


def _work_tree(url: str) -> Path | None:
    """The folder that a git URL names, if it is on this machine and not a bare repository."""
    local = re.fullmatch(r"file://(?:localhost)?(/.*)", url)
    folder = Path(os.path.normpath(unquote(local[1]) if local else url))
    folder = folder.parent if folder.name == ".git" else folder
    return folder if folder.is_absolute() and os.path.exists(folder / ".git") else None


def _below(path: Path, folder: Path) -> tuple[str, ...] | None:
    real, base = Path(os.path.realpath(path)), os.path.realpath(folder)
    return real.relative_to(base).parts if real.is_relative_to(base) else None

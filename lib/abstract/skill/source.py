"""Where to edit a file so that the edit lasts. An update replaces a plugin's cached copy and a marketplace's clone."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from abstract import paths
from abstract.skill import plugins


class Source(NamedTuple):
    editable: Path | None  # the path itself, or its twin in the plugin's source; None if that is not on this machine
    cached: bool  # the path is in a copy that Claude Code replaces
    plugin: str = ""
    marketplace: str = ""
    upstream: str = ""  # the repository that the copy came from, if known


def locate(path: Path) -> Source:
    """`path` is a file or a folder, and need not exist."""
    path = Path(os.path.abspath(path))
    store = paths.config_dir() / "plugins"
    known, installs = plugins.marketplaces(), plugins.installs()
    for install in installs:
        is_copy = install.cache != install.plugin.root or _below(install.cache, store) is not None
        if is_copy and (rest := _below(path, install.cache)) is not None:
            return _of_copy(install.plugin.entry["name"], install.marketplace, rest, known)
        if (_below(path, install.plugin.root)) is not None:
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
        return Source(None, True, plugin, name, plugins.url_of(origin))
    folder = plugins.folder_of(entry, marketplace.folder) if marketplace.local else None
    editable = folder.joinpath(*rest) if folder and os.path.isdir(folder) else None
    return Source(editable, True, plugin, name, marketplace.url)


def _below(path: Path, folder: Path) -> tuple[str, ...] | None:
    real, base = Path(os.path.realpath(path)), os.path.realpath(folder)
    return real.relative_to(base).parts if real.is_relative_to(base) else None

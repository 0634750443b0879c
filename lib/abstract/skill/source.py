"""Where to edit a file so that the edit lasts.

An update replaces a plugin's cached copy and a marketplace's clone. So does a generator, an installer or a sync.
"""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from abstract import folders, paths
from abstract.skill import generated, lock_files, plugins

GENERATOR, INSTALLER, SYNC = "generator", "installer", "sync"


class Source(NamedTuple):
    editable: Path | None  # the path itself, or its twin in the source; None if that is not on this machine
    cached: bool  # the path is in a copy that gets replaced
    plugin: str = ""
    marketplace: str = ""
    upstream: str = ""  # where the copy came from, if known
    keeper: str = ""  # what replaces it, if not a plugin update: GENERATOR, INSTALLER or SYNC

    @property
    def is_cloned_from_here(self) -> bool:
        """Then Claude Code runs its copy, and sees an edit to the source only after a commit and an update."""
        return bool(self.editable and self.upstream and not self.keeper)

    @property
    def fate(self) -> str:
        """Completes "It ...", for a copy."""
        origin = f" from {self.upstream}" if self.upstream else ""
        return {
            GENERATOR: f"is generated{origin}, and generating it again discards edits",
            INSTALLER: f"was installed{origin}, and the installer's next update discards edits",
            SYNC: "is synced from your claude.ai account, and the next sync discards edits",
        }.get(self.keeper, "is in the plugin cache, where an update discards edits")


def locate(path: Path) -> Source:
    """`path` is a file or a folder, and need not exist."""
    path = Path(os.path.abspath(path))
    found = _among_plugins(path)
    if not found.cached:
        found = _synced(path) or _from_codex(path) or _installed(path) or found
    if found.editable and (made := generated.origin(found.editable)):
        if found.cached:  # the copy's source is generated in its turn
            return found._replace(editable=made.template)
        return found._replace(editable=made.template, cached=True, upstream=made.name, keeper=GENERATOR)
    return found


def _synced(path: Path) -> Source | None:
    for folder in (paths.skills_dir() / "synced", paths.plugins_dir() / "synced"):
        if _below(path, folder) and not os.path.exists(folder / "SKILL.md"):  # or it is a skill called "synced"
            return Source(None, True, keeper=SYNC)
    return None


def _from_codex(path: Path) -> Source | None:
    if parts := _below(path, paths.codex_dir() / "plugins" / "cache"):
        return Source(None, True, upstream=f"Codex's marketplace {parts[0]}", keeper=INSTALLER)
    bundled = _below(path, paths.codex_dir() / "skills" / ".system")
    return Source(None, True, upstream="Codex itself", keeper=INSTALLER) if bundled else None


def _installed(path: Path) -> Source | None:
    entry = lock_files.entry_for(path)
    return Source(entry.twin, True, upstream=entry.source, keeper=INSTALLER) if entry else None


def _among_plugins(path: Path) -> Source:
    store = paths.plugins_dir()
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
    return folder if folder.is_absolute() and folders.is_work_tree(folder) else None


def _below(path: Path, folder: Path) -> tuple[str, ...] | None:
    real, base = Path(os.path.realpath(path)), os.path.realpath(folder)
    return real.relative_to(base).parts if real.is_relative_to(base) else None

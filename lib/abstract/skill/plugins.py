"""Claude Code's records of plugins and marketplaces. A damaged record reads as an empty one."""

from __future__ import annotations

import glob
import os
from pathlib import Path
from typing import Any, NamedTuple

from abstract import files, paths
from abstract.errors import UnreadableFile
from abstract.hosts.claude import launch

MANIFESTS = ".claude-plugin"


class Plugin(NamedTuple):
    name: str
    root: Path  # the folder that the host runs it from
    entry: dict[str, Any]  # its marketplace's entry, which may name components too


class Install(NamedTuple):
    plugin: Plugin
    marketplace: str
    cache: Path
    project: Path | None  # set if it was installed for one project only


class Marketplace(NamedTuple):
    folder: Path
    local: bool  # the user's own folder, rather than a clone that an update replaces
    url: str


def installs() -> list[Install]:
    known = marketplaces()
    offers = {name: entries(marketplace.folder) for name, marketplace in known.items()}
    found = []
    for key, records in _table(read_object(paths.plugins_dir() / "installed_plugins.json"), "plugins").items():
        name, _, marketplace = key.partition("@")
        entry = offers.get(marketplace, {}).get(name, {})
        source = folder_of(entry, known[marketplace].folder) if entry and known[marketplace].local else None
        for record in records if isinstance(records, list) else [records]:
            if cache := _path(record, "installPath"):
                plugin = at(source if source and os.path.isdir(source) else cache, {**entry, "name": name})
                found.append(Install(plugin, marketplace, cache, _path(record, "projectPath")))
    return found


def enabled(project: Path) -> list[Plugin]:
    """The plugins that a session in `project` loads."""
    switches = host_setting("enabledPlugins", project)
    same = os.path.realpath(paths.main_project(project))
    chosen = {}
    for install in sorted(installs(), key=lambda install: install.project is not None):
        key = f"{install.plugin.entry['name']}@{install.marketplace}"
        here = install.project is None or os.path.realpath(paths.main_project(install.project)) == same
        if switches.get(key, here) and (here or key not in chosen):
            chosen[key] = install.plugin
    for origin, root in _not_installed(project):
        plugin = at(root, {"name": root.name})
        if not switches.get(key := f"{plugin.name}@{origin}", True):
            continue
        if origin == "inline":  # which stands in for an installed plugin of its name
            chosen = {each: other for each, other in chosen.items() if other.name != plugin.name}
        if all(other.name != plugin.name for other in chosen.values()):
            chosen[key] = plugin
    return list(chosen.values())


def _not_installed(project: Path) -> list[tuple[str, Path]]:
    """Plugins that load with no install step, each with the word that stands for its marketplace."""
    variable = "CLAUDE_CODE_PLUGIN_DIRS"
    listed = str(os.environ.get(variable) or host_setting("env", project).get(variable) or "").split(os.pathsep)
    given = [*launch.plugin_folders(), *(Path(os.path.expanduser(each)) for each in listed if each)]
    found = [("inline", root) for root in given if os.path.isdir(root)]
    for origin, folder, pattern in (
        ("skills-dir", paths.skills_dir(), "*"),
        ("skills-dir", project / ".claude/skills", "*"),
        ("synced", paths.plugins_dir() / "synced", "*"),
        ("synced", paths.plugins_dir() / "synced", "*/*"),
    ):
        manifests = sorted(glob.glob(os.path.join(glob.escape(str(folder)), pattern, MANIFESTS, "plugin.json")))
        found += [(origin, Path(manifest).parent.parent) for manifest in manifests]
    return found


def host_setting(key: str, project: Path) -> dict[str, Any]:
    """One of Claude Code's own settings that is a table, with the more particular layers over the user's."""
    return {name: value for layer in host_settings(project) for name, value in _table(layer, key).items()}


def host_settings(project: Path) -> list[dict[str, Any]]:
    """The user's, the project's, the local and the managed ones. The later win."""
    shared, local = (project / ".claude" / f"settings{part}.json" for part in ("", ".local"))
    layers = (paths.config_dir() / "settings.json", shared, local, paths.managed_dir() / "managed-settings.json")
    return [read_object(layer) for layer in layers]


def marketplaces() -> dict[str, Marketplace]:
    found = {}
    for name, record in read_object(paths.plugins_dir() / "known_marketplaces.json").items():
        source = _table(record, "source")
        if folder := _path(record, "installLocation") or _path(source, "path"):
            folder = folder.parent.parent if folder.name == "marketplace.json" else folder
            found[name] = Marketplace(folder, source.get("source") in ("directory", "file"), url_of(source))
    return found


def declared_in(folder: Path) -> list[Plugin]:
    """The plugin that `folder` is, and those within it that it offers as a marketplace."""
    offered = [(folder_of(entry, folder), entry) for entry in entries(folder).values()]
    found = [at(root, entry) for root, entry in offered if root]
    if os.path.exists(folder / MANIFESTS / "plugin.json") and all(plugin.root != folder for plugin in found):
        found.insert(0, at(folder, {}))
    return found


def at(root: Path, entry: dict[str, Any]) -> Plugin:
    name = manifest(root).get("name") or entry.get("name") or root.name
    return Plugin(str(name), root, entry)


def manifest(root: Path) -> dict[str, Any]:
    return read_object(root / MANIFESTS / "plugin.json")


def entries(marketplace: Path) -> dict[str, dict[str, Any]]:
    """By name. A bare `source` lies under the marketplace's `pluginRoot`, and is given here with it."""
    offer = read_object(marketplace / MANIFESTS / "marketplace.json")
    found = {str(entry.get("name")): entry for entry in as_list(offer.get("plugins")) if isinstance(entry, dict)}
    if isinstance(base := _table(offer, "metadata").get("pluginRoot"), str):
        for entry in found.values():
            if isinstance(source := entry.get("source"), str) and not source.startswith("."):
                entry["source"] = f"{base.rstrip('/')}/{source}"
    return found


def folder_of(entry: dict[str, Any], marketplace: Path) -> Path | None:
    """Where an entry's plugin is, if it lives in the marketplace's own tree."""
    source = entry.get("source")
    return inside(marketplace, source) if isinstance(source, str) else None


def inside(root: Path, relative: str) -> Path | None:
    """A manifest's path, unless it leaves `root`, which the host does not allow."""
    path = Path(os.path.normpath(root / relative))
    return path if "\0" not in relative and path.is_relative_to(root) else None


def url_of(source: dict[str, Any]) -> str:
    return f"https://github.com/{source['repo']}" if source.get("repo") else str(source.get("url") or "")


def read_object(path: Path) -> dict[str, Any]:
    try:
        value = files.read_json(path)
    except UnreadableFile:
        return {}
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _table(record: object, key: str) -> dict[str, Any]:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, dict) else {}


def _path(record: object, key: str) -> Path | None:
    value = record.get(key) if isinstance(record, dict) else None
    return Path(os.path.abspath(value)) if value and isinstance(value, str) and "\0" not in value else None

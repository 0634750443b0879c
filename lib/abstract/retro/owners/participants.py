"""Find the file of each skill, command, agent, hook and script that took part, wherever it is installed."""

from __future__ import annotations

import functools
import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from abstract import paths, skill_names
from abstract.retro.authorship.job_authors import Author
from abstract.retro.owners.staged_work import Helper
from abstract.skill import discovery, layout, own_plugin, plugins

_FORMER_NAMES = ("corpflow", "igrsoft")  # ledgers written under these names belong to the worktask's own plugin
_HELPER_FOLDERS = ("hooks", "scripts", "skills/*/scripts", "hooks/lib")


class Participant(NamedTuple):
    """`target` is its path within its own plugin or the project. `file` is empty if it could not be found."""

    target: str
    name: str
    kind: str  # skill, command, agent, hook or script
    file: str


class Finder:
    def __init__(self, project: Path) -> None:
        self.project = project
        self.found: dict[str, Participant] = {}
        self.declared: set[str] = set()  # the targets that a ledger, report or trailer names
        self._involved: dict[Path, str] = {}  # the plugins that took part, by root
        self._loaded: dict[str, Path] = {}
        self._by_author: dict[tuple[str, str, str], Participant | None] = {}

    @functools.cached_property
    def _named_root(self) -> list[plugins.Plugin]:
        """The plugin in CLAUDE_PLUGIN_ROOT. The host puts ours there, which says nothing of the worktask's."""
        root = os.environ.get("CLAUDE_PLUGIN_ROOT", "")
        named = [plugins.at(Path(os.path.realpath(root)), {})] if os.path.isdir(root) else []
        return [plugin for plugin in named if plugin.name != own_plugin.NAME]

    @functools.cached_property
    def _local(self) -> list[plugins.Plugin]:
        nested = [plugins.at(folder, {}) for folder in sorted(self.project.glob("plugins/*/")) if folder.is_dir()]
        return [*self._named_root, *plugins.declared_in(self.project), *nested]

    @functools.cached_property
    def _installed(self) -> list[plugins.Plugin]:
        return [*plugins.enabled(self.project), *(install.plugin for install in plugins.installs())]

    @functools.cached_property
    def _loose(self) -> list[discovery.Component]:
        return discovery.installed(self.project)

    def add_runs(self, authors: Iterable[Author]) -> None:
        """A plugin loaded with --plugin-dir is on no list, and only its skills tell where it is."""
        for author in sorted(authors, key=lambda author: not author.base_dir):
            plugin, colon, _ = author.name.partition(":")
            folders = [Path(author.base_dir), *Path(author.base_dir).parents][:4] if colon and author.base_dir else []
            root = next((folder for folder in folders if os.path.isdir(folder / plugins.MANIFESTS)), None)
            if root and plugin not in self._loaded:
                self._loaded[plugin] = root
            self.of_author(author)

    def of_author(self, author: Author) -> Participant | None:
        """None for a built-in, which has no file to improve."""
        if not author.name:
            return None
        if author[:3] not in self._by_author:
            matches = self._in_plugin(author.name, author.kind) or self._outside_plugins(author.name, author.kind)
            recorded = Path(author.base_dir, "SKILL.md")
            if author.base_dir and os.path.isfile(recorded) and (not matches or ":" not in author.name):
                matches = [self._outside(recorded, author.name, "skill")]
            if not matches and ":" in author.name:
                matches = [Participant(author.name, author.name, author.kind or "skill", "")]
            self._by_author[author[:3]] = self._add(matches[0]) if matches else None
        return self._by_author[author[:3]]

    def of_target(self, target: str) -> Participant:
        """Whatever a path rule names, also if it took no part."""
        if target in self.found:
            return self.found[target]
        roots = [self.project, self.project / ".claude", *self._involved, *(each.root for each in self._local)]
        file = next((root / target for root in roots if os.path.isfile(root / target)), None)
        if file and file.suffix == ".md":
            component = discovery.at(file)
            return Participant(target, component.name, component.kind, str(file))
        kind = "agent" if target.endswith(".md") else "hook" if "hooks/" in target else "script"
        return Participant(target, Path(target).stem, kind, str(file or ""))

    def add_refs(self, refs: Iterable[str]) -> list[Participant]:
        """A ref that names no plugin is looked for among the project's own and the user's."""
        matches = (self._in_plugin(ref, "") or self._outside_plugins(ref, "") for ref in dict.fromkeys(refs))
        added = [self._add(match) for each in matches for match in each]
        self.declared.update(each.target for each in added)
        return added

    def in_project(self) -> list[Participant]:
        """The project's own skills, commands and agents, whether or not they took part."""
        return [self._outside(each.path, each.name, each.kind) for each in self._loose if each.scope == "project"]

    def add_helpers(self, helpers: Iterable[Helper]) -> None:
        homes = [*self._involved.items(), *((plugin.root, plugin.name) for plugin in self._local)]
        homes += [(self.project, ""), (self.project / ".claude", "")]
        homes += [(plugin.root, plugin.name) for plugin in self._installed if plugin.name != own_plugin.NAME]
        for helper in helpers:
            named = self._plugin(helper.plugin) if helper.plugin else None
            for root, plugin in [(named.root, named.name)] if named else homes:
                if file := _helper_file(root, helper):
                    kind = "hook" if file.relative_to(root).parts[0] == "hooks" else "script"
                    self._add(self._inside(root, plugin, file, f"{plugin}:{file.name}".lstrip(":"), kind))
                    break

    def _plugin(self, name: str) -> plugins.Plugin | None:
        loaded = [plugins.Plugin(name, self._loaded[name], {})] if name in self._loaded else []
        found = next((plugin for plugin in (*self._local, *self._installed, *loaded) if plugin.name == name), None)
        if not found and name in _FORMER_NAMES:
            own = [*self._named_root, *(plugin for plugin in self._local if plugin.root == self.project)]
            return next(iter(own), plugins.Plugin(name, self.project, {}))
        return found

    def _in_plugin(self, ref: str, kind: str) -> list[Participant]:
        prefix, _, name = ref.partition(":")
        plugin = self._plugin(prefix) if name else None
        if not plugin:
            return []
        slots = [slot for slot in layout.of_plugin(plugin) if kind in ("", slot.kind) and os.path.isfile(slot.path)]
        named = [slot for slot in slots if slot.name == name]
        named = named or [slot for slot in slots if layout.declared_name(Path(slot.path)) == skill_names.bare(name)]
        if named:
            self._involved[plugin.root] = plugin.name
        canonical = f"{plugin.name}:{name}"
        return [self._inside(plugin.root, plugin.name, Path(slot.path), canonical, slot.kind) for slot in named]

    def _outside_plugins(self, name: str, kind: str) -> list[Participant]:
        match = discovery.find(name, [each for each in self._loose if not each.plugin and kind in ("", each.kind)])
        return [self._outside(match.path, match.name, match.kind)] if match else []

    def _inside(self, root: Path, plugin: str, file: Path, name: str, kind: str) -> Participant:
        if file.is_relative_to(self.project) and root not in [each.root for each in self._named_root]:
            return self._outside(file, name, kind)
        target = file.relative_to(root).as_posix()
        taken = target in self.found and self.found[target].file != str(file)
        return Participant(f"plugins/{plugin}/{target}" if taken else target, name, kind, str(file))

    def _outside(self, file: Path, name: str, kind: str) -> Participant:
        for path in (file, Path(os.path.realpath(file))):
            if path.is_relative_to(self.project):
                return Participant(path.relative_to(self.project).as_posix(), name, kind, str(file))
        personal = file.is_relative_to(paths.config_dir())
        target = f"~/.claude/{file.relative_to(paths.config_dir()).as_posix()}" if personal else str(file)
        return Participant(target, name, kind, str(file))

    def _add(self, participant: Participant) -> Participant:
        return self.found.setdefault(participant.target, participant)


def _helper_file(root: Path, helper: Helper) -> Path | None:
    names = [helper.name] if re.search(r"\.(?:sh|py)$", helper.name) else [f"{helper.name}.sh", f"{helper.name}.py"]
    folders = _HELPER_FOLDERS[:1] if helper.is_hook else _HELPER_FOLDERS
    patterns = [f"{folder}/{glob.escape(name)}" for name in names for folder in folders if name.isprintable()]
    return next((file for pattern in patterns for file in sorted(root.glob(pattern)) if file.is_file()), None)

"""Find skills, commands and agents, and name them as Claude Code does. Needs no PyYAML."""

from __future__ import annotations

import filecmp
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from abstract import files, paths
from abstract.errors import AbstractError, UnreadableFile
from abstract.skill import codex_homes, homes, layout, plugins, strays, walk
from abstract.skill.layout import Slot
from abstract.text import markdown

_PRECEDENCE = ("managed", "personal", "project", "plugin", "path")


class Component(NamedTuple):
    name: str  # canonical, without a slash
    kind: str  # skill, command or agent
    path: Path  # the Markdown file, absolute; for a link to a skill's folder that leads nowhere, that link
    root: Path  # the skill's folder; for an agent or a command, its file's folder
    scope: str  # managed, personal, project, plugin, or path if it is in no place that the host knows
    plugin: str = ""
    misplaced: str = ""  # why the host passes it over: file-name (not exactly SKILL.md), too-deep, or a stray's kind
    nested: str = ""  # the project's subfolder in which a file must be read before it loads
    codex_only: bool = False  # its scope is then path, since Claude Code does not load it


def installed(project: Path | None = None) -> list[Component]:
    """What a session in `project` has, and what was put there for it and fails to load."""
    project = _absolute(project or paths.project_dir())
    found: list[Component] = []
    for home in homes.of(project):
        taken = {each.name for each in found if each.kind != "agent"} if home.nested else set()
        for component in _in_folder(home.folder, home.scope):
            if component.kind in home.kinds:
                name = f"{home.nested}:{component.name}" if component.name in taken else component.name
                found.append(component._replace(name=name, nested=home.nested))
    plain = {each.path for each in found}
    for plugin in plugins.enabled(project):
        slots = [slot for slot in layout.of_plugin(plugin) if Path(slot.path) not in plain]
        found += [_component(slot, "plugin", plugin.name) for slot in slots]
    return found + _only_in_codex(project, found)


def under(given: Iterable[Path | str]) -> list[Component]:
    """Everything at or below the paths, once each, in order of path."""
    places, skip = _Places(), walk.state_folders()
    found = {}
    for target in map(_existing, given):
        if not os.path.isdir(target):
            found[str(target)] = places.identify(_kind(target), str(target))
            continue
        holds = _holds(target)
        places.read(str(target))
        for kind, path in walk.find(target, holds, skip):
            component = places.identify(kind, path)
            # Any project may have a `commands` folder, of documentation for instance.
            if kind == "skill" or component.scope != "path" or holds or _is_meant_to_load(path, target):
                found[path] = component
        for path in places.claims.keys() - found.keys():  # a manifest may put commands and agents anywhere
            slot, scope, plugin = places.claims[path]
            if slot.kind != "skill" and path.startswith(os.path.join(target, "")) and os.path.lexists(path):
                found[path] = _component(slot, scope, plugin)
    return [found[path] for path in sorted(found)]


def at(path: Path | str) -> Component:
    """The one skill (its folder or its file), command or agent at `path`."""
    path = _existing(path)
    if os.path.isdir(path):
        name = walk.skill_file(walk.entries(path))
        if not name:
            raise AbstractError(f"{path} has no SKILL.md", "Give a skill's folder, or an agent's or command's file.")
        path /= name
    return _Places().identify(_kind(path), str(path))


def find(name: str, components: Iterable[Component]) -> Component | None:
    """The component that the host gives this name to. A bare name also finds a plugin's, if only one has it."""
    name = name.removeprefix("/")
    candidates = list(components)
    matches = [component for component in candidates if component.name == name]
    if not matches:
        matches = [c for c in candidates if c.name == f"{c.plugin or layout.SYNCED}:{name}"]
    return min(matches, key=_rank) if len({component.name for component in matches}) == 1 else None


def precedence(scope: str, kind: str) -> tuple[int, bool]:
    """The lowest gets a shared name. In a plugin a command wins over a skill; elsewhere the skill does."""
    return _PRECEDENCE.index(scope), kind == ("skill" if scope == "plugin" else "command")


def _rank(component: Component) -> tuple[bool, bool, int, bool]:
    return bool(component.misplaced), component.kind == "agent", *precedence(component.scope, component.kind)


class _Places:
    """The folders that the host loads from. Each is read once, however many components lie below it."""

    def __init__(self) -> None:
        self.config, self.managed = str(paths.config_dir()), str(paths.managed_dir())
        self.cached = {str(i.cache): i.plugin._replace(root=i.cache) for i in plugins.installs()}
        self.folders: set[str] = set()
        self.claims: dict[str, tuple[Slot, str, str]] = {}  # by path: the slot, its scope and its plugin
        self.skill_folders: dict[str, tuple[str, str]] = {}

    def identify(self, kind: str, path: str) -> Component:
        folder, file = os.path.split(path)
        self.read(folder)
        if path in self.claims:
            return _component(*self.claims[path])
        slot = Slot(kind, path, os.path.basename(folder) if file.lower() == "skill.md" else os.path.splitext(file)[0])
        skills = os.path.dirname(os.path.dirname(folder)) if self.skill_folders else ""
        if kind == "skill" and skills in self.skill_folders and _too_deep(path, skills):
            return _component(slot, *self.skill_folders[skills])._replace(misplaced="too-deep")
        return _component(slot, "path", "")

    def read(self, folder: str) -> None:
        """Note what this folder and those above it claim."""
        if folder in self.folders:
            return
        self.folders.add(folder)
        above, name = os.path.split(folder)
        self.read(above)
        if folder == self.config or name == ".claude":
            scope = "personal" if folder == self.config else "managed" if above == self.managed else "project"
            self._claim(folder, layout.of_folder(Path(folder)), scope, "")
        elif folder in self.cached or os.access(f"{folder}/{plugins.MANIFESTS}/", os.F_OK):  # quicker than isdir
            for plugin in [self.cached[folder]] if folder in self.cached else plugins.declared_in(Path(folder)):
                self.folders.add(str(plugin.root))
                self._claim(str(plugin.root), layout.of_plugin(plugin), "plugin", plugin.name)

    def _claim(self, folder: str, slots: list[Slot], scope: str, plugin: str) -> None:
        self.skill_folders.setdefault(os.path.join(folder, "skills"), (scope, plugin))
        for slot in slots:
            self.claims.setdefault(slot.path, (slot, scope, plugin))


def _is_meant_to_load(path: str, top: Path) -> bool:
    """The pages of a documentation site have frontmatter too, with a `title` where a translation has a `name`."""
    if not walk.has_frontmatter(path):
        return False
    if "docs" not in Path(path).relative_to(top).parts:
        return True
    try:
        header = "\n" + (markdown.split_frontmatter(files.read_text(Path(path)))[0] or "")
    except UnreadableFile:
        return True
    return "\nname:" in header or "\ntitle:" not in header


def _only_in_codex(project: Path, known: list[Component]) -> list[Component]:
    """A link to a known skill, or an identical copy of it, is that skill."""
    found: list[Component] = []
    for path in codex_homes.skill_files(project):
        component = _component(Slot("skill", path, Path(path).parent.name), "path", "")
        namesakes = (each.path for each in (*known, *found) if each.name == component.name)
        readable = (other for other in namesakes if os.access(other, os.R_OK) and os.access(path, os.R_OK))
        if not any(filecmp.cmp(other, path, shallow=False) for other in readable):
            found.append(component._replace(codex_only=True))
    return found


def _in_folder(folder: Path, scope: str) -> list[Component]:
    found = [_component(slot, scope, "") for slot in layout.of_folder(folder)]
    linked = {os.path.realpath(component.path) for component in found}
    for kind, path in walk.find(folder / "skills", skip=walk.state_folders()):
        if kind == "skill" and _too_deep(path, str(folder / "skills")) and os.path.realpath(path) not in linked:
            found.append(_component(Slot(kind, path, Path(path).parent.name), scope, "")._replace(misplaced="too-deep"))
    return found


def _too_deep(path: str, skills: str) -> bool:
    """`skills/a/b/SKILL.md`, where `a` is a mere category and not a skill or a plugin that bundles `b`."""
    category = os.path.dirname(os.path.dirname(path))
    parent, name = os.path.split(category)
    bundles = any(os.path.lexists(os.path.join(category, mark)) for mark in (walk.SKILL_FILE, plugins.MANIFESTS))
    return parent == skills and name[0] != "." and not bundles


def _component(slot: Slot, scope: str, plugin: str) -> Component:
    kind, path, name = slot.kind, Path(slot.path), slot.name
    if kind == "agent":
        *folders, stem = name.split(":")
        name = ":".join([*(folders if plugin else []), layout.declared_name(path) or stem])
    elif kind == "skill" and plugin:
        name = re.sub(r"[^A-Za-z0-9_:-]", "-", name)
    file = path.name
    in_folder = file.lower() == "skill.md"
    root = path if kind == "skill" and not in_folder and not os.path.exists(path) else path.parent
    misplaced = "file-name" if kind == "skill" and in_folder and file != walk.SKILL_FILE else ""
    if kind == "skill" and not in_folder and (misplaced := strays.kind_of(slot.path)):
        name = strays.name_of(slot.path)
    return Component(f"{plugin}:{name}" if plugin else name, kind, path, root, scope, plugin, misplaced)


def _kind(path: Path) -> str:
    """A lone file's kind: by its name, then its folder, then its keys."""
    if path.name.lower() == "skill.md" or (not path.suffix and not os.path.exists(path)):
        return "skill"
    if kind := _holds(path.parent):
        return kind
    header = layout.header_of(path)
    if re.search(r"^(?:tools|disallowedTools|maxTurns|color|permissionMode):", header, re.MULTILINE):
        return "agent"
    return "command" if re.search(r"^argument-hint:", header, re.MULTILINE) else "skill"


def _holds(folder: Path) -> str:
    """The kind of file in a folder at or just below `agents` or `commands`, unless that is a repository's name."""
    for candidate in (folder, *folder.parents)[:3]:
        if walk.is_top(candidate) or candidate.name == "skills":
            break
        if candidate.name in walk.KINDS:
            return walk.KINDS[candidate.name]
    return ""


def _existing(given: Path | str) -> Path:
    path = _absolute(given)
    if not os.path.lexists(path):
        raise AbstractError(f"{given} does not exist", "Check the path.")
    return path


def _absolute(path: Path | str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))

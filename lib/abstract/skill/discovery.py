"""Find skills, commands and agents, and name them as Claude Code does. Needs no PyYAML."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from abstract import files, paths
from abstract.errors import AbstractError, UnreadableFile
from abstract.skill import frontmatter, layout, plugins, walk
from abstract.skill.layout import Slot

_NAME = re.compile(r"""^name:[ \t]+["']?([^\s"'#](?:[^\n"'#]*[^\s"'#])?)""", re.MULTILINE)
_PRECEDENCE = ("personal", "project", "plugin", "path")


class Component(NamedTuple):
    name: str  # canonical, without a slash
    kind: str  # skill, command or agent
    path: Path  # the Markdown file, absolute; for a link to a skill's folder that leads nowhere, that link
    root: Path  # the skill's folder; for an agent or a command, its file's folder
    scope: str  # personal, project, plugin, or path if it is in no place that the host knows
    plugin: str = ""
    misplaced: str = ""  # why the host passes it over: file-name (not exactly SKILL.md) or too-deep


class _Place(NamedTuple):
    """A folder that the host loads from."""

    scope: str
    plugin: str
    slots: dict[Path, Slot]


def installed(project: Path | None = None) -> list[Component]:
    """What a session in `project` has, and what was put there for it and fails to load."""
    project = _absolute(project or paths.project_dir())
    found = _in_folder(paths.config_dir(), "personal")
    if os.path.realpath(project / ".claude") != os.path.realpath(paths.config_dir()):
        found += _in_folder(project / ".claude", "project")
    for plugin in plugins.enabled(project):
        found += [_component(slot, "plugin", plugin.name) for slot in layout.of_plugin(plugin)]
    return found


def under(given: Iterable[Path | str]) -> list[Component]:
    """Everything at or below the paths, once each, in order of path."""
    places = _Places()
    targets = [_existing(path) for path in given]
    found = {path: places.identify(_kind(path), path) for path in targets if not os.path.isdir(path)}
    folders = [path for path in targets if path not in found]
    for folder in folders:
        holds = _holds(folder)
        for kind, path in walk.find([folder], holds):
            component = places.identify(kind, path)
            # Any project may have a `commands` folder, of documentation for instance.
            if kind == "skill" or component.scope != "path" or holds or walk.has_frontmatter(path):
                found[path] = component
        places.around(folder / walk.SKILL_FILE)
    for place in places.known():  # a manifest may put commands and agents anywhere
        for path in place.slots.keys() - found.keys():
            if place.slots[path].kind != "skill" and any(map(path.is_relative_to, folders)):
                found[path] = places.identify(place.slots[path].kind, path)
    return [found[path] for path in sorted(found, key=str)]


def at(path: Path | str) -> Component:
    """The one skill (its folder or its file), command or agent at `path`."""
    path = _existing(path)
    if os.path.isdir(path):
        name = walk.skill_file(walk.entries(path))
        if not name:
            raise AbstractError(f"{path} has no SKILL.md", "Give a skill's folder, or an agent's or command's file.")
        path /= name
    return _Places().identify(_kind(path), path)


def find(name: str, components: Iterable[Component]) -> Component | None:
    """The component that the host gives this name to. A bare name also finds a plugin's, if only one has it."""
    name = name.removeprefix("/")
    candidates = list(components)
    matches = [component for component in candidates if component.name == name]
    if not matches:
        matches = [c for c in candidates if c.plugin and c.name == f"{c.plugin}:{name}"]
    return min(matches, key=_rank) if len({component.name for component in matches}) == 1 else None


def _rank(component: Component) -> tuple[bool, bool, int, bool]:
    """In a plugin a command wins over a skill of its name; elsewhere the skill does."""
    loses = component.kind == ("skill" if component.plugin else "command")
    return bool(component.misplaced), component.kind == "agent", _PRECEDENCE.index(component.scope), loses


class _Places:
    """Looks up each folder's manifests once, however many components lie below it."""

    def __init__(self) -> None:
        self.config = paths.config_dir()
        self.installed: dict[Path, list[plugins.Plugin]] = {}
        for install in plugins.installs():
            self.installed.setdefault(install.cache, []).append(install.plugin._replace(root=install.cache))
        self.own: dict[str, list[tuple[Path, _Place]]] = {}
        self.enclosing: dict[str, list[tuple[Path, _Place]]] = {}

    def identify(self, kind: str, path: Path) -> Component:
        around = self.around(path)
        for _, place in around:
            if path in place.slots:
                return _component(place.slots[path], place.scope, place.plugin)
        slot = Slot(kind, path, path.parent.name if path.name.lower() == "skill.md" else path.stem)
        for folder, place in around:
            if kind == "skill" and _too_deep(path, folder / "skills"):
                return _component(slot, place.scope, place.plugin)._replace(misplaced="too-deep")
        return _component(slot, "path", "")

    def around(self, path: Path) -> list[tuple[Path, _Place]]:
        return self._enclosing(os.path.dirname(path))

    def known(self) -> list[_Place]:
        return [place for places in self.own.values() for _, place in places]

    def _enclosing(self, folder: str) -> list[tuple[Path, _Place]]:
        if folder not in self.enclosing:
            parent = os.path.dirname(folder)
            outer = self._enclosing(parent) if parent != folder else []
            self.own[folder] = self._at(folder)
            self.enclosing[folder] = self.own[folder] + outer if self.own[folder] else outer
        return self.enclosing[folder]

    def _at(self, name: str) -> list[tuple[Path, _Place]]:
        folder = Path(name)
        if folder == self.config or folder.name == ".claude":
            scope = "personal" if folder == self.config else "project"
            return [(folder, _Place(scope, "", {slot.path: slot for slot in layout.of_folder(folder)}))]
        here = self.installed.get(folder, [])
        if not here and os.path.isdir(os.path.join(name, plugins.MANIFESTS)):
            here = plugins.declared_in(folder)
        return [(p.root, _Place("plugin", p.name, {slot.path: slot for slot in layout.of_plugin(p)})) for p in here]


def _in_folder(folder: Path, scope: str) -> list[Component]:
    found = [_component(slot, scope, "") for slot in layout.of_folder(folder)]
    linked = {os.path.realpath(component.path) for component in found}
    for kind, path in walk.find([folder / "skills"]):
        if kind == "skill" and _too_deep(path, folder / "skills") and os.path.realpath(path) not in linked:
            found.append(_component(Slot(kind, path, path.parent.name), scope, "")._replace(misplaced="too-deep"))
    return found


def _too_deep(path: Path, skills: Path) -> bool:
    """`skills/a/b/SKILL.md`, where `a` is a mere category and not a skill that bundles `b`."""
    category = path.parent.parent
    return category.parent == skills and category.name[0] != "." and not os.path.lexists(category / walk.SKILL_FILE)


def _component(slot: Slot, scope: str, plugin: str) -> Component:
    kind, path, name = slot
    if kind == "agent":
        *folders, stem = name.split(":")
        name = ":".join([*(folders if plugin else []), _declared_name(path) or stem])
    in_folder = path.name.lower() == "skill.md"
    root = path if kind == "skill" and not in_folder and not os.path.exists(path) else path.parent
    misplaced = "file-name" if kind == "skill" and in_folder and path.name != walk.SKILL_FILE else ""
    return Component(f"{plugin}:{name}" if plugin else name, kind, path, root, scope, plugin, misplaced)


def _declared_name(path: Path) -> str:
    try:
        names = _NAME.findall(frontmatter.split(files.read_text(path))[0] or "")
    except UnreadableFile:
        return ""
    return str(names[-1]) if names else ""


def _kind(path: Path) -> str:
    """A lone file's kind: by its name, then its folder, then its keys."""
    if path.name.lower() == "skill.md" or (not path.suffix and not os.path.exists(path)):
        return "skill"
    if kind := _holds(path.parent):
        return kind
    try:
        header = frontmatter.split(files.read_text(path))[0] or ""
    except UnreadableFile:
        return "skill"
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

"""Which files Claude Code loads from a `.claude` folder or a plugin, and under what names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from abstract import files, paths
from abstract.errors import UnreadableFile
from abstract.skill import plugins, strays, walk
from abstract.skill.walk import SKILL_FILE
from abstract.text import markdown

SYNCED = "anthropic-skills"  # the prefix of the skills that the host downloads from the user's account

_NAME = re.compile(r"""^name:[ \t]+(?:"([^"\n]+)|'([^'\n]+)|([^\s"'#]\S*(?:[ \t]+[^\s#]\S*)*))""", re.MULTILINE)


class Slot(NamedTuple):
    kind: str
    path: str
    name: str  # without the plugin's prefix


def of_folder(folder: Path) -> list[Slot]:
    """A personal or project `.claude` folder."""
    skills = [*_skills(folder / "skills"), *(_synced(folder / "skills/synced") if folder == paths.config_dir() else ())]
    return [*skills, *_files("command", folder / "commands"), *_files("agent", folder / "agents")]


def of_plugin(plugin: plugins.Plugin) -> list[Slot]:
    """A manifest's `skills` add to the usual folder; its `commands` and `agents` replace theirs."""
    root, manifest = plugin.root, plugins.manifest(plugin.root)
    chosen = _paths(root, plugin.entry.get("skills"))
    shares_root = chosen and plugin.entry.get("source") in ("./", ".")  # then the entry picks its own skills
    folders = [*([] if shares_root else [root / "skills"]), *_paths(root, manifest.get("skills")), *chosen]
    slots = [slot for folder in folders for slot in _skill_or_skills(folder)]
    if not slots and os.path.lexists(root / SKILL_FILE):
        slots = [Slot("skill", str(root / SKILL_FILE), declared_name(root / SKILL_FILE) or root.name)]
    for kind in ("command", "agent"):
        declared = [manifest.get(f"{kind}s", f"{kind}s"), plugin.entry.get(f"{kind}s")]
        slots += [slot for value in declared for slot in _declared(kind, root, value)]
    return list({slot.path: slot for slot in slots}.values())


def declared_name(path: Path) -> str:
    """The frontmatter's `name`, read without PyYAML."""
    names = _NAME.findall(header_of(path))
    return "".join(names[-1]).strip() if names else ""


def header_of(path: Path) -> str:
    try:
        return markdown.split_frontmatter(files.read_text(path))[0] or ""
    except UnreadableFile:
        return ""


def _paths(root: Path, value: object) -> list[Path]:
    listed = value if isinstance(value, list) else [value]
    return [path for item in listed if isinstance(item, str) and (path := plugins.inside(root, item))]


def _declared(kind: str, root: Path, value: object) -> Iterator[Slot]:
    if isinstance(value, dict):
        for name, details in value.items():
            source = details.get("source") if isinstance(details, dict) else None
            yield from (Slot(kind, str(path), name) for path in _paths(root, source))
    for path in _paths(root, value):
        yield from [Slot(kind, str(path), path.stem)] if path.suffix == ".md" else _files(kind, path)


def _skill_or_skills(folder: Path) -> Iterator[Slot]:
    if folder.name != "skills" and os.path.lexists(folder / SKILL_FILE):
        yield Slot("skill", str(folder / SKILL_FILE), folder.name)
    else:
        yield from _skills(folder)


def _skills(folder: Path) -> Iterator[Slot]:
    listed = walk.entries(folder)
    for entry in listed:
        if walk.is_broken_link(entry):
            yield Slot("skill", entry.path, entry.name)
        elif name := walk.skill_file(walk.entries(entry.path)):
            yield Slot("skill", os.path.join(entry.path, name), entry.name)
    for path in strays.among(str(folder), listed) if folder.name == "skills" else ():
        yield Slot("skill", path, strays.name_of(path))


def _synced(folder: Path) -> Iterator[Slot]:
    """They lie directly in the folder, or in one for each account."""
    if not os.path.lexists(folder / SKILL_FILE):
        accounts = [Path(each.path) for each in walk.entries(folder) if not walk.is_top(each.path)]
        for slot in (slot for each in (folder, *accounts) if each.name[0] != "." for slot in _skills(each)):
            yield slot._replace(name=f"{SYNCED}:{slot.name}")


def _files(kind: str, folder: Path) -> Iterator[Slot]:
    for found in walk.find(folder, kind):
        parts = found.path[len(str(folder)) + 1 :].removesuffix(".md").split(os.sep)
        if found.kind == kind:
            yield Slot(kind, found.path, ":".join(parts))
        elif kind == "command":  # a skill's folder loads from here too
            yield Slot("skill", found.path, ":".join(parts[:-1]) or folder.name)

"""What a plan is applied to, and which files it may touch."""

from __future__ import annotations

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from abstract import paths, redaction, settings, skill_names
from abstract.changes import kept
from abstract.errors import AbstractError, Refused
from abstract.hosts.claude import built_ins
from abstract.plan import languages
from abstract.plan.model import Plan, field
from abstract.skill import discovery, generated, source, walk
from abstract.skill.discovery import Component
from abstract.skill.source import Source

_USUAL_FOLDERS = ("references", "examples", "scripts", "assets")
_TO_THE_SOURCE = {
    source.GENERATOR: "Change what generates it. Use --patch FILE to save the edits as a guide to that",
    source.SYNC: "Change it on claude.ai. Use --patch FILE to save the edits as a guide to that",
}


class Target(NamedTuple):
    component: Component  # at the place that is edited
    source: Source  # of the place that was asked for
    root: Path | None = None  # a wider boundary

    @property
    def in_cache(self) -> bool:
        return self.source.editable is None

    def is_replaced(self, written: Iterable[Path]) -> bool:
        """Whether edits to these files would be discarded. A generator leaves the rest of the folder alone."""
        spared = self.source.keeper == source.GENERATOR and real_path(self.component.path) not in written
        return self.in_cache and not spared

    @property
    def project(self) -> Path | None:
        in_place = self.source.keeper in (source.GENERATOR, source.INSTALLER)
        owned = self.component.scope != "personal" and (in_place or not self.in_cache)
        return paths.project_dir(self.component.root) if owned else None


def find(plan: Plan, given: str | None = None, plan_file: Path | None = None) -> Path:
    """The file for a folder, a file or a name; without one, for the plan's Target field or else its title."""
    recorded = field(plan.context, "Target") or field(plan.context, "Skill Path")
    wanted = given or recorded.strip("`") or plan.skill
    if not wanted:
        raise AbstractError("the plan does not say which skill it is for", "Name it with --skill.")
    path = Path(os.path.expanduser(wanted))
    is_path = bool(given or recorded) and (_has_folders(wanted) or wanted.endswith(".md") or wanted[0] in ".~")
    if is_path and not given and not os.path.lexists(path):
        raise AbstractError(f"the plan's Target, {wanted}, does not exist", "Name the skill with --skill.")
    if is_path or (given and _is_skill_folder(path)):
        return discovery.at(path).path
    if component := discovery.find(wanted, discovery.installed()):
        return component.path
    name = wanted.lstrip("/")
    for folder in (Path.cwd(), *([plan_file.absolute().parent] if plan_file else [])):
        for candidate in (folder, folder / name, folder / "skills" / name):
            if candidate.name == name and _is_skill_folder(candidate):
                return discovery.at(candidate).path
    if name.lower() in map(str.lower, (*built_ins.SKILLS, *built_ins.AGENTS, *built_ins.COMMANDS)):
        cure = "Write a skill of your own, or put the advice in CLAUDE.md."
        raise Refused(f"{name} is built into Claude Code, so it has no file to change", cure)
    problem = f"no skill, command or agent called {wanted} was found (a built-in one has no file)"
    raise AbstractError(problem, "Give its folder or file with --skill.")


def resolve(path: Path, root: Path | None = None, keep: bool = False) -> Target:
    """A copy that gets replaced gives way to its source, where that is on this machine.

    `keep` asks for the copy all the same, which makes sense only if Claude Code runs it.
    """
    is_new = root is not None and path.name == "SKILL.md" and not os.path.lexists(path)  # the plan makes the skill
    component = Component(path.parent.name, "skill", path, path.parent, "project") if is_new else discovery.at(path)
    origin = source.locate(component.path)
    if keep and (origin.is_cloned_from_here or origin.keeper):
        origin = origin._replace(editable=None)
    if origin.cached and origin.editable:
        if not origin.editable.is_file():
            problem = f"{component.name} is no longer in its source at {origin.editable}"
            raise Refused(problem, "Update the plugin or the skill.")
        component = component._replace(path=origin.editable, root=origin.editable.parent)
    if root is not None:
        root = Path(os.path.abspath(os.path.expanduser(root)))
        if not root.is_dir():
            raise AbstractError(f"--root {root} is not a folder", "Give the repository's folder.")
    if not (origin.cached and origin.editable) and not languages.is_markdown(
        generated.output_name(component.path.name)
    ):
        # A hook, say; but a plan alone must not name just any file.
        if not (root and real_path(component.path).is_relative_to(real_path(root))):
            raise Refused(
                f"{path} is not a skill, an agent or a command", "Give --root to change another kind of file."
            )
        _check_neighbour(real_path(component.path), str(path))
    return Target(component, origin, root)


def file_for(target: Target, written: str) -> Path:
    """The absolute path that a plan means. Raises Refused if the plan may not touch it."""
    component = target.component
    if "\0" in written or "\n" in written or len(written) > 1000:
        raise Refused(f"{written[:60]!r} is not a usable path")
    relative = Path(os.path.expanduser(written.replace("\\", "/")))
    if relative.as_posix().lower() in ("skill.md", name := component.path.name.lower(), generated.output_name(name)):
        path = component.path
    else:
        path = _spelt_as_on_disk(_anchored(target, relative))
    real = real_path(path)
    own = real.is_relative_to(real_path(component.root if has_folder(component) else component.path))
    linked = not own and _is_linked_in(component, path, real)
    if not own and not linked and not (target.root and real.is_relative_to(real_path(target.root))):
        where = f"{component.name} and {target.root}" if target.root else component.name
        through = f" (a link to {real})" if real != real_path(component.root) / relative and path.is_symlink() else ""
        raise Refused(f"{written}{through} is outside {where}", "Correct the plan, or widen the boundary with --root.")
    if ".git" in os.path.relpath(real, real_path(component.root)).lower().split(os.sep):
        raise Refused(f"{written} is inside git's own folder", "Correct the plan.")
    if linked:
        _check_unguarded(real, written)
    elif not own:
        _check_neighbour(real, written)
    elif has_folder(component):  # which may be a whole repository
        _check_unguarded(real, written, real_path(component.root))
    return path


def check_unlocked(component: Component) -> None:
    """`locked` holds names, or patterns such as `team:*`, or paths."""
    projects = {paths.project_dir(), paths.project_dir(component.root)}
    names = {component.name, skill_names.bare(component.name)}
    if has_folder(component):
        names |= {component.root.name, real_path(component.root).name}
    for entry in {str(entry) for project in projects for entry in settings.load(project)["locked"]}:
        folder = real_path(Path(os.path.expanduser(entry)))
        by_path = _has_folders(entry) and real_path(component.path).is_relative_to(folder)
        if by_path or any(fnmatchcase(name.lower(), entry.lstrip("/").lower()) for name in names):
            cure = f'To change it, take "{entry}" out of `locked` in the settings.'
            raise Refused(f"{component.name} is locked", cure)


def _has_folders(text: str) -> bool:
    """`/deploy` is a name. On Windows a path may have either slash."""
    return "/" in text.replace(os.sep, "/").lstrip("/")


def check_lasting(target: Target, keep: bool) -> None:
    if not target.in_cache:
        return
    name, origin = target.component.name, target.source
    if not kept.holder(target.component.path)[0]:
        problem = f"{target.component.path} is in a copy of a plugin that Claude Code replaces and does not run"
        raise Refused(problem, f"Use --skill {name} for the installed one.")
    if not keep:
        send = f"Use --patch FILE for a patch to send to {redaction.redact(origin.upstream) or 'its authors'}"
        raise Refused(
            f"{name} {redaction.redact(origin.fate)}, and its source is not on this machine",
            f"{_TO_THE_SOURCE.get(origin.keeper, send)}, "
            "or --keep to change your copy and be told when an update discards it.",
        )


def _is_linked_in(component: Component, path: Path, real: Path) -> bool:
    """Dotfile managers link a skill file by file. The link must lead to Markdown, or to the same place beside it."""
    main = real_path(component.path)
    if not languages.is_markdown(main.name) or not path.is_relative_to(component.root):
        return False
    beside = has_folder(component) and real == main.parent / path.relative_to(component.root)
    return real == main or beside


def _check_neighbour(real: Path, written: str) -> None:
    """A wider boundary is no way round another skill's lock, or into the plugin cache."""
    if (origin := source.locate(real)).cached and origin.keeper != source.GENERATOR:  # that is judged file by file
        raise Refused(f"{written} {redaction.redact(origin.fate)}", "Apply a plan to that skill instead.")
    _check_unguarded(real, written)


def _check_unguarded(real: Path, written: str, own_folder: Path | None = None) -> None:
    if real in map(real_path, settings.locations()):
        raise Refused(f"{written} holds the settings, which only you change", "Correct the plan.")
    owner = next((folder for folder in real.parents if _is_skill_folder(folder)), None)
    if owner and owner != own_folder:
        check_unlocked(discovery.at(owner))
    elif not owner and real.suffix == ".md" and real.is_file():
        check_unlocked(discovery.at(real))


def _anchored(target: Target, relative: Path) -> Path:
    """From the skill's folder; but people also write paths from the top of the repository."""
    folder = target.component.root
    path = Path(os.path.normpath(real_path(folder) / relative if ".." in relative.parts else folder / relative))
    if relative.is_absolute() or ".." in relative.parts:
        return folder / path.relative_to(real_path(folder)) if path.is_relative_to(real_path(folder)) else path
    if os.path.lexists(path):
        return path
    for depth in range(1, len(relative.parts)):
        shorter = folder.joinpath(*relative.parts[depth:])
        telling = depth > 1 or os.path.lexists(shorter) or relative.parts[depth] in _USUAL_FOLDERS
        if relative.parts[:depth] == folder.parts[-depth:] and telling:
            return shorter
    return target.root / relative if target.root and os.path.lexists(target.root / relative) else path


def _spelt_as_on_disk(path: Path) -> Path:
    """A twin that differs only in case would be the same file on a Mac, so it is here too."""
    names = os.listdir(path.parent) if os.path.isdir(path.parent) else []
    twins = [name for name in names if name.lower() == path.name.lower()]
    return path.with_name(twins[0]) if len(twins) == 1 else path


def has_folder(component: Component) -> bool:
    return generated.output_name(component.path.name).lower() == "skill.md"


def _is_skill_folder(path: Path) -> bool:
    return os.path.isdir(path) and bool(walk.skill_file(walk.entries(path)))


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))

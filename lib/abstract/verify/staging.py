"""Scratch copies of a skill, each a plugin that the host can evaluate."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from abstract import files
from abstract.changes.journal import Write
from abstract.changes.targets import Target, has_folder
from abstract.errors import AbstractError
from abstract.skill import plugins
from abstract.skill.discovery import Component
from abstract.verify import cases, places, suite

_LEFT_OUT = frozenset({".git", "node_modules", ".venv", "venv", "__pycache__", ".mypy_cache", "marketplace.json"})
_MOST_FILES, _MOST_BYTES = 20_000, 200 * 2**20


def copy(target: Target, parent: Path, writes: Sequence[Write] = ()) -> Path:
    """A plugin's skill comes with its whole plugin, whose scripts it may call. Returns the copy's root."""
    component, plugin = target.component, places.of(target).plugin
    name = places.slug(component.name)
    root = parent / (places.slug(plugin.name) if plugin else name)
    suites = _suites(component, plugin)
    manifest: dict[str, object] = {"name": name}
    if plugin:
        _copy_tree(plugin.root, root, suites.__contains__)
        main = root / component.path.relative_to(plugin.root)
        listed: dict[str, object] = {
            key: plugin.entry[key] for key in ("skills", "commands", "agents") if key in plugin.entry
        }
        manifest = {**listed, **plugins.manifest(plugin.root), "name": plugin.name}
    elif has_folder(component):
        main = root / "skills" / name / component.path.name
        _copy_tree(component.root, main.parent, suites.__contains__)
    else:
        main = root / ("agents" if component.kind == "agent" else "commands") / f"{name}.md"
        files.write_atomic(main, files.read_bytes(component.path))
    files.write_json(root / plugins.MANIFESTS / "plugin.json", manifest)
    for write in writes:
        path = main if write.name == component.path.name else Path(os.path.normpath(main.parent / write.name))
        files.write_atomic(path, write.after or b"", write.mode)
    return root


def reach(target: Target, writes: Sequence[Write]) -> list[Write]:
    """The writes that a copy can show. A plan's edits to the cases are not among them: it may not set its own test."""
    component, plugin = target.component, places.of(target).plugin
    top = plugin.root if plugin else component.root if has_folder(component) else component.path
    suites = _suites(component, plugin)
    named = [(write, Path(os.path.normpath(component.root / write.name))) for write in writes]
    return [w for w, path in named if path.is_relative_to(top) and not any(map(path.is_relative_to, suites))]


def set_case(root: Path, entry: suite.SuiteCase) -> None:
    """Make it the copy's only case, with whatever its suite shares, such as fixtures and mocks."""
    evals = root / places.EVALS
    shutil.rmtree(evals, ignore_errors=True)
    if entry.text:
        files.write_atomic(evals / entry.name / cases.FILE, entry.text)
        return

    def is_another(path: Path) -> bool:
        if path.name in suite.CASE_FILES:
            return path.parent != entry.folder
        return path == entry.root / "results" or (suite.is_case(path) and not entry.folder.is_relative_to(path))

    _copy_tree(entry.root, evals / places.slug(entry.name) if entry.folder == entry.root else evals, is_another)


def _suites(component: Component, plugin: plugins.Plugin | None) -> set[Path]:
    """The folders of cases, which a copy is made without."""
    return {component.root / places.EVALS, *([plugin.root / places.EVALS, places.suite_of(plugin)] if plugin else [])}


def _copy_tree(source: Path, destination: Path, is_left_out: Callable[[Path], bool]) -> None:
    """Links become files, so that no write to the copy can reach the original."""
    found, size = [], 0
    for path in _files(source, is_left_out, frozenset()):
        found.append(path)
        size += path.stat().st_size
        if len(found) > _MOST_FILES or size > _MOST_BYTES:
            problem = f"{source} is over the limit of {_MOST_FILES:,} files or {_MOST_BYTES // 2**20} MB for a copy"
            raise AbstractError(problem, "Copy the skill's folder elsewhere, and give that with --skill.")
    for path in found:
        copied = destination / path.relative_to(source)
        copied.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copied)


def _files(folder: Path, is_left_out: Callable[[Path], bool], above: frozenset[str]) -> Iterator[Path]:
    real = os.path.realpath(folder)
    if real in above:  # a link that leads back up
        return
    for path in sorted(folder.iterdir()):
        if path.name in _LEFT_OUT or is_left_out(path):
            continue
        if os.path.isdir(path):
            yield from _files(path, is_left_out, above | {real})
        elif os.path.isfile(path):
            yield path

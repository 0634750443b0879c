"""Where a skill's cases are kept, and what the skill is called while they run."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from abstract import paths
from abstract.changes.targets import Target, has_folder
from abstract.skill import layout, plugins
from abstract.skill.discovery import Component

EVALS = "evals"


class Places(NamedTuple):
    cases: Path  # for `claude plugin eval`
    creator: Path  # for skill-creator's files
    plugin: plugins.Plugin | None
    boundary: Path | None  # the skill's or plugin's folder, in which only the applier writes


def of(target: Target) -> Places:
    """The host refuses cases below a plugin's `skills/`, and would take any below `commands/` for commands."""
    component, plugin = target.component, _plugin_of(target.component)
    own = component.root / EVALS if has_folder(component) else None
    if plugin and not target.in_cache:
        cases = suite_of(plugin) / slug(short_name(component))
        return Places(cases, own or cases, plugin, plugin.root)
    if own and not target.in_cache:
        return Places(own, own, plugin, component.root)
    home = target.project / ".abstract" if target.project else paths.config_dir() / "abstract"
    cases = home / EVALS / slug(component.name)
    return Places(cases, cases, plugin, None)


def suite_of(plugin: plugins.Plugin) -> Path:
    experimental = plugins.manifest(plugin.root).get("experimental")
    declared = experimental.get(EVALS) if isinstance(experimental, dict) else None
    return (plugins.inside(plugin.root, declared) if isinstance(declared, str) else None) or plugin.root / EVALS


def short_name(component: Component) -> str:
    return component.name.removeprefix(f"{component.plugin}:") if component.plugin else component.name


def name_in_a_run(component: Component) -> str:
    """Only plugins are evaluated, so anything else runs as a plugin named after itself."""
    if component.plugin:
        return component.name
    declared = layout.declared_name(component.path) if has_folder(component) else ""
    return f"{slug(component.name)}:{declared if re.fullmatch(r'[A-Za-z0-9_-]+', declared) else slug(component.name)}"


def slug(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "-", name)


def _plugin_of(component: Component) -> plugins.Plugin | None:
    if not component.plugin:
        return None
    candidates = [plugin for folder in component.path.parents for plugin in plugins.declared_in(folder)]
    candidates += [install.plugin._replace(root=install.cache) for install in plugins.installs()]
    return next((p for p in candidates if p.name == component.plugin and component.path.is_relative_to(p.root)), None)

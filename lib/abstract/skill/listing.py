"""What the model is told about a component before using it, and how much of that it has room for."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from abstract import files, paths, settings
from abstract.errors import UnreadableFile
from abstract.loose_json import string
from abstract.skill import frontmatter, plugins
from abstract.skill.discovery import Component
from abstract.skill.frontmatter import Frontmatter

MAX_DESCRIPTION = 1536
BUILT_IN = 6450  # characters of the listing that the host's own skills take
_MAX_FIRST_LINE = 100
_DEFAULT_FRACTION = 0.01
_OLDER_MODEL = re.compile(r"claude-3|(?:sonnet|opus|haiku)-4(?:-[0-6])?(?!-?\d\b)")


class ListingRules(NamedTuple):
    """What the host's settings make of the listing in one project."""

    overrides: Mapping[str, object] = {}  # by name: on, name-only, user-invocable-only or off
    max_description: int = MAX_DESCRIPTION
    room: int = 30_000 - BUILT_IN  # characters that are left for the user's skills
    set_by: str = "the default model"

    def override(self, component: Component) -> str:
        """A plugin's skills cannot be overridden."""
        return "on" if component.plugin or component.kind == "agent" else str(self.overrides.get(component.name, "on"))


def rules(project: Path | None = None) -> ListingRules:
    project = project or paths.project_dir()
    chosen = {key: value for layer in plugins.host_settings(project) for key, value in layer.items()}
    env = {**os.environ, **plugins.host_setting("env", project)}
    model = string(env.get("ANTHROPIC_MODEL") or chosen.get("model"))
    fraction = _positive(chosen.get("skillListingBudgetFraction"))
    if characters := _positive(env.get("SLASH_COMMAND_TOOL_CHAR_BUDGET")):
        set_by = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
    else:
        characters = _context_characters(model) * (fraction or _DEFAULT_FRACTION)
        set_by = "skillListingBudgetFraction" if fraction else model or "the default model"
    own = settings.load(project)["review"]["listing_budget"]
    return ListingRules(
        plugins.host_setting("skillOverrides", project),
        int(_positive(chosen.get("skillListingMaxDescChars"))) or MAX_DESCRIPTION,
        own or max(0, round(characters) - BUILT_IN),
        "review.listing_budget" if own else set_by,
    )


def entry(component: Component, parsed: Frontmatter | None = None, given: ListingRules | None = None) -> str:
    """Its line in the skill listing, or "". Agents are listed elsewhere, outside that budget."""
    if component.kind == "agent" or component.codex_only or not (parsed := parsed or _read(component)):
        return ""
    given = given or rules()
    if given.override(component) == "name-only":
        return description(component, parsed, ListingRules()) and f"- {component.name}"
    text = description(component, parsed, given)
    alias = parsed.text("name")
    prefix = f"{component.plugin}:" if component.plugin else ""
    alias = f" ({prefix}{alias})" if prefix + alias != component.name and re.fullmatch(r"[\w-]+", alias) else ""
    return text and f"- {component.name}{alias}: {text}"


def description(component: Component, parsed: Frontmatter | None = None, given: ListingRules | None = None) -> str:
    """The words that the model chooses it by, or "" if it is not offered. `parsed` and `given` save reading files."""
    if not (parsed := parsed or _read(component)):
        return ""
    text, when = parsed.text("description"), _joined(parsed, "when_to_use")
    if component.kind == "agent":
        if component.plugin:
            return text or f"Agent from {component.plugin} plugin"
        return text if parsed.text("name") else ""
    given = given or rules()
    hidden = given.override(component) in ("off", "user-invocable-only", "name-only")
    if hidden or component.misplaced or parsed.flag("disable-model-invocation"):
        return ""
    if not (text or when) if component.plugin else _joined(parsed, "paths") not in ("", "**"):
        return ""
    text = " - ".join(filter(None, (text or _first_line(parsed.body) or component.kind.title(), when)))
    text = " ".join(text.split()).replace("<", "&lt;").replace(">", "&gt;")
    return text if len(text) <= given.max_description else text[: given.max_description - 1] + "…"


def _context_characters(model: str) -> int:
    """The context window as the host counts it: four characters to a token for older models, and three for newer."""
    if not _OLDER_MODEL.search(model):
        return 3_000_000
    return 4_000_000 if "[1m]" in model.lower() else 800_000


def _positive(value: object) -> float:
    return float(str(value)) if re.fullmatch(r"\d{1,9}(?:\.\d{1,20})?", str(value)) else 0


def _read(component: Component) -> Frontmatter | None:
    try:
        return frontmatter.parse(files.read_text(component.path))
    except UnreadableFile:
        return None


def _joined(parsed: Frontmatter, key: str) -> str:
    value = parsed.values.get(key)
    return ",".join(map(str, value)) if isinstance(value, list) else parsed.text(key)


def _first_line(body: str) -> str:
    line = re.sub(r"^#+\s+", "", body.lstrip().partition("\n")[0].strip())
    return line if len(line) <= _MAX_FIRST_LINE else line[: _MAX_FIRST_LINE - 3] + "..."

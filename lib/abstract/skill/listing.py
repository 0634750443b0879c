"""What the model is told about a component before using it."""

from __future__ import annotations

import re

from abstract import files
from abstract.errors import UnreadableFile
from abstract.skill import frontmatter
from abstract.skill.discovery import Component
from abstract.skill.frontmatter import Frontmatter

MAX_DESCRIPTION = 1536
_MAX_FIRST_LINE = 100


def entry(component: Component, parsed: Frontmatter | None = None) -> str:
    """Its line in the skill listing, or "". Agents are listed elsewhere, outside that budget."""
    if component.kind == "agent" or not (parsed := parsed or _read(component)):
        return ""
    text = description(component, parsed)
    alias = parsed.text("name")
    prefix = f"{component.plugin}:" if component.plugin else ""
    alias = f" ({prefix}{alias})" if re.fullmatch(r"[\w-]+", alias) and prefix + alias != component.name else ""
    return text and f"- {component.name}{alias}: {text}"


def description(component: Component, parsed: Frontmatter | None = None) -> str:
    """The words that the model chooses it by, or "" if it is not offered. Pass `parsed` to save reading the file."""
    if not (parsed := parsed or _read(component)):
        return ""
    text, when = parsed.text("description"), _joined(parsed, "when_to_use")
    if component.kind == "agent":
        if component.plugin:
            return text or f"Agent from {component.plugin} plugin"
        return text if parsed.text("name") else ""
    if component.misplaced or parsed.flag("disable-model-invocation"):
        return ""
    if not (text or when) if component.plugin else _joined(parsed, "paths") not in ("", "**"):
        return ""
    text = " - ".join(filter(None, (text or _first_line(parsed.body) or component.kind.title(), when)))
    text = " ".join(text.split()).replace("<", "&lt;").replace(">", "&gt;")
    return text if len(text) <= MAX_DESCRIPTION else text[: MAX_DESCRIPTION - 1] + "…"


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

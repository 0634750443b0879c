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
    text = "" if component.kind == "agent" else description(component, parsed)
    return text and f"- {component.name}: {text}"


def description(component: Component, parsed: Frontmatter | None = None) -> str:
    """The words that the model chooses it by, or "" if it is not offered. Pass `parsed` to save reading the file."""
    if parsed is None:
        try:
            parsed = frontmatter.parse(files.read_text(component.path))
        except UnreadableFile:
            return ""
    text, when = parsed.text("description"), parsed.text("when_to_use")
    if component.kind == "agent":
        if component.plugin:
            return text or f"Agent from {component.plugin} plugin"
        return text if parsed.text("name") else ""
    if component.misplaced or parsed.flag("disable-model-invocation"):
        return ""
    if not (text or when) if component.plugin else parsed.values.get("paths"):
        return ""
    text = " - ".join(filter(None, (text or _first_line(parsed.body) or component.kind.title(), when)))
    text = text.replace("<", "&lt;").replace(">", "&gt;")
    return text if len(text) <= MAX_DESCRIPTION else text[: MAX_DESCRIPTION - 1] + "…"


def _first_line(body: str) -> str:
    line = re.sub(r"^#+\s+", "", body.lstrip().partition("\n")[0].strip())
    return line if len(line) <= _MAX_FIRST_LINE else line[: _MAX_FIRST_LINE - 3] + "..."

"""Everything that rules ask about one skill, agent or command, each worked out once and only when asked for."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from abstract.errors import UnreadableFile
from abstract.review import calls
from abstract.review.bundle import Bundle, Document
from abstract.review.substance import Substance
from abstract.review.workspace import Workspace, project_of
from abstract.skill import frontmatter, lock_files, strays
from abstract.skill.discovery import Component
from abstract.skill.listing import MAX_DESCRIPTION, ListingRules

MAX_BYTES = 1_000_000  # Claude Code does not list a larger skill
SCRIPT_SUFFIXES = (".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".ts")
_CONFIG_SUFFIXES = (".env", ".json", ".yaml", ".yml", ".toml", ".ini", ".pem")
_PLUGIN_DEPTH = 5
_ANOTHER_HOST = re.compile(
    r"/\.(?:agents|codex|cursor|gemini|github|kiro|opencode|pi|windsurf)/(?:skills|agents|commands)/"
)


class Subject:
    def __init__(
        self, component: Component, profile: str, overlay: Mapping[Path, str], workspace: Workspace | None = None
    ) -> None:
        self.component = component
        self.workspace = workspace or Workspace()
        self.project = project_of(component)
        self.kind = component.kind
        self.portable = profile == "portable" and self.kind == "skill"
        self.path = os.fspath(component.path)
        self.bundle = Bundle(os.path.dirname(self.path), overlay, self.workspace.tree)
        read = self.bundle.read(self.path, MAX_BYTES)
        self.unreadable = read if isinstance(read, UnreadableFile) else None
        self.main = read if isinstance(read, Document) else Document(self.path, "")
        self.header = frontmatter.parse(self.main.text)
        self.main.body_offset = len(self.main.text) - len(self.header.body)
        self.description = self.header.text("description")
        self.has_folder = self.kind == "skill" and component.misplaced != strays.LOOSE_FILE
        self.stem = os.path.basename(self.bundle.root if self.has_folder else os.path.splitext(self.path)[0])

    @property
    def is_another_hosts(self) -> bool:
        return self.component.scope == "path" and bool(_ANOTHER_HOST.search(self.path))

    @cached_property
    def is_installed_copy(self) -> bool:
        """Whether a licence or a lock file shows that it comes from elsewhere, and so is not about this project."""
        return "license" in self.header.values or lock_files.entry_for(self.component.path) is not None

    def line_of(self, key: str) -> int:
        return self.header.key_lines.get(key, 1)

    @property
    def model_invoked(self) -> bool:
        return not self.header.flag("disable-model-invocation")

    @cached_property
    def offered(self) -> str:
        """What the model chooses by; empty if it does not choose."""
        if not self.description or not self.model_invoked:
            return ""
        return f"{self.description} {self.header.text('when_to_use')}".strip()[:MAX_DESCRIPTION]

    @property
    def body_lines(self) -> int:
        return len(self.main.outline.lines) - self.header.body_line + 1

    @property
    def body_start(self) -> int:
        """A line that exists, even where the body is empty."""
        return min(self.header.body_line, len(self.main.outline.lines)) or 1

    @property
    def listing_rules(self) -> ListingRules:
        return self.workspace.listing_rules(self.project)

    @cached_property
    def calls(self) -> list[calls.SkillCall]:
        return [*calls.in_header(self.header, self.kind), *calls.in_body(self.main)]

    @cached_property
    def lowered(self) -> str:
        return self.main.prose.lower()

    @cached_property
    def substance(self) -> Substance:
        return Substance(self.main, self.header, self.stem)

    @cached_property
    def bundled(self) -> list[str]:
        """The other files in a skill's folder. Agents and commands share theirs, so they have none."""
        own = os.path.basename(self.path)
        return [name for name in self.bundle.names if name != own] if self.has_folder else []

    @cached_property
    def named(self) -> list[str]:
        """The bundled files that the main file names."""
        return [name for name in self.bundled if name.rpartition("/")[2] in self.main.text]

    @cached_property
    def references(self) -> list[Document]:
        """The Markdown files that the main file names."""
        return self.documents([name for name in self.named if name.endswith(".md")])

    @cached_property
    def texts(self) -> list[Document]:
        """The main file, its references, and the bundled scripts and configuration."""
        others = [name for name in self.bundled if name.endswith(SCRIPT_SUFFIXES + _CONFIG_SUFFIXES)]
        return [self.main, *self.references, *self.documents(others)]

    @cached_property
    def plugin_root(self) -> str:
        """Empty outside a plugin."""
        folder = self.bundle.root
        for _ in range(_PLUGIN_DEPTH):
            if self.bundle.tree.exists(f"{folder}/.claude-plugin"):
                return folder
            if os.path.basename(folder) == ".claude":
                break
            folder = os.path.dirname(folder)
        return ""

    @cached_property
    def surroundings(self) -> list[str]:
        """The folders above its own, up to the top of its repository or project."""
        folders = [self.bundle.root]
        exists = self.bundle.tree.exists
        while (above := os.path.dirname(folders[-1])) != folders[-1] and not exists(f"{folders[-1]}/.git"):
            folders.append(above)
            if os.path.basename(folders[-2]) == ".claude":
                break
        return folders[1:]

    def is_template(self, reference: Document) -> bool:
        """Then its paths are those of the file that is made from it."""
        return "template" in reference.path[len(self.bundle.root) :].lower()

    def documents(self, names: list[str]) -> list[Document]:
        """Those of the named bundled files that can be read."""
        read = (self.bundle.read(self.bundle.path(name)) for name in names)
        return [document for document in read if isinstance(document, Document)]

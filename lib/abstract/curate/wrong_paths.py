"""Find the line of a project's own instructions that sends the model to a path which is not there."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import files, markup, redaction
from abstract.errors import AbstractError
from abstract.skill.discovery import Component

_ALWAYS_READ = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md")
_A_NAME = re.compile(r"[\w.\[\]/-]+")


class MisleadingLine(NamedTuple):
    file: str
    line: int
    text: str


class Instructions:
    """Those of the current project and of others, read only when a path is asked about."""

    def __init__(self, project: Path, library: Sequence[Component]) -> None:
        self._project, self._library = project, library
        self._lines = functools.cache(_lines)

    def naming(self, path: str, projects: Iterable[str]) -> MisleadingLine | None:
        """`path` is from the project's folder. A line may give only its end, as under a heading for its folder."""
        for folder in dict.fromkeys([*map(Path, filter(os.path.isabs, projects)), self._project]):
            for file in () if os.path.lexists(folder / path) else self._files(folder, path):
                for number, line in enumerate(self._lines(file), 1):
                    if os.path.basename(path) in line and any(_is(name, path) for name in _A_NAME.findall(line)):
                        return MisleadingLine(str(file), number, markup.one_line(redaction.redact(line), 200))
        return None

    def _files(self, folder: Path, path: str) -> list[Path]:
        found = [folder / above / name for above in reversed(Path(path).parents) for name in _ALWAYS_READ]
        found += sorted((folder / ".claude/rules").rglob("*.md"))
        return found + [each.path for each in self._library if each.path.is_relative_to(folder)]


def _is(name: str, path: str) -> bool:
    name = name.rstrip("./").removeprefix("./")
    return name == path or ("/" in name and path.endswith(f"/{name}"))


def _lines(file: Path) -> list[str]:
    with contextlib.suppress(AbstractError, OSError):
        return files.read_text(file).splitlines()
    return []

"""Find the line of a project's own instructions that sends the model to a wrong path or command."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from collections.abc import Callable, Sequence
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
    """Those of the current project and of others, read only when asked about."""

    def __init__(self, project: Path, library: Sequence[Component]) -> None:
        self._project, self._library = project, library
        self._lines = functools.cache(_lines)

    def naming(self, path: str, right: str, projects: Sequence[str]) -> MisleadingLine | None:
        """`path` is from the project's folder. A line may give only its end, as under a heading for its folder."""

        def gives(line: str) -> bool:
            names = _A_NAME.findall(line) if os.path.basename(path) in line else []
            return any(_is(name, path) for name in names) and not any(_is(name, right) for name in names)

        return self._first(gives, [each for each in self._folders(projects) if not os.path.lexists(each / path)], path)

    def giving(self, command: str, right: str, projects: Sequence[str]) -> MisleadingLine | None:
        """Where the repair only drops a wrapper, a line that asks for the wrapper gives the command too."""
        wrapper = command.removesuffix(f" {right}")

        def orders(line: str) -> bool:
            names = [name.rstrip(".") for name in _A_NAME.findall(line)] if f"`{wrapper}`" in line else []
            return wrapper != command and bool(names) and right.split()[0] not in names

        def gives(line: str) -> bool:  # one that has the right command too is a warning against the wrong one
            spans = [span.partition(" #")[0].strip(" \t$") for span in line.split("`")]
            return command in spans and not (right and right in spans)

        folders = self._folders(projects)
        return self._first(gives, folders, "") or self._first(orders, folders, "")

    def _folders(self, projects: Sequence[str]) -> list[Path]:
        return list(dict.fromkeys([*map(Path, filter(os.path.isabs, projects)), self._project]))

    def _first(self, gives: Callable[[str], bool], folders: Sequence[Path], path: str) -> MisleadingLine | None:
        for file in (file for folder in folders for file in self._files(folder, path)):
            for number, line in enumerate(self._lines(file), 1):
                if gives(line):
                    return MisleadingLine(str(file), number, markup.one_line(redaction.redact(line), 200))
        return None

    def _files(self, folder: Path, path: str) -> list[Path]:
        places = dict.fromkeys([Path(), *reversed(Path(path).parents)])
        found = [folder / place / name for place in places for name in _ALWAYS_READ]
        found += sorted((folder / ".claude/rules").rglob("*.md"))
        return found + [each.path for each in self._library if each.path.is_relative_to(folder)]


def _is(name: str, path: str) -> bool:
    name = name.rstrip("./").removeprefix("./")
    return bool(name) and (name == path or ("/" in name and path.endswith(f"/{name}")))


def _lines(file: Path) -> list[str]:
    with contextlib.suppress(AbstractError, OSError):
        return files.read_text(file).splitlines()
    return []

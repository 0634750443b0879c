"""Find the lines that a mark quotes in the file as it is now, before the host's substitutions."""

from __future__ import annotations

import functools
import os
import re
from pathlib import Path
from typing import NamedTuple

from abstract import evidence, files
from abstract.errors import UnreadableFile
from abstract.markup import printable
from abstract.redaction import redact
from abstract.runs import marks, versions
from abstract.runs.judging import shell_errors
from abstract.runs.records import Mark
from abstract.skill import substitution
from abstract.skill.commands import BLANK, fits
from abstract.skill.substitution import ARGUMENT, INLINE_SHELL, VARIABLE
from abstract.text import markdown

_LIST_MARKER = re.compile(r"^\s*(?:[-*+]|\d+[.)]) ")
_LEAST_LITERAL = 4  # characters; a line that is all blanks would fit anything


class Place(NamedTuple):
    line: int | None
    quote: str


def digests(quote: str) -> list[str]:
    """What lets a teammate find these lines in their own copy, without being shown them."""
    return [evidence.digest(_squeezed(line)) for line in quote.split("\n")] if quote else []


class Page:
    def __init__(self, file: Path, text: str) -> None:
        header, _, self._body_line = markdown.split_frontmatter(text)
        names = "".join(rf"|\${name}\b" for name in substitution.argument_names(header))
        self._substituted = re.compile(f"{VARIABLE.pattern}|{ARGUMENT.pattern}{names}")
        self.file, self._folder = file, file.parent
        self._lines = printable(redact(text)).split("\n")
        self._patterns: dict[int, str] = {}
        self._known: dict[tuple[str, str, int | None], Place | None] = {}

    @classmethod
    def read(cls, file: Path) -> Page | None:
        try:
            return cls(file, files.read_text(file))
        except UnreadableFile:
            return None

    def reference(self, name: str) -> Page | None:
        """Another file of the same skill."""
        if page := Page.read(Path(os.path.normpath(self._folder / name))):
            page._folder = self._folder
        return page

    def locate(self, mark: Mark, base_dir: str) -> Place | None:
        """None if the lines are gone, or if the file that the skill lacked has since been added to it."""
        lacked = mark.cause == shell_errors.ABSENT and base_dir and f"{base_dir}/{mark.culprit}" in mark.call
        if lacked and mark.culprit and os.path.exists(self._folder / mark.culprit):
            return None
        key = (mark.quote, mark.culprit, mark.line)
        if key not in self._known:
            self._known[key] = self._inline_shell(mark) if mark.kind == marks.LOAD_ERROR else self._quoted(mark)
        return self._known[key]

    def recognise(self, wanted: list[str], version: str) -> Place | None:
        """Lines that the host filled in have other digests, so they stand only while the whole text is the same."""
        for row in self._rows.get(wanted[0], ()):
            quote = "\n".join(self._lines[row : row + len(wanted)])
            if len(wanted) == 1 or digests(quote) == wanted:
                return Place(row + 1, quote)
        return Place(None, "") if version == self._version else None

    @functools.cached_property
    def _rows(self) -> dict[str, list[int]]:
        """By the digest of each line, and of each inline command, which is all that a load error quotes."""
        rows: dict[str, list[int]] = {}
        for row, line in enumerate(self._lines[self._body_line - 1 :], self._body_line - 1):
            for each in digests("\n".join([line, *INLINE_SHELL.findall(line)])):
                rows.setdefault(each, []).append(row)
        return rows

    @functools.cached_property
    def _version(self) -> str:
        return versions.of_file(self.file)

    def _quoted(self, mark: Mark) -> Place | None:
        wanted = [_squeezed(line) for line in mark.quote.split("\n")]
        # A blank can swallow the very word that has been removed, so that word must be there too.
        culprit = mark.culprit.rpartition("/")[2].lstrip("-")
        holding = [row for row, line in enumerate(self._lines) if culprit in line]
        starts = {row - offset for row in holding for offset in range(len(wanted))}
        rows = [
            row
            for row in sorted(starts.intersection(range(self._body_line - 1, len(self._lines) - len(wanted) + 1)))
            if all(fits(self._pattern_at(row + offset), line) for offset, line in enumerate(wanted))
            and len("".join(map(self._pattern_at, range(row, row + len(wanted)))).replace(BLANK, "")) >= _LEAST_LITERAL
        ]
        if not rows:
            return None
        expected = self._body_line + (mark.line or 0)
        row = min(rows, key=lambda row: abs(row - expected + 1))
        return Place(row + 1, "\n".join(self._lines[row : row + len(wanted)]))

    def _inline_shell(self, mark: Mark) -> Place | None:
        if mark.quote.startswith("```"):
            return self._quoted(mark)
        for row, line in enumerate(self._lines[self._body_line - 1 :], self._body_line):
            if any(fits(self._pattern(span), _squeezed(mark.quote)) for span in INLINE_SHELL.findall(line)):
                return Place(row, line)
        return None

    def _pattern_at(self, row: int) -> str:
        """Made when first needed, since most lines are never compared with a quote."""
        if row not in self._patterns:
            self._patterns[row] = self._pattern(INLINE_SHELL.sub(BLANK, self._lines[row]))
        return self._patterns[row]

    def _pattern(self, line: str) -> str:
        # Arguments may be empty, and then the spaces around them fall away.
        return re.sub(f" ?{BLANK} ?", BLANK, _squeezed(self._substituted.sub(BLANK, line))).replace("\\$", "$")


def _squeezed(line: str) -> str:
    return " ".join(_LIST_MARKER.sub("", line).split())

"""The tab-separated tables that pass between the steps."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import files
from abstract.errors import AbstractError

MAX_BYTES = 64 * 1024 * 1024

_ESCAPES = {"\t": "t", "\n": "n", "\r": "r", '"': '"', "\\": "\\"}
_UNESCAPES = {letter.encode(): character.encode() for character, letter in _ESCAPES.items()}
_SPREADSHEET_CELL = re.compile(r'"((?:[^"]|"")*)"')
_TOTAL = re.compile(r"(?i)[\W\d]*(?:grand )?(?:totals?|sum)(?:[\W\d]|rows|labels|edits|files)*")
_AWKWARD = r'\x00-\x1f\x7f\udc80-\udcff"'


class Row(NamedTuple):
    where: str
    cells: dict[str, str]

    def count(self, column: str) -> int:
        """A blank is 0, and so is the `-` that git gives a binary file."""
        text = self.cells[column]
        if text in ("", "-"):
            return 0
        if not re.fullmatch(r"[0-9]{1,15}", text):
            raise self.fault(f"{column} is {text[:40]!r}, not a whole number")
        return int(text)

    def fault(self, problem: str) -> AbstractError:
        return AbstractError(f"{self.where}: {problem}", "Fix that line.")


def read(source: str | None, columns: Sequence[str], titled: bool = False) -> list[Row]:
    """The rows of a file, or of stdin. Tabs past the last column belong to it, as in a summary.

    A `titled` table may have lines of one cell above its rows, and a short total below.
    """
    if source and source != "-":
        name, text = source, files.read_text(Path(source), MAX_BYTES)
    else:
        name, text = "standard input", files.read_stdin(MAX_BYTES)
    rows = []
    for number, line in _without_titles(text, len(columns)) if titled else _filled_lines(text):
        cells = [cell.strip(" ") for cell in line.split("\t", len(columns) - 1)]
        where = f"{name}, line {number}"
        if len(cells) < len(columns):
            problem = f"{where}: {len(cells)} of {len(columns)} tab-separated cells"
            raise AbstractError(problem, f"Each row is: {', '.join(columns)}.")
        cells[-1] = cells[-1].strip()
        cells = [*map(unquote, cells[:-1]), _last_cell(cells)]
        rows.append(Row(where, dict(zip(columns, cells))))
    return rows


def read_list(path: Path) -> list[str]:
    """The lines of a file that hold anything, less a header."""
    return [line.strip() for _, line in _filled_lines(files.read_text(path, MAX_BYTES))]


def render(rows: Iterable[Sequence[object]]) -> str:
    return "".join("\t".join(quote(str(cell)) for cell in row) + "\n" for row in rows)


def show(rows: Iterable[Sequence[object]]) -> None:
    """In UTF-8 whatever the console's encoding, since another step reads it."""
    sys.stdout.buffer.write(render(rows).encode())


def quote(path: str) -> str:
    """As git quotes a name, but only one that would break a row or a terminal."""
    if path == path.strip(" ") and not re.search(f"[{_AWKWARD}]", path):
        return path
    return '"' + re.sub(rf"[{_AWKWARD}\\]", _escape, path) + '"'


def unquote(cell: str) -> str:
    if len(cell) < 2 or not cell[0] == cell[-1] == '"':
        return cell
    return os.fsdecode(re.sub(rb'\\([0-3][0-7]{2}|[tnr"\\])', _unescape, os.fsencode(cell[1:-1])))


def _last_cell(cells: list[str]) -> str:
    """A summary may be a quotation, so it loses its quotes only where they are a spreadsheet's."""
    quoted = _SPREADSHEET_CELL.fullmatch(cells[-1])
    if quoted and ('"' in quoted[1] or "\t" in quoted[1]):
        return quoted[1].replace('""', '"')
    return unquote(cells[-1]) if cells[-2].startswith('"') else cells[-1]


def _escape(match: re.Match[str]) -> str:
    return "\\" + _ESCAPES.get(match[0], f"{ord(match[0]) & 0xFF:03o}")


def _unescape(match: re.Match[bytes]) -> bytes:
    return _UNESCAPES.get(match[1]) or bytes([int(match[1], 8)])


def is_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text))


def _without_titles(text: str, width: int) -> list[tuple[int, str]]:
    """If no line has two cells, the table is parted by something else, and its first line is to be refused."""
    lines = text.split("\n")
    first = next((place for place, line in enumerate(lines) if "\t" in line.strip()), 0)
    rows = _filled_lines("\n" * first + "\n".join(lines[first:]))
    return rows[:-1] if rows and rows[-1][1].count("\t") < width - 1 and is_total(rows[-1][1]) else rows


def _filled_lines(text: str) -> list[tuple[int, str]]:
    # Files joined with `cat` keep a BOM at each seam.
    lines = [(number, line.lstrip("\ufeff")) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line.strip()]
    has_header = lines and re.match(r"(?i)\s*path *\t *(lines_added|added|target|rule)", lines[0][1])
    return lines[1:] if has_header else lines

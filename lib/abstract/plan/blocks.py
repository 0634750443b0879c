"""Cut a plan into lines and fenced blocks.

Markdown alone cannot say where a block ends when fences of one length nest, or when a quoted excerpt cuts one. The
labels around a block can, which is why this does not use the scanner for skills.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from abstract import markup
from abstract.plan import labels

_FENCE = re.compile(r"([ \t]{0,40})(`{3,}(?=[^`]*$)|~{3,})(.*)")
_PART = re.compile(r" {0,3}(?:#{3,4}\s+(?:P\d-)?\d{1,6}[.)]\s|#{2,3}\s+(?:high|medium|low) priority)", re.IGNORECASE)
_UNBALANCED_SEARCHES = 10  # each may read to the end of the plan, so their number is bounded


class PlanBlock(NamedTuple):
    """A line of text or, if `fenced`, what lies between two fence lines."""

    line: int
    text: str
    fenced: bool = False
    language: str = ""
    closed: bool = True


class _Mark(NamedTuple):
    indent: int
    ticks: str
    info: str


def split(text: str) -> Iterator[PlanBlock]:
    scanner = _Scanner(text.split("\n"))
    row = 0
    while row < len(scanner.lines):
        if row in scanner.marks:
            block, row = scanner.fenced_block(row)
            yield block
        else:
            line = scanner.lines[row]  # a copy from a terminal or a web page has colour codes or no-break spaces
            yield PlanBlock(row + 1, line if line.isprintable() else markup.printable(line).replace("\xa0", " "))
            row += 1


class _Scanner:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        matches = ((row, _FENCE.match(line)) for row, line in enumerate(lines) if "```" in line or "~~~" in line)
        self.marks = {row: _Mark(len(m[1]), m[2], m[3].strip()) for row, m in matches if m}
        self.rows = list(self.marks)
        self.searches_left = _UNBALANCED_SEARCHES

    def fenced_block(self, start: int) -> tuple[PlanBlock, int]:
        """The block that opens on row `start`, and the row after it."""
        end = self._cut_end(start) or (self._balanced_end(start) if self.searches_left else None)
        end, closed = self._first_end(start) if end is None else (end, True)
        mark, body = self.marks[start], self.lines[start + 1 : end]
        if mark.indent:
            body = [line[min(mark.indent, len(line) - len(line.lstrip())) :] for line in body]
        if self.lines[start][-1] in " \t":  # the whole plan was padded, so these spaces are not content
            body = [line.rstrip(" \t") for line in body]
        language = mark.info.split()[0].lower() if mark.info else ""
        return PlanBlock(start + 1, "\n".join(body), True, language, closed), end + closed

    def _rivals(self, start: int, after: int) -> Iterator[int]:
        """The rows past `after` whose fences are of a kind that could close the one at `start`."""
        for index in range(bisect_right(self.rows, after), len(self.rows)):
            if self._is_rival(start, self.rows[index]):
                yield self.rows[index]

    def _is_rival(self, start: int, row: int) -> bool:
        opener, mark = self.marks[start], self.marks.get(row)
        return mark is not None and mark.ticks.startswith(opener.ticks) and mark.indent < opener.indent + 4

    def _cut_end(self, start: int) -> int | None:
        """An excerpt that cuts a code block leaves one fence too many before the plan goes on. The last is the end."""
        if not start or not _is_structure(self.lines[start - 1]):
            return None
        stop = next((r for r in range(start + 1, len(self.lines)) if _is_structure(self.lines[r])), len(self.lines))
        rivals = [row for row in range(start + 1, stop) if self._is_rival(start, row)]
        if not rivals or len(rivals) % 2 or self.marks[rivals[0]].info or self.marks[rivals[-1]].info:
            return None
        goes_on_inside = (
            stop < len(self.lines) and labels.heading(self.lines[stop]) and self._opens_pair(start, rivals[0])
        )
        return None if goes_on_inside or any(map(self._filled, range(rivals[-1] + 1, stop))) else rivals[-1]

    def _balanced_end(self, start: int) -> int | None:
        depth = 1
        for row in self._rivals(start, start):
            opens = self.marks[row].info or self._follows_label(row) or (depth == 1 and self._opens_pair(start, row))
            depth += 1 if opens else -1
            if not depth:
                return row
        self.searches_left -= 1
        return None

    def _first_end(self, start: int) -> tuple[int, bool]:
        """For fences that never balance: the last bare one before the plan goes on. With none, it is unclosed."""
        last, row = None, start + 1
        while row < len(self.lines) and not _is_structure(self.lines[row]):
            if self._is_rival(start, row) and not self.marks[row].info:
                last = row
            elif last is not None and not self.searches_left and row in self.marks:
                break
            row += 1
        return (row, False) if last is None else (last, True)

    def _follows_label(self, row: int) -> bool:
        found = labels.label(self.lines[row - 1])
        return bool(found and found.bold and found.field in labels.BODIES and not found.value and self._filled(row + 1))

    def _opens_pair(self, start: int, row: int) -> bool:
        """Whether a bare fence starts an inner block: text hugs it and its partner, and a third fence follows."""
        if not self._filled(row + 1) or _is_structure(self.lines[row + 1]):
            return False
        rivals = self._rivals(start, row)
        partner, outer = next(rivals, None), next(rivals, None)
        if partner is None or outer is None or self.marks[partner].info or not self._filled(partner - 1):
            return False
        introduces = self.lines[partner - 1].rstrip().endswith((":", "：")) and self._filled(partner + 1)
        return not introduces and not any(map(_is_structure, self.lines[row + 1 : partner]))

    def _filled(self, row: int) -> bool:
        return row < len(self.lines) and bool(self.lines[row].strip())


def _is_structure(line: str) -> bool:
    found = labels.label(line)
    return bool(found and found.bold and found.field in ("file", "reason", *labels.BODIES)) or bool(_PART.match(line))


Block = PlanBlock  # its name in 0.1.0

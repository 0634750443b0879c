"""A file's text, searched regardless of line endings and trailing spaces, and edited without disturbing them."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from abstract import files
from abstract.text import diff

_SEARCH_BUDGET = 50_000_000  # about 50,000 sightings of a short text, and fewer of a long one


class Span(NamedTuple):
    """`start` and `end` are offsets in the text; `first` and `last` are line numbers."""

    start: int
    end: int
    first: int
    last: int
    whole_lines: bool

    def holds(self, other: Span) -> bool:
        return self.start <= other.start and other.end <= self.end


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class EditedFile:
    def __init__(self, text: str) -> None:
        lines = files.lines_with_endings(text)
        endings = Counter(filter(None, map(ending, lines)))
        self.newline = endings.most_common(1)[0][0] if endings else "\n"
        # Lend the last line an ending while we work, so that it is no special case.
        self._unterminated = bool(lines) and not ending(lines[-1])
        if self._unterminated:
            lines[-1] += self.newline
        self.lines = lines
        self._text = "".join(lines)
        self._starts = [0, *accumulate(map(len, lines))]
        self._bare = [line.rstrip(" \t\r\n") for line in lines]
        self._plain = "\n".join(self._bare)
        self._plain_starts = [0, *accumulate(len(line) + 1 for line in self._bare)]

    def find(self, text: str) -> list[Span]:
        """Each place that has the text, as whole lines or within them, but never within a word."""
        needle = "\n".join(line.rstrip(" \t") for line in text.split("\n"))
        spans: list[Span] = []
        at = -1
        for _ in range(_SEARCH_BUDGET // (len(needle) + 1000) if needle.strip() else 0):
            at = self._plain.find(needle, at + 1)
            if at < 0:
                return spans
            if self._is_edge(at, needle[0], at - 1) and self._is_edge(end := at + len(needle), needle[-1], end):
                spans.append(self._span(at, end))
        return spans if len(spans) > 1 else []  # the search was cut short, so one match is not known to be unique

    def replacement(self, span: Span, current: str, suggested: str) -> Splice:
        """Lines that both texts share keep the bytes that they have in the file."""
        found = files.lines_with_endings(self._text[span.start : span.end] + "\0")
        newline = ending(self.lines[span.first - 1])
        found[-1] = found[-1][:-1] + newline
        old, new = current.split("\n"), suggested.split("\n")
        if self._text[span.end] not in "\r\n" and old[-1] != old[-1].rstrip(" \t"):
            new[-1] = new[-1].rstrip(" \t")  # the match stopped before these spaces, so the file still has them
        for hunk in reversed(diff.hunks(old, new)):
            found[hunk.start : hunk.end] = [line + newline for line in hunk.lines]
        text = "".join(found)
        return Splice(span.start, span.end, text[: len(text) - len(ending(text))])

    def deletion(self, span: Span) -> Splice:
        """Lines that would be left with only their indentation go too."""
        start, end = self._starts[span.first - 1], self._starts[span.last]
        rest = self._text[start : span.start] + self._text[span.end : end]
        return Splice(start, end, "") if not rest.strip() else Splice(span.start, span.end, "")

    def addition(self, text: str) -> Splice:
        """At the end, after a blank line."""
        return Splice(len(self._text), len(self._text), text.strip("\n").replace("\n", self.newline) + self.newline)

    def is_unchanged_by(self, splice: Splice) -> bool:
        return self._text[splice.start : splice.end] == splice.text

    def edited(self, splices: Iterable[Splice]) -> str:
        pieces, position = [], 0
        ordered = sorted(splices, key=lambda splice: splice.start)
        for splice in (splice for splice in ordered if splice.start < len(self._text)):
            pieces += [self._text[position : splice.start], splice.text]
            position = splice.end
        text = "".join(pieces) + self._text[position:]
        for splice in (splice for splice in ordered if splice.start == len(self._text)):
            ends_blank = not text or not files.lines_with_endings(text[-200:])[-1].strip()
            text += ("" if ends_blank else self.newline) + splice.text
        return text[: len(text) - len(ending(text))] if self._unterminated else text

    def _is_edge(self, at: int, outermost: str, beyond: int) -> bool:
        """`## Usage` is not in `### Usage`, nor `test` in `latest`, nor a blank line at either end of a full one."""
        if outermost == "\n":
            return not 0 <= beyond < len(self._plain) or self._plain[beyond] == "\n"
        before, after = self._plain[max(at - 1, 0) : at], self._plain[at : at + 1]
        return not (_in_word(before) and _in_word(after)) and not (before == after and before in ("#", "`", "-", "*"))

    def _span(self, start: int, end: int) -> Span:
        first, last = (bisect_right(self._plain_starts, at) - 1 for at in (start, end))
        left, right = start - self._plain_starts[first], end - self._plain_starts[last]
        to_the_end = right == len(self._bare[last])
        if to_the_end:
            right = len(self.lines[last]) - len(ending(self.lines[last]))
        return Span(
            self._starts[first] + left, self._starts[last] + right, first + 1, last + 1, not left and to_the_end
        )


def ending(line: str) -> str:
    return "\r\n" if line.endswith("\r\n") else line[-1] if line.endswith(("\r", "\n")) else ""


def _in_word(character: str) -> bool:
    """Scripts from U+0E00 on are mostly written without spaces, so any point in them may start a match."""
    return character == "_" or (character.isalnum() and character < "\u0e00")


Document = EditedFile  # its name in 0.1.0

"""One file through time: who wrote each line, and what the user has since put in its place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from abstract.retro.authorship import layout_diff
from abstract.retro.authorship.job_authors import Authors
from abstract.text import diff


class Cause(NamedTuple):
    """Why some lines became others.

    `kind` is user; written (by `authors`); reshaped, which keeps their authors; or foreign, as by a pull. With
    `user-on-foreign` the user changed lines that came from elsewhere.
    """

    kind: str
    authors: Authors = ()
    certain: bool = True

    def always(self, old: list[str], new: list[str]) -> Cause:
        """As a `Judge` that has made up its mind."""
        return self


class Line(NamedTuple):
    text: str
    authors: Authors = ()
    by_user: bool = False
    certain: bool = True
    displaced: tuple[Line, ...] = ()  # delivered lines that the user removed from just above this one
    beside: Authors = ()  # for a line of the user's: those of the text that it replaced or touched when it was written


class Hunk(NamedTuple):
    """`start` is where `new` begins in the file as it is now, and `old_start` where `old` did. Both count from 1."""

    start: int
    old_start: int
    old: list[str]
    new: list[str]
    authors: Authors
    certain: bool


class Overwritten(NamedTuple):
    """Edits that a later run wrote over, with the file as it then was."""

    delivered: list[str]
    edited: list[str]
    hunks: list[Hunk]


Judge = Callable[[list[str], list[str]], Cause]


class LineHistory:
    def __init__(self, texts: Sequence[str]) -> None:
        self._lines = [Line(text) for text in (*texts, "")]  # the last only holds what was removed from the end
        self._known: dict[str, Line] = {}  # so that a line that was moved, or checked out again, keeps its author
        self.overwritten: list[Overwritten] = []

    @property
    def texts(self) -> list[str]:
        return [line.text for line in self._lines[:-1]]

    @property
    def authors(self) -> list[Authors]:
        """For each line. The user's own lines have none."""
        return [line.authors for line in self._lines[:-1]]

    def delivered(self) -> list[Line]:
        """The file as it would be without the user's edits."""
        return [each for line in self._lines for each in (*line.displaced, *(() if line.by_user else (line,)))][:-1]

    def main_authors(self) -> Authors:
        return _commonest(self._lines)

    def knows(self, text: str) -> bool:
        """Whether the file has held this line before, and lost it."""
        return text in self._known

    def credit(self, texts: Sequence[str], authors: Authors) -> None:
        written = {layout_diff.bare_line(text) for text in texts} - {""}
        self._lines = [
            line._replace(authors=authors) if layout_diff.bare_line(line.text) in written else line
            for line in self._lines
        ]

    def write_over(self, texts: list[str], authors: Authors) -> None:
        """The whole file is written again. The user's edits that go with that are remembered."""
        edited = any(line.by_user or line.displaced for line in self._lines)
        before = Overwritten([line.text for line in self.delivered()], self.texts, self.hunks() if edited else [])
        self.change(texts, Cause("written", authors).always)
        standing = [(hunk.old, hunk.new) for hunk in self.hunks()] if edited else []
        if lost := [hunk for hunk in before.hunks if (hunk.old, hunk.new) not in standing]:
            self.overwritten.append(before._replace(hunks=lost))

    def settle(self) -> None:
        """Take the user's edits so far as given."""
        self._lines = [Line(line.text, line.authors) for line in self._lines]

    def change(self, texts: list[str], judge: Judge) -> None:
        before = self.texts
        pieces = layout_diff.pieces(before, texts)
        self._known.update(
            (line.text, line) for a, b, _, _ in pieces for line in self._lines[a:b] if layout_diff.bare_line(line.text)
        )
        lines: list[Line] = []
        done = 0
        for a, b, c, d in pieces:
            lines += self._lines[done:a]
            old, following = self._lines[a:b], self._lines[b]
            cause = judge(before[a:b], texts[c:d])
            if not cause.kind.startswith("user") and any(line.text in texts[c:d] for line in following.displaced):
                still_gone = tuple(line for line in following.displaced if line.text not in texts[c:d])
                following = self._lines[b] = following._replace(displaced=still_gone)
            new, displaced = self._replace(old, texts[c:d], cause, following)
            if any(line.by_user and not line.beside for line in new):
                beside = _commonest(old, theirs=True) or _neighbour(self._lines, a, b, texts[c:d])
                new = [line._replace(beside=line.beside or beside) for line in new]
            if new:
                new[0] = new[0]._replace(displaced=(*displaced, *new[0].displaced))
            else:
                self._lines[b] = following._replace(displaced=(*displaced, *following.displaced))
            lines += new
            done = b
        self._lines = lines + self._lines[done:]

    def _replace(
        self, old: list[Line], texts: list[str], cause: Cause, following: Line
    ) -> tuple[list[Line], list[Line]]:
        """The lines that take the place of `old`, and those that count as removed by the user there."""
        if cause.kind.startswith("user") or (cause.kind == "reshaped" and texts and any(line.by_user for line in old)):
            removed = []
            for line in old:
                authors = () if cause.kind == "user-on-foreign" else line.authors
                removed += [
                    *line.displaced,
                    *([] if line.by_user else [Line(line.text, authors, False, cause.certain)]),
                ]
            return [Line(text, (), True, cause.certain) for text in texts], removed
        # Where the agent rewrites the user's own lines, the user's edit is gone.
        displaced = [each for line in old if following.by_user or not line.by_user for each in line.displaced]
        if cause.kind == "written":
            return [Line(text, cause.authors) for text in texts], displaced
        inherited = _commonest(old) if cause.kind == "reshaped" else ()
        return [self._known.get(text) or Line(text, inherited) for text in texts], displaced

    def hunks(self) -> list[Hunk]:
        """The user's edits, cut where the author of the delivered lines changes."""
        delivered, now = self.delivered(), self._lines[:-1]
        old_texts, new_texts = [line.text for line in delivered], self.texts
        hunks: list[Hunk] = []
        for a, b, c, d in (
            part for piece in layout_diff.pieces(old_texts, new_texts) for part in _parts(piece, delivered)
        ):
            last = hunks[-1] if hunks and hunks[-1].old_start + len(hunks[-1].old) == a + 1 else None
            if layout_diff.bare(old_texts[a:b]):
                authors = _commonest(delivered[a:b])
            else:
                authors = _commonest(now[c:d], theirs=True) or (
                    last.authors if last else _neighbour(delivered, a, b, new_texts[c:d])
                )
            certain = all(line.certain for line in (*delivered[a:b], *now[c:d]))
            hunk = Hunk(c + 1, a + 1, old_texts[a:b], new_texts[c:d], authors, certain)
            if last and (_names(last.authors) == _names(authors) or not layout_diff.bare(last.old)):
                last.old.extend(hunk.old)
                last.new.extend(hunk.new)
                hunks[-1] = last._replace(authors=authors, certain=last.certain and certain)
            else:
                hunks.append(hunk)
        return hunks


def _names(authors: Authors) -> list[str]:
    return [author.name or author.worktask for author in authors]


def _commonest(lines: Sequence[Line], theirs: bool = False) -> Authors:
    """With `theirs`, a line of the user's counts for those whose text it stands beside."""
    counts = Counter(line.authors or (line.beside if theirs else ()) for line in lines if line.text.strip())
    return max(counts, key=lambda authors: (counts[authors], bool(authors)), default=())


def _parts(piece: diff.Block, delivered: list[Line]) -> list[diff.Block]:
    """A removal that spans two authors is two hunks."""
    a, b, c, d = piece
    filled = [index for index in range(a, b) if delivered[index].text.strip()] if c == d else []
    turns = [k for i, k in zip(filled, filled[1:]) if _names(delivered[i].authors) != _names(delivered[k].authors)]
    return [diff.Block(start, end, c, d) for start, end in zip([a, *turns], [*turns, b])]


def _neighbour(delivered: list[Line], a: int, b: int, inserted: list[str]) -> Authors:
    """New lines belong with the text that they touch, or else with the text above."""
    above = next((index for index in range(a - 1, -1, -1) if delivered[index].text.strip()), None)
    below = next((index for index in range(b, len(delivered)) if delivered[index].text.strip()), None)
    touches_above = above == a - 1 and all(text.strip() for text in inserted[:1])
    touches_below = below == b and all(text.strip() for text in inserted[-1:])
    nearest = below if above is None or (touches_below and not touches_above) else above
    if touches_above and touches_below and not delivered[a - 1].authors:
        nearest = below
    return () if nearest is None else delivered[nearest].authors or delivered[nearest].beside

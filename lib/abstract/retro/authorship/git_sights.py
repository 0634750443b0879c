"""The files as git's log of HEAD shows them at each commit and merge."""

from __future__ import annotations

import math
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract.retro.authorship import watch
from abstract.retro.authorship.repository import Repository
from abstract.retro.authorship.sights import END_OF_SECOND, Others, Sight

_MERGES = ("pull", "merge")


class HeadMove(NamedTuple):
    """HEAD went from one revision to another. `offset` is its place in git's log of HEAD, or -1.

    `command` is empty for a plain commit, which leaves the files as they are.
    """

    time: int
    offset: int
    old: str
    new: str
    command: str = ""


def head_moves(root: Path) -> list[HeadMove]:
    """Oldest first."""
    return [HeadMove(*entry) for entry in watch.reflog(watch.head_log(str(root)))]


class GitSights(Others):
    def __init__(self, root: Path, repository: Repository | None, paths: Collection[str]) -> None:
        self._root, self._repository, self._paths = root, repository, paths
        self._read: set[str] = set()
        self._log = head_moves(root) if repository else []
        self._is_linked = os.path.isfile(root / ".git")

    def committed(self, began: Mapping[str, float]) -> Iterator[tuple[str, Sight]]:
        """Each file as it was last committed before git moved on, since its edits may never have been seen otherwise.

        `began` gives the time of each file's first delivery.
        """
        earliest = int(min(began.values(), default=2**62))
        last_move = max((move.offset for move in self._log if move.command), default=-1)
        moves = [move for move in self._log if move.time >= earliest and move.offset <= last_move]
        if not self._repository:
            return
        changed = self._repository.changed_by([move.new for move in moves if not move.command])
        taken: set[str] = set()
        for time, offset, _, commit, moved in reversed(moves):
            paths = {path for path in changed.get(commit, set()) - taken if began.get(path, math.inf) < time + 1}
            taken = set() if moved else taken | paths
            for path, content in self._repository.read(commit, () if moved else paths).items():
                if not content.problem:
                    yield path, Sight(time + END_OF_SECOND, content.lines, reflog=offset + 1, source="commit")

    def merged(self, began: Mapping[str, float]) -> Iterator[tuple[str, Sight]]:
        """Each file as a pull or a merge left it, so that what was done to it afterwards is judged apart."""
        earliest, start = int(min(began.values(), default=2**62)), ""
        for time, offset, old, new, command in self._log if self._repository else ():
            start = start or old
            if command.endswith(")") and not command.endswith("(finish)"):  # a rebase is midway
                continue
            if time >= earliest and command.startswith(_MERGES):
                for path in (path for path in began if began[path] < time + 1):
                    if (lines := self._lines(new, [path])) and lines != self._lines(start, [path]):
                        yield path, Sight(time + END_OF_SECOND, lines, reflog=offset + 1, source="commit")
            start = ""

    def is_committed(self, names: Sequence[str], sight: Sight) -> bool:
        earlier = [move.new for move in self._log if not _is_after(move, sight, tie=False)]
        return bool(earlier) and self._lines(earlier[-1], names) == sight.lines

    def at_first(self, path: str, moment: float) -> Sight:
        """The file as HEAD had it just before then, or when this work tree was made if that is later."""
        earlier = [move for move in self._log if move.time < int(moment)] or self._log[:1]
        time, offset, _, commit, _ = earlier[-1] if earlier else (0, 0, "", "HEAD", "")
        made_later = time >= int(moment) and self._is_linked
        return Sight(
            max(moment, time) + (0.001 if made_later else -0.001), self._lines(commit, [path]), reflog=offset + 1
        )

    def _lines(self, revision: str, names: Sequence[str]) -> list[str]:
        if not self._repository:
            return []
        # All the paths at the first need, since each reading costs two calls of git.
        found = self._repository.read(revision, names if revision in self._read else {*self._paths, *names})
        self._read.add(revision)
        return [line for name in names for line in found[name].lines]


def _is_after(move: HeadMove, sight: Sight, tie: bool) -> bool:
    """Git keeps whole seconds."""
    if math.isinf(sight.time) or move.time != int(sight.time):
        return move.time > sight.time
    length = max(sight.reflog, sight.merged_to if move.command.startswith(_MERGES) else -1)
    return move.offset >= length if min(move.offset, length) >= 0 else tie


def is_between(move: HeadMove, first: Sight, last: Sight) -> bool:
    return _is_after(move, first, tie=True) and not _is_after(move, last, tie=False)

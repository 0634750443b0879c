"""Lines that came or went by a pull, checkout, rebase, stash or applied plan, and so are not the user's edits."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import clock
from abstract.changes.ledger import Change
from abstract.retro import watch
from abstract.retro.repository import Repository
from abstract.retro.timeline import END_OF_SECOND, Sight


class _Move(NamedTuple):
    """The work tree went from one revision to another. `offset` is its place in git's log of HEAD, or -1."""

    time: int
    offset: int
    old: str
    new: str


class Foreign:
    """Moves are summed, so a checkout and the one back cancel, and a rebase leaves only what came from upstream."""

    def __init__(self, root: Path, repository: Repository | None, paths: Collection[str], changes: Sequence[Change]):
        self._root, self._repository, self._paths = root, repository, paths
        self._read: set[str] = set()
        self._changes = [change for change in changes if not change.undone]
        self._log = watch.reflog(os.path.join(watch.git_dir(str(root)), "logs", "HEAD")) if repository else []
        self._moves = [_Move(*entry[:4]) for entry in self._log if entry[4]]
        self._moves += _other_moves(repository) if repository else []

    def committed(self, began: Mapping[str, float]) -> Iterator[tuple[str, Sight]]:
        """Each file as it was last committed before git moved on, since its edits may never have been seen otherwise.

        `began` gives the time of each file's first delivery.
        """
        earliest = int(min(began.values(), default=2**62))
        last_move = max((offset for _, offset, _, _, moved in self._log if moved), default=0)
        entries = [entry for entry in self._log if entry[0] >= earliest and entry[1] <= last_move]
        if not self._repository:
            return
        changed = self._repository.changed_by([entry[3] for entry in entries if not entry[4]])
        taken: set[str] = set()
        for time, offset, _, commit, moved in reversed(entries):
            paths = {path for path in changed.get(commit, set()) - taken if began.get(path, math.inf) < time + 1}
            taken = set() if moved else taken | paths
            for path, content in self._repository.read(commit, () if moved else paths).items():
                if not content.problem:
                    yield path, Sight(time + END_OF_SECOND, content.lines, reflog=offset + 1, source="commit")

    def __call__(self, names: Sequence[str], first: Sight, last: Sight) -> Counter[str]:
        revisions: Counter[str] = Counter()
        for move in self._moves:
            if _is_after(move, first, tie=True) and not _is_after(move, last, tie=False):
                revisions[move.new] += 1
                revisions[move.old] -= 1
        lines: Counter[str] = Counter()
        for revision, weight in revisions.items():
            if weight and revision and self._repository:
                # All the paths at the first need, since each reading costs two calls of git.
                found = self._repository.read(revision, names if revision in self._read else {*self._paths, *names})
                self._read.add(revision)
                for line in (line for name in names for line in found[name].lines):
                    lines[line] += weight
        for change in self._changes:
            applied = first.time <= clock.parse(change.applied).timestamp() + 1 <= last.time + 1
            if applied and any(file.path == str(self._root / name) for file in change.files for name in names):
                for row in change.diff.splitlines():
                    lines[row[1:]] += {"+": 1, "-": -1}.get(row[:1], 0)
        return Counter({line: count for line, count in lines.items() if count})


def _is_after(move: _Move, sight: Sight, tie: bool) -> bool:
    """Git keeps whole seconds."""
    if math.isinf(sight.time) or move.time != int(sight.time):
        return move.time > sight.time
    return move.offset >= sight.reflog if min(move.offset, sight.reflog) >= 0 else tie


def _other_moves(repository: Repository) -> list[_Move]:
    own = watch.git_dir(str(repository.root))
    shared = os.path.join(own, os.fsdecode(watch.read(os.path.join(own, "commondir")).strip()))
    moves = []
    for time, _, _, stash, _ in watch.reflog(os.path.join(shared, "logs", "refs", "stash")):
        moves += [_Move(time, -1, stash, f"{stash}^1"), _Move(time, -1, f"{stash}^3", "")]
    applied = (commit for commit in repository.history if commit.is_applied_proposal)
    return moves + [_Move(commit.time, -1, commit.parent, commit.id) for commit in applied]

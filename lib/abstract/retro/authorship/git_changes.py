"""Lines that came or went by a pull, checkout, rebase, stash, applied plan or undo, and so are not the user's edits."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import clock
from abstract.changes.ledger import Change
from abstract.retro.authorship import layout_diff, likeness, trees, watch
from abstract.retro.authorship.git_sights import GitSights, HeadMove, is_between
from abstract.retro.authorship.repository import Commit, Repository
from abstract.retro.authorship.sights import Brought, Sight

_Step = tuple[int, list[str]]  # a file's lines, with 1 if they came and -1 if they went


class _Offer(NamedTuple):
    """The lines that other people's commits add to one file, take from it, and take with nothing in their place."""

    added: set[str]
    removed: set[str]
    dropped: set[str]


class GitChanges(GitSights):
    """Moves are summed, so a checkout and the one back cancel, and a rebase leaves only what came from upstream."""

    def __init__(self, root: Path, repository: Repository | None, paths: Collection[str], changes: Sequence[Change]):
        super().__init__(root, repository, paths)
        self._put_away: dict[str, list[list[_Step]]] = {}
        self._offers: dict[str, _Offer] = {}
        self._changes = changes
        self._moves = [move for move in self._log if move.command]
        applied = (commit for commit in repository.history if commit.is_applied_proposal) if repository else ()
        self._moves += [HeadMove(commit.time, -1, commit.parent, commit.id) for commit in applied]
        self._own_work: dict[HeadMove, list[Commit]] = {}
        self._stashes = _stashes(root) if repository else []

    def brought(self, names: Sequence[str], first: Sight, last: Sight, arrived: Sequence[str] = ()) -> Brought:
        revisions: Counter[str] = Counter()
        for move in self._moves:
            if is_between(move, first, last) and not self._left_the_file(move, names, last):
                revisions[move.new] += 1
                revisions[move.old] -= 1
                for commit in self._made_in_another_tree(move, names, arrived):
                    revisions[commit.id] -= 1
                    revisions[commit.parent] += 1
        steps = [(weight, self._lines(revision, names)) for revision, weight in revisions.items() if weight]
        whole = [steps] if sorted(weight for weight, _ in steps) == [-1, 1] else []
        put_away = self._put_away.setdefault(names[0], [])
        whole += put_away  # `stash apply` brings work back and leaves no trace
        for move in (move for move in self._stashes if is_between(move, first, last)):
            kept = self._lines(move.old, names) or self._lines(f"{move.old}^3", names)
            base = self._lines(move.new, names)
            if kept != base and not _still_holds(last.lines or [], kept, base):
                steps = [*steps, (-1, kept), (1, base)]
                whole.append([(-1, first.lines or []), (1, base)])
                put_away.append([(-1, base), (1, first.lines or [])])
        # Git's text is known if it started from ours, and counts only if the file has come nearer to it.
        for pair in whole:
            (_, old), (_, new) = sorted(pair)
            if old == first.lines and last.lines is not None and _is_nearer(last.lines, new, old):
                return Brought(new, self._net([step for step in steps if step not in pair], names, first, last))
        return Brought(None, self._net(steps, names, first, last))

    def _made_in_another_tree(self, move: HeadMove, names: Sequence[str], arrived: Sequence[str]) -> list[Commit]:
        """The user's own commits that come with a local branch, or with what the agent wrote there, are not foreign."""
        verb, _, ref = move.command.partition(" ")
        if not self._repository or move.offset < 0 or verb in ("checkout", "reset"):
            return []
        if verb != "merge" or self._repository.is_remote(ref):
            gained = set(self._lines(move.new, names)) - set(self._lines(move.old, names)) if arrived else set()
            if not likeness.holds(sorted(gained), arrived):
                return []
        if move not in self._own_work:
            here = {each.new for each in self._log if not each.command}
            self._own_work[move] = [c for c in self._repository.own_commits(move.old, move.new) if c.id not in here]
        return self._own_work[move]

    def _left_the_file(self, move: HeadMove, names: Sequence[str], last: Sight) -> bool:
        """Git's log does not tell a soft or mixed reset from a hard one."""
        is_reset = move.command == "reset" and move.old != move.new
        return is_reset and _still_holds(last.lines or [], self._lines(move.old, names), self._lines(move.new, names))

    def _net(self, steps: list[_Step], names: Sequence[str], first: Sight, last: Sight) -> Counter[str]:
        lines: Counter[str] = Counter()
        for weight, text in steps:
            for line in text:
                lines[line] += weight
        for change in self._changes_to(names):
            if not change.undone and _is_within(change.applied, first.time, last.time):
                lines.update(_rows(change, "+"))
                lines.subtract(_rows(change, "-"))
        return Counter({line: count for line, count in lines.items() if count})

    def _changes_to(self, names: Sequence[str]) -> list[Change]:
        paths = {str(self._root / name) for name in names}
        return [change for change in self._changes if any(file.path in paths for file in change.files)]

    def undid(self, names: Sequence[str], since: float, until: float) -> list[tuple[set[str], set[str]]]:
        """A change and its undo are not summed: a commit's time is too coarse to tell which side of a sight each is."""
        steps = []
        for change in self._changes_to(names):
            if change.undone:
                old, new = set(_rows(change, "-")), set(_rows(change, "+"))
                steps += [(old, new)] if _is_within(change.applied, since, until) else []
                steps += [(new, old)] if _is_within(change.undone, since, until) else []
        return steps

    def made(self, names: Sequence[str], went: Sequence[str], came: Sequence[str]) -> bool:
        """Whether someone's commit on another branch makes this very change.

        `merge --squash`, `cherry-pick -n` and `checkout BRANCH -- FILE` bring one in without moving HEAD.
        """
        return bool(went or came) and any(
            offer.added.issuperset(came) and (offer.removed if came else offer.dropped).issuperset(went)
            for offer in map(self._offer, names)
        )

    @functools.cached_property
    def _elsewhere(self) -> list[tuple[Commit, set[str]]]:
        commits = self._repository.work_of_others() if self._repository else []
        changed = self._repository.changed_by([commit.id for commit in commits]) if self._repository else {}
        return [(commit, changed.get(commit.id, set())) for commit in commits if commit.parent]

    def _offer(self, path: str) -> _Offer:
        if path not in self._offers:
            offer = self._offers[path] = _Offer(set(), set(), set())
            for commit, changed in self._elsewhere:
                if path in changed:
                    old, new = self._lines(commit.parent, [path]), self._lines(commit.id, [path])
                    for a, b, c, d in layout_diff.pieces(old, new):
                        offer.added.update(new[c:d])
                        offer.removed.update(old[a:b])
                        offer.dropped.update(() if layout_diff.bare(new[c:d]) else old[a:b])
        return self._offers[path]


def _is_within(stamp: str, since: float, until: float) -> bool:
    return since - 1 <= clock.parse(stamp).timestamp() <= until


def _rows(change: Change, sign: str) -> list[str]:
    return [row[1:] for row in change.diff.splitlines() if row.startswith(sign)]


def _is_nearer(lines: list[str], one: list[str], other: list[str]) -> bool:
    """Whether `lines` is more like `one` than like `other`. Lines gained and lost count alike."""
    have = Counter(lines)
    to_one, to_other = (sum(((have - each) + (each - have)).values()) for each in map(Counter, (one, other)))
    return to_one < to_other


def _still_holds(lines: list[str], kept: list[str], base: list[str]) -> bool:
    """Whether the file holds half of what `kept` has and `base` lacks."""
    own = set(kept) - set(base) - {""}
    return bool(own) and 2 * len(own.intersection(lines)) >= len(own)


def _stashes(root: Path) -> list[HeadMove]:
    log = watch.reflog(str(trees.shared_git_dir(root) / "logs/refs/stash"))
    return [HeadMove(time, -1, stash, f"{stash}^1") for time, _, _, stash, _ in log]

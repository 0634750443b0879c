"""Sort one skill's runs into the texts that it has had, and find the runs on each side of every edit.

A run belongs to the version that it ran, whenever and wherever that was. Time decides only where versions cannot:
for a run that recorded no text, and for a change that left the text as it was, such as one to a bundled script.
"""

from __future__ import annotations

import functools
import hashlib
import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from abstract.changes.ledger import Change
from abstract.improve.verdicts.significance import HORIZON
from abstract.runs.records import Run

CURRENT, SUPERSEDED, UNDONE = "current", "superseded", "undone"
_TEAM = "team"


class ChangeRuns(NamedTuple):
    """A change of ours, or a stand-in for one made elsewhere. Runs are oldest first, with unknown outcomes left out."""

    change: Change
    by_hand: bool
    state: str
    before: list[Run]
    since: list[Run]
    mixed: bool  # the runs also reflect another edit, which had none of its own
    stale: int  # the user's runs of the old text after the change


@dataclass(eq=False)
class _Text:
    version: str
    order: int
    parent: _Text | None = None
    runs: list[Run] = field(default_factory=list)
    explained: bool = False  # an edit leads to it
    used: bool = False  # the user has run it
    retouched: bool = False
    replaced: bool = False


class _Transition(NamedTuple):
    change: Change
    by_hand: bool
    old: _Text
    new: _Text
    old_runs: int  # how many runs each text had when the step was taken
    new_runs: int


def edits(runs: Sequence[Run], changes: Sequence[Change]) -> list[ChangeRuns]:
    """Both oldest first."""
    walk = _Walk(changes)
    moves = [(change.applied, walk.apply, change) for change in changes]
    undone = (change for change in changes if change.undone and change.origin != _TEAM)
    moves += [(max(change.undone, change.applied), walk.undo, change) for change in undone]  # a clock can be set back
    moves.sort(key=lambda move: move[0])
    for _, take, item in heapq.merge(moves, ((run.started, walk.run, run) for run in runs), key=lambda e: e[0]):
        take(item)  # type: ignore[operator]
    own = {text for place, text in walk.at.items() if place != _TEAM}
    in_use = own or set(walk.at.values())
    return [_edit(step, in_use) for step in walk.steps.values()]


class _Walk:
    """Follows which text is in use at each place, since two projects may each have a skill of one name."""

    def __init__(self, changes: Sequence[Change]) -> None:
        self.steps: dict[str, _Transition] = {}
        self.at: dict[str, _Text] = {}
        self._count = 0
        self._latest = self._text("")
        self._known: dict[str, _Text] = {}
        self._first: dict[str, _Text] = {}  # a teammate's bundled files are unknown, so their runs go by text alone
        # Where a teammate made the same change, the runs pool into one verdict: on ours, if there is one.
        self._by_versions: dict[tuple[str, str], Change] = {}
        for change in sorted(changes, key=lambda change: change.origin == _TEAM):
            self._by_versions.setdefault((change.version_before, change.version_after), change)

    def run(self, run: Run) -> None:
        team = run.origin == _TEAM
        place = _TEAM if team else _place(run.skill, run.base_dir or run.project)
        here = self.at.get(place)
        if here and run.version and self._known.get(run.version) is here and not team:
            text = here
        elif run.version:
            text = self._arrive(run, place, here)
        elif team:
            return
        else:
            text = here or self._latest
        if run.outcome != "unknown":
            text.runs.append(run)
        if not team:
            if here and text.order > here.order:  # a personal command is one file, seen from many projects
                self._move({here}, text)
            self.at[place] = self._latest = text
            text.used = text.used or bool(run.version)
        elif here is None or text.order > here.order:  # teammates update at different times
            self.at[place] = text

    def apply(self, change: Change) -> None:
        team = change.origin == _TEAM
        versions = change.version_before, change.version_after
        if change.id in self.steps or (team and self._by_versions[versions] is not change):
            return
        place = _TEAM if team else _place(change.skill, change.path.rpartition("/")[0])
        here = self.at.get(place)
        if here is None and not team and not (change.project and self._latest.version):
            here = self._latest
        old = self._known.get(change.version_before)
        if old is None:
            old = here if here and not here.version else self._text(change.version_before, here)
            self._name(old, change.version_before)
        new = self._known.get(change.version_after) if change.version_after != change.version_before else None
        new = new or self._text(change.version_after, old)
        self._step(change, False, old, new)
        if not team or change.version_after != change.version_before:
            self._name(new, change.version_after)
        if not team:
            self._move({old, here}, new, place)

    def undo(self, change: Change) -> None:
        step = self.steps[change.id]
        if not step.new.replaced:
            self._name(step.old, change.version_before)
            step.old.replaced = False
            self._move({step.new}, step.old)
        else:  # later changes stay, which leaves a text that has not been seen
            remainder = self._text("", self._latest)
            remainder.explained = True
            self._move({self._latest}, remainder)

    def _arrive(self, run: Run, place: str, here: _Text | None) -> _Text:
        """The text that the run used, noting the edit if it is the first sign of one."""
        known = self._first if place == _TEAM else self._known
        if run.version not in known:
            change = here and self._by_versions.get((here.version, run.version))
            guess = here or (None if place == _TEAM else self._latest)
            if change:  # seen before it was made: clocks differ, or a teammate had it first
                self.apply(change)
            elif guess and not guess.version:
                self._name(guess, run.version)
            elif here and here.explained and not here.used and place != _TEAM:
                here.retouched = True
                self._name(here, run.version)
            if run.version not in known:
                self._name(self._text(run.version, here), run.version)
        text = known[run.version]
        if here and not text.explained and text.order > here.order:
            digest = hashlib.sha256(f"{run.skill}\n{run.version}".encode(errors="replace")).hexdigest()[:8]
            edit = Change(f"edit-{digest}", run.skill, "", run.started, "Edited outside abstract", project=run.project)
            self._step(edit._replace(version_before=here.version, version_after=run.version), True, here, text)
        return text

    def _text(self, version: str, parent: _Text | None = None) -> _Text:
        self._count += 1
        return _Text(version, self._count, parent)

    def _name(self, text: _Text, version: str) -> None:
        if version:
            text.version = text.version or version
            self._known[version] = text
            self._first.setdefault(version, text)

    def _step(self, change: Change, by_hand: bool, old: _Text, new: _Text) -> None:
        earlier = len(new.runs) if new.used and not by_hand else 0  # a text that returns is judged afresh
        self.steps[change.id] = _Transition(change, by_hand, old, new, len(old.runs), earlier)
        old.replaced, new.replaced, new.explained = True, False, True

    def _move(self, sources: set[_Text | None], target: _Text, also: str | None = None) -> None:
        places = [place for place, text in self.at.items() if text in sources and place != _TEAM]
        self.at.update(dict.fromkeys(places if also is None else [*places, also], target))
        self._latest = target


@functools.lru_cache(maxsize=1024)
def _place(skill: str, folder: str) -> str:
    """A plugin's folder moves with each release, and a work tree under `.claude` is part of its project."""
    return "" if ":" in skill else folder.replace("\\", "/").partition("/.claude/")[0]


def _edit(step: _Transition, in_use: set[_Text]) -> ChangeRuns:
    change, old, new = step.change, step.old, step.new
    end = change.undone if change.origin != _TEAM else ""

    def until_undone(runs: list[Run]) -> list[Run]:
        return [run for run in runs if run.started < end] if end else runs

    later = until_undone(old.runs[step.old_runs : step.old_runs + HORIZON])
    before = (old.runs[max(0, step.old_runs - HORIZON) : step.old_runs] + later)[:HORIZON]
    source, mixed = old, new.retouched
    while not before and source.parent:  # edits made one after another are judged together
        source = source.parent
        before = source.runs[-HORIZON:]
        mixed = mixed or bool(before)
    since = until_undone(new.runs[step.new_runs : step.new_runs + HORIZON])
    waiting = not new.used and not new.replaced
    state = UNDONE if change.undone else CURRENT if new in in_use or waiting else SUPERSEDED
    stale = sum(run.origin != _TEAM for run in later) if waiting and not step.by_hand else 0
    return ChangeRuns(change, step.by_hand, state, before, since, mixed, stale)

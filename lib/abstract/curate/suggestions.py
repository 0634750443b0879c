"""Gather the five kinds of candidate from what the store holds and what is installed."""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import clock, paths
from abstract.curate import (
    automatic,
    habits,
    missed,
    new_skills,
    overlaps,
    pitfalls,
    records,
    regrouping,
    riders,
    saving,
    shelf,
)
from abstract.curate.candidates import NEW_SKILL, PITFALL, UNUSED, Suggestion, events_of, key_of, sessions_of
from abstract.curate.habits import Habit
from abstract.curate.instructions import Instructions
from abstract.curate.new_skills import NewSkill
from abstract.curate.records import SeenRequest, SeenSession, Stumble, UserChoice
from abstract.curate.saving import Saving
from abstract.curate.shelf import Shelved
from abstract.errors import AbstractError
from abstract.improve import unused
from abstract.improve.unused import IdleSkill, Occasion
from abstract.skill import discovery
from abstract.terminal import command

APPLIED, HANDLED, DECLINED = "applied", "handled", "declined"


class Suggestions(NamedTuple):
    ranked: list[tuple[Suggestion, Saving]]  # what saves most first, and what is held back last
    unused: list[IdleSkill]
    sessions: int  # in the period
    older_sessions: int
    since: str  # the start of the whole record, by which a skill is unused
    requests: list[SeenRequest]  # in the period
    skills: list[Shelved]
    library: list[discovery.Component]  # what is installed here
    answered: int  # candidates that are left out because the user has answered them

    def named(self, name: str) -> Suggestion:
        for each, _ in self.ranked:
            if each.id == name.lower():
                return each
        raise AbstractError(
            f"no candidate has the id {name!r}", f"List them with `{command('curate')}`, and give the same --days."
        )


def gather(db: sqlite3.Connection, days: int, project: Path | None = None, again: bool = False) -> Suggestions:
    """Reads no transcript. With `again`, what the user has answered is offered once more."""
    project, start = project or paths.project_dir(), clock.window_start(days)
    every = records.load(db, SeenSession)
    seen = {each.id: each for each in every if each.ended >= start}
    grouped, requests = _habits(records.load(db, SeenRequest, start), seen)
    choices = [] if again else standing(db)
    library = discovery.installed(project)
    skills = shelf.load(project, sorted({each.project for habit in grouped for each in habit.requests}), every)
    made = {each.skill: each.time for each in records.load(db, UserChoice) if each.kind in (NEW_SKILL, PITFALL)}
    owners = [(habit, missed.owner(habit, skills)) for habit in grouped]
    misses = missed.find(requests, [(habit, owner) for habit, owner in owners if owner], skills, seen, made)
    here = {each.path for each in library}
    doubled = overlaps.find(
        [each for each in skills if each.component and each.component.path in here], grouped, requests
    )
    names = {name for each in skills if each.component for name in (each.name, each.bare_name)}
    traps, fresh = pitfalls.with_requests(
        pitfalls.find(records.load(db, Stumble, start), names, Instructions(project, library)),
        new_skills.find([habit for habit, owner in owners if not owner], requests, seen),
    )
    found: list[Suggestion] = [*fresh, *traps, *misses, *doubled]
    calendar = saving.Calendar(list(seen.values()), [each.time for each in requests])
    weighed = [(each, saving.of(each, calendar)) for each in found if _is_open(each, choices)]
    ran = {name for (name,) in db.execute("SELECT DISTINCT skill FROM runs")}
    wanted = {*ran, *(each.skill.name for each in misses), *(each.key for each in choices if each.kind == UNUSED)}
    wanted.update(name for each in every for name in (*each.used, *each.read))
    return Suggestions(
        sorted(weighed, key=lambda each: (bool(each[1].held_back), -each[1].weekly, -sessions_of(each[0]))),
        unused.find(library, wanted, [Occasion(each.started, each.ended, each.project, each.listed) for each in every]),
        len(seen),
        len(every) - len(seen),
        min((each.started for each in every), default=""),
        requests,
        skills,
        library,
        len(found) - len(weighed),
    )


def standing(db: sqlite3.Connection) -> list[UserChoice]:
    """The user's choices, without those whose change has been undone, or whose file git or the user has removed."""
    choices = records.load(db, UserChoice)
    if not choices:
        return []
    from abstract.changes import ledger  # slow to load

    changes = ledger.load(db)
    undone = {change.id for change in changes if change.undone or not Path(change.path).exists()}
    return [each for each in choices if each.change not in undone]


def _habits(requests: list[SeenRequest], seen: Mapping[str, SeenSession]) -> tuple[list[Habit], list[SeenRequest]]:
    """The habits and the requests, both without what a button or a loop sent."""
    speech = habits.Speech(requests)
    by_words = habits.find(speech)
    sent = automatic.find(by_words, requests, seen)
    typed = [each for each in requests if each.id not in sent]
    own = [habit for habit in riders.find(speech, by_words) if sent.isdisjoint(each.id for each in habit.requests)]
    jobs = regrouping.by_calls([habit for habit in own if not habit.is_a_rider], typed)
    return [*jobs, *(habit for habit in own if habit.is_a_rider)], typed


def _is_open(found: Suggestion, choices: Sequence[UserChoice]) -> bool:
    """After a no, it takes as many sessions again to bring it back; after a fix, a few."""
    kind, key = key_of(found)
    for choice in (each for each in choices if each.kind == kind):
        if choice.key == key or (
            isinstance(found, NewSkill) and habits.asks_for(found.habit.wording, choice.key.split())
        ):
            since = {each.session for each in events_of(found) if each.time > choice.time}
            if len(since) < max(habits.FEWEST_SESSIONS, choice.sessions if choice.answer == DECLINED else 0):
                return False
    return True

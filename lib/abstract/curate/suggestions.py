"""Gather the five kinds of candidate from what the store holds and what is installed."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple, Union

from abstract import clock, paths
from abstract.changes import ledger
from abstract.curate import automatic, habits, missed, new_skills, overlaps, pitfalls, records, shelf, unused
from abstract.curate.missed import Miss
from abstract.curate.new_skills import NewSkill
from abstract.curate.overlaps import Overlap
from abstract.curate.pitfalls import Pitfall
from abstract.curate.records import SeenRequest, SeenSession, Stumble, UserChoice
from abstract.curate.shelf import Shelved
from abstract.curate.unused import IdleSkill
from abstract.errors import AbstractError
from abstract.skill import discovery
from abstract.terminal import command

Suggestion = Union[NewSkill, Pitfall, Miss, Overlap]
NEW_SKILL, PITFALL, MISSED, OVERLAP, UNUSED = "new-skill", "pitfall", "missed", "overlap", "unused"
APPLIED, HANDLED, DECLINED = "applied", "handled", "declined"
_QUIET_SESSIONS, _QUIET = 10, timedelta(days=2)


class Suggestions(NamedTuple):
    """Each list has the best first."""

    new_skills: list[NewSkill]
    pitfalls: list[Pitfall]
    missed: list[Miss]
    unused: list[IdleSkill]
    overlaps: list[Overlap]
    sessions: int  # in the period
    older_sessions: int
    since: str  # the start of the whole record, by which a skill is unused
    requests: list[SeenRequest]  # in the period
    skills: list[Shelved]
    library: list[discovery.Component]  # what is installed here

    def named(self, name: str) -> Suggestion:
        every: list[Suggestion] = [*self.new_skills, *self.pitfalls, *self.missed, *self.overlaps]
        for each in every:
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
    requests, choices = records.load(db, SeenRequest, start), [] if again else standing(db)
    grouped = habits.find(requests)
    sent = automatic.find(grouped, requests, seen)
    grouped = [habit for habit in grouped if habit.requests[0].id not in sent]
    requests = [each for each in requests if each.id not in sent]
    library = discovery.installed(project)
    skills = shelf.load(project, sorted({each.project for habit in grouped for each in habit.requests}), every)
    made = {each.skill: each.time for each in records.load(db, UserChoice) if each.kind == NEW_SKILL}
    owners = [(habit, missed.owner(habit, skills)) for habit in grouped]
    misses = missed.find(requests, [(habit, owner) for habit, owner in owners if owner], skills, seen, made)
    here = {each.path for each in library}
    ran = {name for (name,) in db.execute("SELECT DISTINCT skill FROM runs")}
    wanted = {*ran, *(each.skill.name for each in misses), *(each.key for each in choices if each.kind == UNUSED)}
    names = {name for each in skills if each.component for name in (each.name, each.bare_name)}
    doubled = overlaps.find(
        [each for each in skills if each.component and each.component.path in here], grouped, requests
    )
    fresh = new_skills.find([habit for habit, owner in owners if not owner], requests)
    traps = pitfalls.find(records.load(db, Stumble, start), names)
    return Suggestions(
        [each for each in fresh if _is_open(each, choices) and not _is_over(each, every)],
        [each for each in traps if _is_open(each, choices) and not _is_over(each, every)],
        [each for each in misses if _is_open(each, choices)],
        unused.find(skills, library, every, wanted),
        [each for each in doubled if _is_open(each, choices)],
        len(seen),
        len(every) - len(seen),
        min((each.started for each in every), default=""),
        requests,
        skills,
        library,
    )


def standing(db: sqlite3.Connection) -> list[UserChoice]:
    """The user's choices, without those whose change has been undone, or whose file git or the user has removed."""
    choices = records.load(db, UserChoice)
    changes = ledger.load(db) if choices else []
    undone = {change.id for change in changes if change.undone or not Path(change.path).exists()}
    return [each for each in choices if each.change not in undone]


def key_of(found: Suggestion) -> tuple[str, str]:
    """Its kind, and what it is known by when more sessions have changed its id."""
    if isinstance(found, NewSkill):
        return NEW_SKILL, " ".join(found.habit.terms)
    if isinstance(found, Pitfall):
        return PITFALL, found.key
    return MISSED if isinstance(found, Miss) else OVERLAP, found.id


def events_of(found: Suggestion) -> Sequence[SeenRequest | Stumble]:
    if isinstance(found, NewSkill):
        return sorted([*found.habit.requests, *found.habit.as_a_part], key=lambda each: each.time)
    if isinstance(found, Miss):
        return [request for request, _ in found.requests]
    return found.stumbles if isinstance(found, Pitfall) else found.requests


def _is_over(found: Suggestion, every: Sequence[SeenSession]) -> bool:
    """It showed in a few sessions, and work in its projects has gone on without it for longer than it lasted."""
    events = events_of(found)
    projects, first, last = {each.project for each in events}, events[0].time, events[-1].time
    later = [each.started for each in every if each.project in projects and each.started > last]
    lasted = max(clock.parse(last) - clock.parse(first), _QUIET)
    is_few = len({each.session for each in events}) < _QUIET_SESSIONS
    return is_few and len(later) >= _QUIET_SESSIONS and clock.parse(max(later)) - clock.parse(last) > lasted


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

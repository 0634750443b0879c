"""What came of the candidates that the user acted on: whether the skill is used, and whether the pitfall came back."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from abstract.curate import candidates, habits, pitfalls, records, suggestions
from abstract.curate.records import SeenRequest, SeenSession, Stumble, UserChoice
from abstract.markup import one_line
from abstract.terminal import plural

USED, NOT_USED, CAME_BACK, GONE, TOO_EARLY = "used", "not_used", "came_back", "gone", "too_early"

_CHANCES = 3  # sessions


class Sequel(NamedTuple):
    kind: str
    summary: str
    skill: str | None
    change: str | None
    applied: str
    verdict: str
    sessions_before: int  # that showed it
    chances: int  # the sessions since that could have shown it
    uses: int
    again: int  # the sessions since in which the job was done by hand, or the error was met

    def lines(self) -> list[str]:
        title = f"{self.skill}: {self.summary}" if self.skill and self.skill not in self.summary else self.summary
        return [f"{one_line(title, 160)} ({self.change or 'by you'}, {self.applied[:10]})", f"  {self._outcome()}"]

    def _outcome(self) -> str:
        since = plural(self.chances, "session")
        if self.skill and self.kind != candidates.PITFALL:
            by_hand = f"; the request went without it in {plural(self.again, 'session')}" * bool(self.again)
            return f"{self.verdict.replace('_', ' ')}: {plural(self.uses, 'run')} in {since} since{by_hand}"
        met = f"met in {self.again} of {since} at the same work since, and in {self.sessions_before} before"
        return f"{self.verdict.replace('_', ' ')}: {met}"


def gather(db: sqlite3.Connection) -> list[Sequel]:
    """Oldest first. Transcripts are read only if there is something to follow."""
    acted: dict[tuple[str, str, str], list[UserChoice]] = {}
    for each in suggestions.standing(db):
        if each.answer != suggestions.DECLINED and (
            each.skill or each.kind in (candidates.PITFALL, candidates.NEW_SKILL)
        ):
            acted.setdefault((each.time, each.kind, each.key), []).append(each)
    if not acted:
        return []
    from abstract.curate import intake  # most users have nothing to follow, and need not pay for this

    intake.catch_up(db)
    start = min(acted)[0]
    sessions, requests = records.load(db, SeenSession, start), records.load(db, SeenRequest, start)
    stumbles = records.load(db, Stumble)
    return [_sequel(same, sessions, requests, stumbles) for same in acted.values()]


def _sequel(
    same: Sequence[UserChoice], sessions: Sequence[SeenSession], requests: Sequence[SeenRequest], met: Sequence[Stumble]
) -> Sequel:
    """`same` is one choice, once for each project."""
    choice, projects = same[0], {each.project for each in same}
    uses = [each.id for each in sessions for time in each.used.get(choice.skill, ()) if time > choice.time]
    if choice.kind == candidates.PITFALL:
        its = [each for each in met if pitfalls.key_of(each) == choice.key]
        again, jobs = (
            {each.session for each in its if each.time > choice.time},
            {job for each in its for job in each.job.split()},
        )
        at_it = {each.id for each in sessions if any(each.did.get(job, "") > choice.time for job in jobs)}
        chances = len(at_it | again | set(uses))
        verdict = CAME_BACK if again else GONE if chances >= _CHANCES else TOO_EARLY
    else:
        terms = choice.key.split() if choice.kind == candidates.NEW_SKILL else []
        later = [each for each in requests if each.time > choice.time]
        later = [each for each in later if (choice.skill not in each.skills if choice.skill else not each.skills)]
        again = {each.session for each in later if terms and habits.asks_for(each.text, terms)}
        here = {each.id for each in sessions if each.started > choice.time and each.project in projects}
        chances = len(here | again | set(uses))
        has_had_time = chances >= 3 * _CHANCES
        if choice.skill:
            verdict = USED if uses else NOT_USED if again or has_had_time else TOO_EARLY
        else:  # a standing instruction has worked if the person no longer says it
            verdict = CAME_BACK if again else GONE if has_had_time else TOO_EARLY
    known = (choice.kind, choice.summary, choice.skill or None, choice.change or None, choice.time)
    return Sequel(*known, verdict, choice.sessions, chances, len(uses), len(again))

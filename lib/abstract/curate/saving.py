"""What acting on a candidate would save in a working week, and whether that is worth the user's time."""

from __future__ import annotations

import bisect
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from abstract.curate import missed, pitfalls
from abstract.curate.candidates import Suggestion, events_of
from abstract.curate.missed import Miss
from abstract.curate.new_skills import NewSkill
from abstract.curate.pitfalls import Pitfall
from abstract.curate.records import MEMORY, SeenSession

STOPPED, SMALL = "stopped", "small"

# Savings are in typed words, or what is as tiresome.
_A_GUESS, _A_STEP, _A_FAILURE, _A_TURN, _MOST_WORDS = 2, 6, 8, 10, 40
_WORTH_IT = 20  # in a week
_MUCH = 0.15  # of all sessions
_WEEK, _HALF_LIFE = 5, 10  # working days
_MOST_IN_A_DAY = 3  # sessions; more are one piece of work
_BURST, _A_PAUSE = 2, 3  # days
_MANY, _QUIET = 10, 10  # sessions


class Saving(NamedTuple):
    weekly: int
    held_back: str  # why, or empty


class Calendar:
    """The days on which there was any work. Time away from the keyboard ages nothing."""

    def __init__(self, sessions: Sequence[SeenSession], times: Sequence[str]) -> None:
        self.sessions = sessions
        self._days = sorted({time[:10] for time in (*times, *(each.started for each in sessions))})
        self._whole = sum(map(self._weight, self._days)) or 1

    def pace(self, found: Suggestion) -> float:
        """The sessions that show it in a working week, going mostly by the latest weeks."""
        days = Counter(day for day, _ in {(each.time[:10], each.session) for each in events_of(found)})
        return _WEEK * sum(self._weight(day) * min(count, _MOST_IN_A_DAY) for day, count in days.items()) / self._whole

    def has_stopped(self, found: Suggestion) -> bool:
        """Work in its projects has gone on without it for too long, given how long it lasted."""
        events = events_of(found)
        projects, first, last = {each.project for each in events}, events[0].time, events[-1].time
        # A work tree is often used for one task only, so with several, any project's sessions count.
        later = [s.started for s in self.sessions if s.started > last and (len(projects) > 2 or s.project in projects)]
        silent, lasted = len({time[:10] for time in later} - {last[:10]}), self._age(first) - self._age(last) + 1
        is_a_burst = len({each.time[:10] for each in events}) <= _BURST
        is_few = len({each.session for each in events}) < _MANY
        return len(later) >= _QUIET and silent >= max(
            _A_PAUSE, 0 if is_a_burst else lasted / 2 if is_few else 2 * lasted
        )

    def _age(self, time: str) -> int:
        return len(self._days) - bisect.bisect_right(self._days, time[:10])

    def _weight(self, day: str) -> float:
        return float(0.5 ** (self._age(day) / _HALF_LIFE))


def of(found: Suggestion, calendar: Calendar) -> Saving:
    """What is plainly right and cheap to do is offered however seldom it comes up, as long as it does."""
    each_time, is_plain = _each_time(found)
    sessions = len({each.session for each in events_of(found)})
    weekly = round(each_time * calendar.pace(found) * max(sessions - 1, 1) / max(sessions, 1))  # the first time is free
    is_much_of_the_work = each_time and sessions >= _MUCH * len(calendar.sessions)
    if isinstance(found, (NewSkill, Pitfall)) and calendar.has_stopped(found):
        return Saving(0, STOPPED)
    return Saving(weekly, "" if is_plain or is_much_of_the_work or weekly >= _WORTH_IT else SMALL)


def _each_time(found: Suggestion) -> tuple[float, bool]:
    """What one session would be spared, and whether the candidate is plainly right."""
    if isinstance(found, NewSkill):
        if not found.home:
            return 0, False
        work = _A_TURN if found.home == MEMORY else _A_STEP * (found.steps + len(found.then))
        return min(found.retyped, _MOST_WORDS) + work, found.is_substantial
    if isinstance(found, Pitfall):
        if not found.has_advice:
            return 0, False
        failures = len(found.stumbles) / len({each.session for each in found.stumbles})
        asked = _each_time(found.asked)[0] if found.asked else 0
        cost = _A_GUESS if found.kind == pitfalls.GUESS else _A_FAILURE
        return cost * failures + asked, found.kind in (pitfalls.MISLED, pitfalls.REPAIRED)
    if isinstance(found, Miss):
        can_act = bool(found.skill.component) or found.remedy == missed.SHARE
        return _A_TURN * (1 + can_act), can_act
    return _A_TURN, True

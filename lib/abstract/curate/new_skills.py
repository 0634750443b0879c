"""The requests that recur and take several steps, for which there is no skill."""

from __future__ import annotations

import re
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from abstract import clock
from abstract.curate import habits
from abstract.curate.habits import Habit
from abstract.curate.procedures import UsualCommand, is_housekeeping, is_routine, usual_commands
from abstract.curate.records import SeenRequest
from abstract.runs import gates
from abstract.text import words

_MOSTLY = 0.55  # of its sessions, for a command to be particular to it
_PARTICULAR = 3  # times as often as after other requests
_TELLING_WORDS = 4
_MOST_STEPS, _MANY_SESSIONS = 8, 5
_PRINTED = re.compile(
    r"(?i)^\W*(?:\d+ +\||at \S+[ :]|❯|⎿)|\b(?:\w*error|\w*exception|traceback|fatal|hook)\b[^:]{0,20}:|[{;]$"
)
_FAILING = re.compile(r"(?i)\bfail(?:s|ed|ing)?\b")  # news of the work, whose cure differs each time


class NewSkill(NamedTuple):
    id: str
    habit: Habit
    sessions: int
    commands: list[UsualCommand]  # in their usual order
    files: list[str]
    calls: int  # the median
    weight: float  # how much a skill would save


def find(found: Iterable[Habit], requests: Sequence[SeenRequest]) -> list[NewSkill]:
    """Best first."""
    everywhere = Counter(job for request in requests for job, _ in request.commands)
    weighed = (_weighed(habit, everywhere, len(requests)) for habit in found)
    return sorted((each for each in weighed if each.weight), key=lambda each: (-each.weight, each.id))


def _weighed(habit: Habit, everywhere: Counter[str], total: int) -> NewSkill:
    """A skill must have something to hold: instructions that are retyped, or a way of working that is found anew."""
    requests, sessions = habit.requests, habits.sessions([*habit.requests, *habit.as_a_part])
    commands, here = usual_commands(requests), Counter(job for each in requests for job, _ in each.commands)
    said = " ".join([habit.wording, *(text for text, _ in habit.standing)])

    def is_particular(job: str) -> bool:
        elsewhere = (everywhere[job] - here[job]) / max(total - len(requests), 20)
        return not is_routine(job) and here[job] / len(requests) >= _PARTICULAR * elsewhere

    changed = Counter(path for _, path in {(each.session, path) for each in requests for path in each.files})
    files = sorted(path for path, count in changed.items() if count >= max(2, 0.6 * habits.sessions(requests)))
    calls = round(statistics.median(each.calls for each in requests))
    sayers = Counter(term for each in requests for term in words.stems(each.text))
    asked = {term for term in words.stems(said) if sayers[term] >= max(habits.FEWEST_SESSIONS, len(requests) / 4)}
    retyped = words.weight(asked)
    particular = sum(
        is_particular(each.job) for each in commands if each.sessions >= _MOSTLY * habits.sessions(requests)
    )
    named = sum(not is_housekeeping(each.job) and bool(words.stems(each.job) & asked) for each in commands)
    is_frequent = sessions >= _MANY_SESSIONS
    reasons = (
        particular,
        files and retyped >= (3 if is_frequent else _TELLING_WORDS),
        retyped >= _TELLING_WORDS and len(habit.standing) + named >= 2,
        retyped >= _TELLING_WORDS + 1 and is_frequent,
        retyped >= 2 * _TELLING_WORDS,
    )
    has_steps = calls >= 2 or len(habit.standing) >= 2
    is_a_reply = not particular and (gates.opens_with_a_go_ahead(habit.wording) or _FAILING.search(habit.wording))
    is_a_paste = _is_output(habit) or (not (is_frequent or commands or files) and _is_one_episode(habit))
    worthy = has_steps and any(reasons) and not is_a_reply and not is_a_paste
    weight = sessions * (min(particular + bool(files), 3) + min(retyped, 24) / 8) if worthy else 0
    return NewSkill(requests[0].id[:8], habit, sessions, commands, files, calls, weight)


def _is_output(habit: Habit) -> bool:
    """Something that a program printed."""
    printed = [bool(_PRINTED.search(line)) for line in (habit.wording, *(text for text, _ in habit.standing))]
    return printed[0] or 2 * sum(printed) > len(printed)


def _is_one_episode(habit: Habit) -> bool:
    """The same material, handed in again with other words around it while one problem was being chased."""
    first, last = (clock.parse(habit.requests[end].time) for end in (0, -1))
    is_varied = len({each.text for each in habit.requests}) > 1
    return is_varied and len(habit.standing) >= 2 and ((last - first).days < 1 or len(habit.standing) > _MOST_STEPS)

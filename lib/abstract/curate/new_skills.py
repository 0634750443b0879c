"""What each habit that has no skill should become: a skill, a standing instruction, or nothing."""

from __future__ import annotations

import re
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from abstract import clock
from abstract.curate import habits, procedures
from abstract.curate.habits import Habit
from abstract.curate.procedures import UsualCommand
from abstract.curate.records import MEMORY, SKILL, SeenRequest, SeenSession
from abstract.curate.regrouping import Trail
from abstract.runs import gates
from abstract.runs.patterns.counting import HOUSEKEEPING
from abstract.session import run_id
from abstract.text import words

_MOSTLY = 0.55  # of its sessions, for a command or a file to be one of its steps
_TELLING_WORDS = 4
_MOST_INSTRUCTIONS, _MANY_SESSIONS = 8, 5
_GROPING = 5  # calls; with fewer, the model knows its way with a common tool
_UNDER_WAY = 120  # seconds into a session
_FAILING = re.compile(r"(?i)\bfail(?:s|ed|ing)?\b")  # news of the work, whose cure differs each time


class NewSkill(NamedTuple):
    id: str
    habit: Habit
    commands: list[UsualCommand]  # in their usual order
    files: list[str]
    calls: int  # the median
    retyped: float  # words
    steps: int  # the commands and files that are its own
    home: str = ""  # empty if it has too little to hold
    then: Sequence[NewSkill] = ()  # what the person asks for next

    @property
    def is_substantial(self) -> bool:
        """It has a procedure that no model could know, or a list of instructions."""
        own = sum(not procedures.is_routine(each.job) and not procedures.is_common(each.job) for each in self.commands)
        return min(own, self.steps) >= 2 or len(self.habit.standing) >= 2


def find(found: Iterable[Habit], requests: Sequence[SeenRequest], seen: Mapping[str, SeenSession]) -> list[NewSkill]:
    everywhere = Counter(job for request in requests for job, _ in request.commands)
    measured = (_measured(habit, everywhere, len(requests)) for habit in found)
    trail = Trail(requests)
    jobs = [each._replace(home=_home(each, seen, trail)) for each in measured if _is_a_job(each)]
    return _with_their_sequels(jobs, trail)


def _measured(habit: Habit, everywhere: Counter[str], total: int) -> NewSkill:
    requests, least = habit.requests, max(2, _MOSTLY * habits.sessions(habit.requests))
    said = words.stems(" ".join([habit.wording, *(text for text, _ in habit.standing)]))
    sayers = Counter(term for each in requests for term in words.stems(each.text))
    asked = {term for term in said if sayers[term] >= max(habits.FEWEST_SESSIONS, len(requests) / 4)}
    if habit.is_a_rider:  # the calls are those of the jobs that it came with
        return NewSkill(run_id(requests[0].id, *habit.terms)[:8], habit, [], [], 0, words.weight(asked), 0)
    commands, here = procedures.usual(requests), Counter(job for each in requests for job, _ in each.commands)
    own = [
        each
        for each in commands
        if each.sessions >= least and not procedures.is_routine(each.job)
        if procedures.stands_out(here[each.job], len(requests), everywhere[each.job], total)
    ]
    changed = Counter(path for _, path in {(each.session, path) for each in requests for path in each.files})
    files = sorted(path for path, count in changed.items() if count >= least)
    # "Commit" is no procedure, but "commit and update the changelog" is one of two steps.
    named = any(each not in own and words.stems(each.job.split()[-1]) & asked for each in commands if each.job)
    steps = len(own) + len(files) + bool(named and (own or files))
    calls = round(statistics.median(each.calls for each in requests))
    return NewSkill(requests[0].id[:8], habit, commands, files, calls, words.weight(asked), steps)


def _is_a_job(found: NewSkill) -> bool:
    """Not a go-ahead, a topic, news of a failure, a plain commit or pasted output."""
    habit = found.habit
    said = set(habit.terms).union(*(words.stems(text) for text, _ in habit.standing))
    if _is_output(habit) or said <= HOUSEKEEPING:
        return False
    if habit.is_a_rider:
        return True
    is_frequent = habits.sessions([*habit.requests, *habit.as_a_part]) >= _MANY_SESSIONS
    has_commands = not all(procedures.is_routine(each.job) for each in found.commands)
    is_a_reply = not has_commands and (gates.opens_with_a_go_ahead(habit.wording) or _FAILING.search(habit.wording))
    is_a_paste = not (is_frequent or found.commands or found.files) and _is_one_episode(habit)
    fewest_words = _TELLING_WORDS * (1 if is_frequent or len(habit.standing) >= 2 else 2)
    has_work = found.calls >= 2 or (len(habit.standing) >= 2 and not _quotes_output(habit))
    return has_work and bool(found.steps or found.retyped >= fewest_words) and not is_a_reply and not is_a_paste


def _home(found: NewSkill, seen: Mapping[str, SeenSession], trail: Trail) -> str:
    """A skill holds instructions or a procedure. What belongs to every job, and to none, is a line for CLAUDE.md."""
    habit = found.habit
    if habit.is_a_rider or habits.sessions(habit.as_a_part) > habits.sessions(habit.requests):
        return MEMORY
    has_instructions = found.retyped >= _TELLING_WORDS * (1 if habit.standing else 2)
    is_common = not found.files and all(procedures.is_common(each.job) for each in found.commands)
    has_a_procedure = found.calls >= _GROPING if is_common or found.steps == len(found.files) else True
    if has_instructions or (found.steps >= 1 + (is_common or bool(found.files)) and has_a_procedure):
        return SKILL
    return MEMORY if _is_a_reminder(found, seen, trail) else ""


def _is_a_reminder(found: NewSkill, seen: Mapping[str, SeenSession], trail: Trail) -> bool:
    """The same words each time, after other work, and then the model makes the change that it had left out."""
    requests = found.habit.requests

    def comes_late(request: SeenRequest) -> bool:
        began = seen[request.session].started if request.session in seen else request.time
        return (
            bool(trail.before(request)) or (clock.parse(request.time) - clock.parse(began)).total_seconds() > _UNDER_WAY
        )

    usual = habits.terms_of(found.habit.wording)
    bare = [each for each in requests if len(habits.terms_of(each.text) - usual) < 2 and comes_late(each)]
    has_effect = 2 * sum(bool(each.files) for each in requests) >= len(requests)
    return habits.sessions(bare) >= _MANY_SESSIONS and len(bare) >= 0.75 * len(requests) and has_effect


def _with_their_sequels(found: Sequence[NewSkill], trail: Trail) -> list[NewSkill]:
    """A request that only ever follows another is that one's last step."""
    kept: dict[str, NewSkill] = {}
    holder: dict[str, str] = {}
    for each in sorted(found, key=lambda each: (-habits.sessions(each.habit.requests), each.habit.requests[0].time)):
        near = Counter(holder[id] for request in each.habit.requests for id in trail.before(request) if id in holder)
        first = next((kept[id] for id, _ in near.most_common(1) if trail.follows(each.habit, kept[id].habit)), None)
        if first and not each.is_substantial and not each.habit.as_a_part:
            kept[first.id] = first._replace(then=[*first.then, each])
            continue
        kept[each.id] = each
        holder.update({request.id: each.id for request in each.habit.requests if each.home == SKILL})
    return list(kept.values())


def _is_output(habit: Habit) -> bool:
    """Something that a program printed."""
    printed = [habits.is_printed(line) for line in (habit.wording, *(text for text, _ in habit.standing))]
    return printed[0] or 2 * sum(printed) > len(printed)


def _quotes_output(habit: Habit) -> bool:
    return 2 * sum(any(map(habits.is_printed, each.text.split("\n"))) for each in habit.requests) > len(habit.requests)


def _is_one_episode(habit: Habit) -> bool:
    """The same material, handed in again with other words around it while one problem was being chased."""
    first, last = (clock.parse(habit.requests[end].time) for end in (0, -1))
    is_varied = len({each.text for each in habit.requests}) > 1
    is_long = len(habit.standing) > _MOST_INSTRUCTIONS
    return is_varied and len(habit.standing) >= 2 and ((last - first).days < 1 or is_long)

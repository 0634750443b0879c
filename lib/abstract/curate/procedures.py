"""The commands that served a request, and which of them say something about it."""

from __future__ import annotations

import functools
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from abstract.curate import habits
from abstract.curate.records import SeenRequest

_IN_MANY = 0.3  # of its sessions, for a command to be one of its steps
_MOSTLY = 0.6
_MOST_STEPS = 8
_CHECKING = re.compile(r"\b(?:\w*tests?|lint|fmt|format|vet|build|\w*check|tsc|validate|sed|python)\b")
# Any model commits and opens a pull request unaided, so these alone are no procedure.
_A_LOOK = re.compile(r"git (?:status|diff|log|show|add|branch|rev-parse)\b")
_HOUSEKEEPING = re.compile(r"git (?:checkout|commit|fetch|pull|push|remote|switch)\b|gh pr create")
_UTILITIES = frozenset({"", "awk", "basename", "cp", "git", "jq", "mv", "node", "rg", "rm", "sleep", "xargs"})
_A_RUNNER = re.compile(r"(?:^| )(?:npm|pnpm|yarn|bunx?|npx|uv|mise|poetry)(?: run| exec)?$")  # of who knows what
_COMMON = ("git ", "gh ", "glab ")
_PARTICULAR = 3  # times as often as after other requests


class UsualCommand(NamedTuple):
    job: str
    command: str  # a typical one that worked
    sessions: int


def usual(requests: Sequence[SeenRequest]) -> list[UsualCommand]:
    ran: dict[str, list[tuple[int, str, str]]] = defaultdict(list)
    for request in requests:
        for place, (job, command) in enumerate(request.commands):
            ran[job].append((place, command, request.session))
    least = max(2, _IN_MANY * habits.sessions(requests))
    common = [
        UsualCommand(job, _typical([command for _, command, _ in each[-20:]]), len({session for *_, session in each}))
        for job, each in ran.items()
        if len(each) >= least
    ]
    common = sorted((each for each in common if each.sessions >= least), key=lambda each: -each.sessions)[:_MOST_STEPS]
    return sorted(common, key=lambda each: statistics.mean(place for place, *_ in ran[each.job]))


def served_alike(requests: Sequence[SeenRequest]) -> list[SeenRequest]:
    """If most ran the same commands, without those that ran others instead: they are for another job."""
    ran = [{job for job, _ in each.commands if not is_routine(job)} for each in requests]
    counts = Counter(job for own in ran for job in own)
    mostly = {job for job, count in counts.items() if count >= _MOSTLY * sum(map(bool, ran))}
    common = {job for job, count in counts.items() if count >= _IN_MANY * len(requests)}
    return [each for each, own in zip(requests, ran) if mostly <= own or own <= common]


def _typical(commands: Sequence[str]) -> str:
    """The one whose words the others have most, and whole if any is. Of equals, the latest."""
    counts = Counter(word for command in commands for word in set(command.split()))

    def likeness(command: str) -> tuple[bool, float]:
        return not command.endswith("…"), sum(counts[word] - len(commands) / 2 for word in set(command.split()))

    return max(reversed(commands), key=likeness)


def housekeeping(job: str) -> str:
    """The job by itself, if it is one whose arguments are only that day's."""
    found = _A_LOOK.search(job) or _HOUSEKEEPING.search(job)
    return found[0] if found else ""


def is_a_look(job: str) -> bool:
    """At the state of the repository."""
    return bool(_A_LOOK.search(job))


@functools.cache
def is_routine(job: str) -> bool:
    """Any change takes a few utilities and ends with the project's checks and a commit, whatever was asked."""
    return job in _UTILITIES or any(each.search(job) for each in (_A_LOOK, _HOUSEKEEPING, _CHECKING, _A_RUNNER))


def is_common(job: str) -> bool:
    """Every project has the tool, so the model knows it."""
    return job.startswith(_COMMON) or is_routine(job)


def stands_out(here: int, requests: int, everywhere: int, total: int) -> bool:
    """Whether a command that served `here` of some requests is particular to them."""
    return here / requests >= _PARTICULAR * (everywhere - here) / max(total - requests, 20)

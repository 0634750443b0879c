"""The commands that served a request, and which of them say something about it."""

from __future__ import annotations

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from abstract.curate import habits
from abstract.curate.records import SeenRequest

_IN_MANY = 0.3  # of its sessions, for a command to be one of its steps
_MOST_STEPS = 8
_CHECKING = re.compile(r"\b(?:\w*tests?|lint|fmt|format|vet|build|\w*check|tsc|validate|sed|python)\b")
# Any model commits and opens a pull request unaided, so these alone are no procedure.
_HOUSEKEEPING = tuple(
    [
        f"git {verb}"
        for verb in [
            "add",
            "branch",
            "checkout",
            "commit",
            "diff",
            "fetch",
            "log",
            "pull",
            "push",
            "remote",
            "rev-parse",
            "show",
            "status",
            "switch",
        ]
    ]
    + ["gh pr create"]
)


class UsualCommand(NamedTuple):
    job: str
    command: str  # a typical one that worked
    sessions: int


def usual_commands(requests: Sequence[SeenRequest]) -> list[UsualCommand]:
    ran: dict[str, list[tuple[int, str, str]]] = defaultdict(list)
    for request in requests:
        for place, (job, command) in enumerate(request.commands):
            ran[job].append((place, command, request.session))
    least = max(2, _IN_MANY * habits.sessions(requests))
    usual = [
        UsualCommand(job, _typical([command for _, command, _ in each[-20:]]), len({session for *_, session in each}))
        for job, each in ran.items()
        if len(each) >= least
    ]
    usual = sorted((each for each in usual if each.sessions >= least), key=lambda each: -each.sessions)[:_MOST_STEPS]
    return sorted(usual, key=lambda each: statistics.mean(place for place, *_ in ran[each.job]))


def _typical(commands: Sequence[str]) -> str:
    """The one whose words the others have most, and whole if any is. Of equals, the latest."""
    counts = Counter(word for command in commands for word in set(command.split()))

    def likeness(command: str) -> tuple[bool, float]:
        return not command.endswith("…"), sum(counts[word] - len(commands) / 2 for word in set(command.split()))

    return max(reversed(commands), key=likeness)


def is_housekeeping(job: str) -> bool:
    return any(each in job for each in _HOUSEKEEPING)


def is_routine(job: str) -> bool:
    """Any change ends with the project's checks and a commit, whatever was asked."""
    return is_housekeeping(job) or bool(_CHECKING.search(job))

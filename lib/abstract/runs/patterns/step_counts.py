"""How often each of a skill's steps was followed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from abstract.runs.facts import Facts
from abstract.skill import steps
from abstract.text import shell

_TELLING_FIRST = ("failed", "altered", "followed", "skipped")


class StepCount(NamedTuple):
    """`followed` includes the runs that altered it or in which it failed. The rest of `applicable` skipped it."""

    line: int
    end: int
    observable: bool
    followed: int
    applicable: int
    altered: int
    failed: int


def count(text: str, facts: Iterable[Facts]) -> list[StepCount]:
    """Lines are those of `text`. A run of another version counts for the steps that its text had too."""
    ways = Counter(tuple(each.demands.items()) for each in facts)  # most runs go one of a few ways
    known, unclear, found = [(dict(way), runs) for way, runs in ways.items()], _unclear(text), []
    for step in steps.extract(text):
        keys = [demand.key for demand in step.demands if demand.key not in unclear]
        tally: Counter[str | None] = Counter()
        for demands, runs in known if keys else ():
            states = {demands.get(key) for key in keys}
            tally[next((state for state in _TELLING_FIRST if state in states), None)] += runs
        followed = tally["followed"] + tally["altered"] + tally["failed"]
        found.append(
            StepCount(
                step.line,
                step.end,
                bool(keys),
                followed,
                followed + tally["skipped"],
                tally["altered"],
                tally["failed"],
            )
        )
    return found


def _unclear(text: str) -> set[str]:
    """A run's `ls` or `grep` is known only by the program, so where several steps have one it tells of none."""
    everyday = (
        {each.key for each in step.demands if each.command and each.command.program in shell.INCIDENTAL}
        for step in steps.extract(text)
    )
    return {key for key, times in Counter(key for keys in everyday for key in keys).items() if times > 1}

"""One skill's runs in numbers, and which of the numbers are worth a word."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from abstract.runs import marks, old_logs
from abstract.runs.records import Rating, Run

HIGH_FAILURE_RATE, EXCESSIVE_FAILURES = "high_failure_rate", "excessive_failures"
LOW_RATING, SLOW_EXECUTION = "low_rating", "slow_execution"
ISSUES = (HIGH_FAILURE_RATE, EXCESSIVE_FAILURES, LOW_RATING, SLOW_EXECUTION)

RUNS_FOR_A_RATE = 5

_POOR_RATE, _MANY_FAILURES, _POOR_RATING = 70, 10, 3.5
_ERRORS = 3


class Rates(NamedTuple):
    """A run whose outcome is unknown counts in `runs` and stays out of the rate."""

    skill: str
    runs: int = 0
    judged: int = 0
    success_rate: float | None = None  # 0 to 100
    failures: int = 0
    mean_ms: float = 0
    own_mean_ms: float = 0  # in the commands that the skill itself gives
    own_max_ms: float = 0
    rating: float | None = None
    errors: tuple[str, ...] = ()  # newest first
    friction: tuple[str, ...] = ()  # commonest first
    suggestions: tuple[str, ...] = ()
    partial: int = 0  # runs that got past a fault: they lower the rate, and are no failures


def count(skill: str, runs: Sequence[Run], ratings: Mapping[str, Rating]) -> Rates:
    """`runs` come oldest first, and `ratings` by run."""
    if not runs:
        return Rates(skill)
    outcomes = Counter(run.outcome for run in runs)
    judged = len(runs) - outcomes["unknown"]
    rated = [ratings[run.id] for run in runs if run.id in ratings]
    marked = (mark for run in reversed(runs) for mark in run.marks)
    errors = dict.fromkeys(mark.summary for mark in marked if mark.counts or mark.kind == old_logs.LOGGED)
    return Rates(
        skill=skill,
        runs=len(runs),
        judged=judged,
        success_rate=100 * outcomes["success"] / judged if judged else None,
        failures=outcomes["failure"],
        partial=outcomes["partial"],
        mean_ms=sum(run.duration_ms for run in runs) / len(runs),
        own_mean_ms=sum(run.prescribed_ms for run in runs) / len(runs),
        own_max_ms=max(run.prescribed_ms for run in runs),
        rating=sum(each.rating for each in rated) / len(rated) if rated else None,
        errors=tuple(errors)[:_ERRORS],
        friction=_commonest(remark for each in rated for remark in each.friction),
        suggestions=_commonest(remark for each in rated for remark in each.suggestions),
    )


def issues(tally: Rates) -> dict[str, str]:
    """Each type of issue that the numbers show, with its metric."""
    found = {}
    if tally.judged >= RUNS_FOR_A_RATE and tally.success_rate is not None and tally.success_rate < _POOR_RATE:
        found[HIGH_FAILURE_RATE] = f"{tally.success_rate:.1f}% success rate"
    if tally.failures > _MANY_FAILURES:
        found[EXCESSIVE_FAILURES] = f"{tally.failures} failures"
    if tally.rating is not None and tally.rating < _POOR_RATING:
        found[LOW_RATING] = f"{tally.rating:.1f}/5.0 rating"
    if tally.own_mean_ms > marks.SLOW_MS:
        found[SLOW_EXECUTION] = f"{tally.own_mean_ms / 1000:.1f}s average"
    return found


def median(values: Sequence[int]) -> int | None:
    return int(statistics.median(values)) if values else None


def _commonest(remarks: Iterable[str]) -> tuple[str, ...]:
    return tuple(remark for remark, _ in Counter(remarks).most_common())

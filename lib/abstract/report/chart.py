"""Count one skill's outcomes in equal steps of time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from abstract import clock
from abstract.runs.records import Run

OUTCOMES = ("success", "partial", "failure", "unknown")

_MINUTE, _HOUR, _DAY, _WEEK = 60, 3600, 86_400, 7 * 86_400
_STEPS = (_MINUTE, 10 * _MINUTE, _HOUR, 6 * _HOUR, _DAY, _WEEK, 4 * _WEEK, 52 * _WEEK)
_FEWEST_BARS, _MOST_BARS = 12, 48
_FIRST_MONDAY = 4 * _DAY  # of 1970


def seconds(stamp: str) -> int:
    return int(clock.parse(stamp).timestamp())


def bars(runs: Sequence[Run], events: Sequence[str], offset: int) -> dict[str, Any] | None:
    """The axis covers the runs and the `events`. Days begin at midnight, `offset` seconds east of UTC."""
    if not runs:
        return None
    times = [seconds(run.started) for run in runs]
    shown = [*times, *map(seconds, events)]
    first, last = min(shown), max(shown)
    step = _step(last - first)
    end = last - (last + offset - _FIRST_MONDAY) % step + step
    count = max(_FEWEST_BARS, (end - 1 - first) // step + 1)
    start = end - count * step
    counts = [[0] * len(OUTCOMES) for _ in range(count)]
    for time, run in zip(times, runs):
        counts[(time - start) // step][OUTCOMES.index(run.outcome)] += 1
    return {"start": start, "step": step, "bars": counts}


def _step(span: int) -> int:
    if span < _MINUTE:  # one moment: its day says more than its minute
        return _DAY
    return next((step for step in _STEPS if span < step * _MOST_BARS), (span // _MOST_BARS // _WEEK + 1) * _WEEK)

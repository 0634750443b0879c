"""Did a rate change? Fisher's exact test, at a level low enough to be repeated after every run.

The levels are such that, with no real change, the chance of ever calling one is under 5% at any base rate, for any
number of runs before and a look after each run since, up to `HORIZON` a side. `benchmarks/verdicts.py` computes it.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

IMPROVED, REGRESSED, NO_CLEAR_CHANGE, TOO_FEW_RUNS = "improved", "regressed", "no_clear_change", "too_few_runs"

HORIZON = 100  # runs used on each side
ENOUGH_SINCE = 20  # after so many runs, silence is an answer, though later runs can still overturn it
ENOUGH_BEFORE = 3  # fewer say nothing about the old text

# (most runs before, one-sided level). A short baseline can take few values, so chance has fewer ways to cross.
_LEVELS = ((3, 0.03), (6, 0.02), (16, 0.01), (30, 0.0075), (HORIZON, 0.005))
_STRICTEST = 0.003  # any lower, and a fault in half of 20 runs would need over 12 clean ones
_STILL_STANDS = 0.05
_Z_95 = 1.959964


class Decision(NamedTuple):
    """`runs_needed` is 0 once decided, and None when no number of later runs would do."""

    verdict: str
    runs_needed: int | None
    runs_used: int = 0  # the runs since that it took


def decide(before: Sequence[bool], since: Sequence[bool], among: int = 1) -> Decision:
    """Judge from whether each run went well, oldest first, at most `HORIZON` a side.

    A fault that was picked from `among` several for being frequent tends to fade by itself, so it is held to more.
    """
    if len(before) < ENOUGH_BEFORE:
        return Decision(TOO_FEW_RUNS, None)
    baseline, successes = (sum(before), len(before)), sum(since)
    level = _level(len(before), among)
    # A call stands through an unlucky run or two, and is withdrawn only when the evidence has really gone.
    if leaning := call(*baseline, successes, len(since), _STILL_STANDS):
        for runs, so_far in enumerate(itertools.accumulate(map(int, since)), 1):
            if call(*baseline, so_far, runs, level) == leaning:
                return Decision(leaning, 0, runs)
    if len(since) >= ENOUGH_SINCE:
        return Decision(NO_CLEAR_CHANGE, 0, ENOUGH_SINCE)
    return Decision(TOO_FEW_RUNS, _runs_needed(*baseline, successes, len(since), level))


def can_improve(before: Sequence[bool], among: int = 1) -> bool:
    """Whether `ENOUGH_SINCE` perfect runs would be called an improvement."""
    if len(before) < ENOUGH_BEFORE:
        return False
    return call(sum(before), len(before), ENOUGH_SINCE, ENOUGH_SINCE, _level(len(before), among)) == IMPROVED


def call(old_successes: int, old_runs: int, successes: int, runs: int, level: float | None = None) -> str:
    """What one look shows: improved, regressed or nothing."""
    lead = successes * old_runs - old_successes * runs
    if lead == 0:
        return ""
    if lead < 0:
        old_successes, successes = old_runs - old_successes, runs - successes
    level = level or _level(old_runs, 1)
    if _chance_of_doing_as_well(old_successes, old_runs, successes, runs) > level:
        return ""
    return IMPROVED if lead > 0 else REGRESSED


@functools.lru_cache(maxsize=4096)
def interval(successes: int, runs: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest at 0 of 3 and 3 of 3."""
    if not runs:
        return 0.0, 1.0
    middle = successes + _Z_95**2 / 2
    spread = _Z_95 * math.sqrt(successes * (runs - successes) / runs + _Z_95**2 / 4)
    return abs(round((middle - spread) / (runs + _Z_95**2), 4)), round((middle + spread) / (runs + _Z_95**2), 4)


@functools.lru_cache(maxsize=65536)
def _chance_of_doing_as_well(old_successes: int, old_runs: int, successes: int, runs: int) -> float:
    """The upper hypergeometric tail: had the same outcomes been dealt at random between before and since."""
    ways = math.comb(old_runs, old_successes) * math.comb(runs, successes)
    tail = share = ways / math.comb(old_runs + runs, old_successes + successes)
    for moved in range(min(old_successes, runs - successes)):
        share *= (old_successes - moved) * (runs - successes - moved)
        share /= (old_runs - old_successes + moved + 1) * (successes + moved + 1)
        tail += share
    return tail


@functools.lru_cache(maxsize=65536)
def _runs_needed(old_successes: int, old_runs: int, successes: int, runs: int, level: float) -> int:
    """Further runs until there is a verdict, if they go as those since did; with none yet, the fewest that could do."""
    rates = [successes / runs] if runs else [0.0, 1.0]
    for more in range(1, ENOUGH_SINCE - runs):
        if any(call(old_successes, old_runs, successes + round(rate * more), runs + more, level) for rate in rates):
            return more
    return ENOUGH_SINCE - runs


def _level(old_runs: int, among: int) -> float:
    return max(next(value for most, value in _LEVELS if old_runs <= most) / among, _STRICTEST)

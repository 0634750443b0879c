"""Tell a change in results from a model's ordinary variation."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from abstract.verify.results import Arm

BETTER, SAME, WORSE, NO_MEASUREMENT = "better", "same", "worse", "no_measurement"

_MOVED = Fraction(1, 2)  # of the runs: one in three is within a model's whims
_DRIFT = 2  # standard deviations

Pair = tuple[Arm, Arm]


def of_case(before: Arm, after: Arm) -> str:
    """Check by check, since a case that failed already can still lose something."""
    if not before.measured or not after.measured:
        return NO_MEASUREMENT
    was, now = _rates(before), _rates(after)
    moves = [now[name] - was[name] for name in was.keys() & now.keys()]
    moves.append(_pass_rate(after) - _pass_rate(before))
    return WORSE if min(moves) <= -_MOVED else BETTER if max(moves) >= _MOVED else SAME


def is_doubtful(before: Arm, after: Arm) -> bool:
    """It moved, but the runs of one text disagree among themselves."""
    split = any(0 < rate < 1 for side in (before, after) for rate in _rates(side).values())
    return split and of_case(before, after) in (BETTER, WORSE)


def overall(pairs: Sequence[Pair]) -> str:
    """A gain in one case does not pay for a loss in another, and a case that was not measured may hide a loss."""
    verdicts, drift = {of_case(*pair) for pair in pairs}, _drift(pairs)
    if WORSE in verdicts or drift < -_DRIFT:
        return WORSE
    if NO_MEASUREMENT in verdicts or not pairs:
        return NO_MEASUREMENT
    return BETTER if BETTER in verdicts or drift > _DRIFT else SAME


def _drift(pairs: Sequence[Pair]) -> float:
    """Small moves that all go one way add up: their sum, in units of what random signs would give."""
    moves = [_pass_rate(after) - _pass_rate(before) for before, after in pairs if before.measured and after.measured]
    total, squares = sum(moves), sum(move * move for move in moves)
    return math.copysign(math.sqrt(total * total / squares), total) if squares else 0.0


def _pass_rate(side: Arm) -> Fraction:
    return Fraction(side.passes, len(side.runs))


def _rates(side: Arm) -> dict[tuple[int, str], Fraction]:
    passes: Counter[tuple[int, str]] = Counter()
    for run in side.runs:
        passes.update({(place, check.name): int(check.passed) for place, check in enumerate(run)})
    return {key: Fraction(count, len(side.runs)) for key, count in passes.items()}

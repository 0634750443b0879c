"""Settings for the improver that its record supports. They are proposed, and never applied."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from typing import Any, NamedTuple

from abstract.improve.learnings import metacognition
from abstract.improve.learnings.metacognition import EFFECTIVE, ENOUGH, HAND_EDIT, OTHER, Group, PastChange
from abstract.improve.learnings.overview import META
from abstract.improve.opportunity import ACT_ABOVE
from abstract.improve.verdicts import significance
from abstract.improvement_memory import ImprovementMemory

_ENOUGH_OF_A_KIND = 3
_LEVEL = 0.05
_LOWEST_WEIGHT, _HIGHEST_WEIGHT, _SMALLEST_STEP = 0.5, 2.0, 0.2
_LONGEST_WAIT = 60


class Adjustment(NamedTuple):
    setting: str
    current: Any
    proposed: Any
    reason: str


def propose(outcomes: Sequence[PastChange], current: Mapping[str, Any]) -> list[Adjustment]:
    """`current` is the `improve` section of the settings. Hand edits say nothing of the improver."""
    ours = [outcome for outcome in outcomes if outcome.kind != HAND_EDIT]
    if len(ours) < ENOUGH:
        return []
    return [
        *_avoid(ours, current["avoid"]),
        *_weights(ours, current["weights"]),
        *_threshold(ours, current["threshold"]),
        *_pending_days(ours, current["pending_days"]),
    ]


def remember(memory: ImprovementMemory, kinds: Sequence[Group]) -> None:
    """One insight about the process for each kind of change that has enough outcomes."""
    for kind in kinds:
        if kind.changes >= _ENOUGH_OF_A_KIND and kind.name not in (HAND_EDIT, OTHER):
            category = "strategy_success" if kind.effective > kind.regression else "strategy_failure"
            evidence = [f"mean change in the share of good runs: {kind.mean_gain:+.3f}"]
            memory.record_insight(META, category, _record(kind), evidence, key=f"kind:{kind.name}")


def _record(kind: Group) -> str:
    return (
        f"Of {kind.changes} changes of the kind '{kind.name}', {kind.effective} helped and {kind.regression} did harm"
    )


def _avoid(outcomes: Sequence[PastChange], avoided: list[str]) -> Iterator[Adjustment]:
    known = {metacognition.kind_name(str(name)) for name in avoided}
    harmful = [
        kind
        for kind in metacognition.grouped(outcomes, lambda outcome: outcome.kind)
        if kind.changes >= _ENOUGH_OF_A_KIND and kind.regression > max(kind.effective, 1)
        if kind.name != OTHER and kind.name not in known
    ]
    if harmful:
        reason = ". ".join(map(_record, harmful))
        yield Adjustment("improve.avoid", avoided, [*avoided, *(kind.name for kind in harmful)], f"{reason}.")


def _weights(outcomes: Sequence[PastChange], weights: Mapping[str, Any]) -> Iterator[Adjustment]:
    """A type's weight is its share of effective changes over that of all, if it differs by more than chance."""
    groups = metacognition.grouped(outcomes, lambda outcome: outcome.issue_type)
    changes, effective = sum(group.changes for group in groups), sum(group.effective for group in groups)
    for group in groups:
        others = effective - group.effective, changes - group.changes
        if group.changes < _ENOUGH_OF_A_KIND or not significance.call(*others, group.effective, group.changes, _LEVEL):
            continue
        ratio = _smoothed(group.effective, group.changes) / _smoothed(effective, changes)
        weight, current = round(min(max(ratio, _LOWEST_WEIGHT), _HIGHEST_WEIGHT), 1), weights.get(group.name, 1.0)
        if not isinstance(current, (int, float)) or round(abs(weight - current), 6) >= _SMALLEST_STEP:
            reason = f"{group.effective} of {group.changes} such changes helped, against {others[0]} of {others[1]}."
            yield Adjustment(f"improve.weights.{group.name}", current, weight, reason)


def _smoothed(effective: int, changes: int) -> float:
    return (effective + 1) / (changes + 2)


def _threshold(outcomes: Sequence[PastChange], threshold: float) -> Iterator[Adjustment]:
    ranked = [(outcome.priority, outcome.result == EFFECTIVE) for outcome in outcomes if outcome.priority is not None]
    helped = [priority for priority, effective in ranked if effective]
    if not helped:
        return
    bar = math.floor(min(*helped, ACT_ABOVE) * 10) / 10  # any higher would hide what is to be acted on
    below = [effective for priority, effective in ranked if priority < bar]
    unranked = [effective for priority, effective in ranked if priority < threshold]
    if bar > threshold and len(below) >= ENOUGH:
        above = f"{len(helped)} of {len(ranked) - len(below)}"
        reason = f"0 of {len(below)} changes with a priority under {bar} helped, against {above} above."
        yield Adjustment("improve.threshold", threshold, bar, reason)
    elif len(unranked) >= _ENOUGH_OF_A_KIND and 2 * sum(unranked) > len(unranked):
        reason = f"{sum(unranked)} of {len(unranked)} changes with a priority under the threshold helped."
        yield Adjustment("improve.threshold", threshold, bar, reason)


def _pending_days(outcomes: Sequence[PastChange], days: float) -> Iterator[Adjustment]:
    """Only ever longer: the wait already ends as soon as there is a verdict."""
    waits = [outcome.days_to_verdict for outcome in outcomes if outcome.days_to_verdict is not None]
    if len(waits) >= ENOUGH and (longer := min(math.ceil(median(waits)), _LONGEST_WAIT)) > days:
        late = sum(wait > days for wait in waits)
        reason = f"{late} of {len(waits)} verdicts took over {days:g} days; the median was {median(waits):g}."
        yield Adjustment("improve.pending_days", days, longer, reason)

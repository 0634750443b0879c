"""The memory and the tracker in brief: the trends, the best and worst changes, and when to look at the improver."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from abstract import clock
from abstract.improve.learnings import recording
from abstract.improve.verdicts.model import Verdict
from abstract.improvement_memory import ImprovementMemory
from abstract.memory.document import described
from abstract.performance_tracker import PerformanceTracker

META = "_meta"  # the memory's name for the improvement process itself

_REAL_TREND = 0.05
_RECENT_DAYS = 30
_INSIGHTS = 5


class Trend(NamedTuple):
    skill: str
    direction: str  # degrading, stable or improving
    trend: float


class Strategy(NamedTuple):
    summary: str
    improvement: float


class Recap(NamedTuple):
    trends: list[Trend]
    effective: int
    failed: int
    best: Strategy | None
    worst: Strategy | None
    insights: list[str]  # about the process, newest first
    due: list[str]  # reasons to run the metacognitive pass


def gather(verdicts: Sequence[Verdict]) -> Recap:
    memory, found = recording.memory(), trends(recording.tracker())
    effective, failed = memory.get_effective_strategies(), memory.get_failed_strategies()
    recent = {verdict.skill for verdict in verdicts if verdict.applied >= clock.window_start(_RECENT_DAYS)}
    falling = [trend.skill for trend in found if trend.direction == "degrading" and trend.skill in recent]
    return Recap(
        trends=found,
        effective=len(effective),
        failed=len(failed),
        best=_strategy(effective[0]) if effective else None,
        worst=_strategy(min(failed, key=lambda outcome: outcome["improvement"])) if failed else None,
        insights=[described(entry, "insight") for entry in memory.insights.get(META, [])[::-1][:_INSIGHTS]],
        due=_due(memory, len(effective), failed) + [f"{skill} was changed lately and trends down" for skill in falling],
    )


def trends(tracker: PerformanceTracker) -> list[Trend]:
    """Worst first, for the skills with enough scores to have one."""
    found = [
        Trend(skill, "degrading" if trend < -_REAL_TREND else "improving" if trend > _REAL_TREND else "stable", trend)
        for skill in tracker.get_all_skill_refs()
        if (trend := tracker.get_improvement_trend(skill)) is not None
    ]
    return sorted(found, key=lambda each: (each.trend, each.skill))


def _strategy(outcome: dict[str, Any]) -> Strategy:
    return Strategy(described(outcome, "change_summary"), outcome["improvement"])


def _due(memory: ImprovementMemory, effective: int, failed: list[dict[str, Any]]) -> list[str]:
    clear = effective + len(failed)
    outcomes = [outcome for entries in memory.outcomes.values() for outcome in entries]
    reasons = []
    if clear >= 5 and effective < len(failed):
        reasons.append(f"only {effective} of {clear} changes with a clear effect helped")
    if clear and clear % 10 == 0:
        reasons.append(f"{clear} changes have now had a clear effect")
    if outcomes and max(reversed(outcomes), key=lambda outcome: str(outcome.get("timestamp"))) in failed:
        reasons.append("the newest outcome is a regression")
    return reasons

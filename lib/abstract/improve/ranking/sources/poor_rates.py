"""Opportunities in a skill's numbers. For these the frequency is how often the skill ran."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from abstract.evidence import Evidence
from abstract.improve import rates
from abstract.improve.opportunity import Opportunity
from abstract.improve.rates import EXCESSIVE_FAILURES, HIGH_FAILURE_RATE, LOW_RATING, SLOW_EXECUTION, Rates
from abstract.runs.records import Run
from abstract.terminal import plural

_REMARKS = 5


def opportunities(tally: Rates, runs: Sequence[Run], causes: Mapping[str, Sequence[Evidence]]) -> list[Opportunity]:
    """`causes` holds, by type, what else is known to lie behind a number."""
    return [
        Opportunity(
            skill=tally.skill,
            type=issue,
            metric=metric,
            frequency=max(tally.runs, 1),
            impact=round(_impact(issue, tally), 2),
            ease=_ease(issue, tally),
            evidence=(_evidence(issue, metric, tally, runs, bool(causes.get(issue))), *causes.get(issue, ())),
        )
        for issue, metric in rates.issues(tally).items()
    ]


def _impact(issue: str, tally: Rates) -> float:
    if issue == HIGH_FAILURE_RATE:
        return (100 - (tally.success_rate or 0)) / 10
    if issue == LOW_RATING:
        return (5 - (tally.rating or 0)) * 2
    return min(tally.failures / 2, 10) if issue == EXCESSIVE_FAILURES else 5


def _ease(issue: str, tally: Rates) -> int:
    """What people asked for hints at the size of the job."""
    suggestions, friction = " ".join(tally.suggestions).lower(), " ".join(tally.friction).lower()
    if any(word in suggestions for word in ("example", "clarify", "document")):
        return 2
    if any(word in friction for word in ("error message", "unclear", "confusing")):
        return 2
    if any(word in suggestions for word in ("flag", "option", "parameter")):
        return 3
    return 8 if issue == SLOW_EXECUTION else 5


def _evidence(issue: str, metric: str, tally: Rates, runs: Sequence[Run], explained: bool) -> Evidence:
    if issue == SLOW_EXECUTION:
        shown = [run for run in runs if run.prescribed_ms]
        summary = f"{metric} in its own commands, and {tally.own_max_ms / 1000:.1f}s at most"
    elif issue == LOW_RATING:
        shown = list(runs)
        summary = metric + _listed("Friction", tally.friction) + _listed("Suggested", tally.suggestions)
    else:
        shown = [run for run in runs if run.outcome in ("failure", "partial")]
        summary = f"{metric} in {plural(tally.judged, 'run')}" if tally.judged else metric
        summary += "" if explained else _listed("Recent errors", tally.errors)
    return Evidence(issue, summary, issue, tuple(run.id for run in shown), seen=shown[-1].started if shown else "")


def _listed(label: str, remarks: Sequence[str]) -> str:
    return f". {label}: {'; '.join(remarks[:_REMARKS])}" if remarks else ""

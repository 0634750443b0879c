"""What the past says about where to work next, and what not to offer again."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from types import MappingProxyType
from typing import Any, NamedTuple

from abstract import clock
from abstract.changes import ledger
from abstract.evidence import Signature
from abstract.improve.learnings import overview, recording
from abstract.improve.verdicts import regressions
from abstract.improve.verdicts.model import Verdict, addressed, can_affect_runs
from abstract.markup import one_line
from abstract.memory.document import described, is_number
from abstract.performance_tracker import PerformanceTracker

_TOP_PERFORMERS, _TOP_SCORE, _TOP_RUNS = 5, 0.9, 10
_LESSONS = 5
_LONGEST_WAIT_DAYS = 3650


class Advice(NamedTuple):
    """For one skill. Times are stamps, and "" means that the case does not apply."""

    degrading: bool = False  # its trend falls, or a regression stands
    top_since: str = ""  # a top performer, by a score that covers the evidence up to this time
    pending_until: str = ""
    worked: tuple[str, ...] = ()
    failed: tuple[str, ...] = ()  # regressed, undone or declined
    hypotheses: tuple[str, ...] = ()
    turned_down: Mapping[str, str] = MappingProxyType({})  # address -> when it was last declined or undone

    def reason_to_wait(self, newest_evidence: str, broken: bool = False) -> str:
        """Why to leave the skill alone, or "". Evidence that is not from a run has no time: pass ""."""
        if broken:
            return ""
        if self.pending_until:
            return f"its last change is waiting for runs, until {self.pending_until[:10]} at the latest"
        if self.top_since and newest_evidence < self.top_since:
            return "it is a top performer, with no new evidence"
        return ""

    def is_turned_down(self, signature: str, newest_evidence: str = "") -> bool:
        """Whether the user declined or undid a cure for this, and nothing has shown it again since."""
        return newest_evidence < self.turned_down.get(Signature(signature).address, "")


def advise(db: sqlite3.Connection, verdicts: Sequence[Verdict], pending_days: float = 14) -> dict[str, Advice]:
    """By skill, for those of which anything is known."""
    memory, tracker = recording.memory(), recording.tracker()
    degrading = {trend.skill for trend in overview.trends(tracker) if trend.direction == "degrading"}
    degrading |= {verdict.skill for verdict in regressions.standing(verdicts)}
    top, pending = _top_performers(tracker, degrading), _pending(verdicts, pending_days)
    turned_down: dict[str, dict[str, str]] = defaultdict(dict)
    refusals: dict[str, list[str]] = defaultdict(list)
    for when, skill, how, titles, context in _refusals(db):
        turned_down[skill].update(dict.fromkeys(addressed(context), when))
        refusals[skill].append(one_line(f"{how} on {when[:10]}: {'; '.join(titles)}", 300))
    return {
        skill: Advice(
            degrading=skill in degrading,
            top_since=top.get(skill, ""),
            pending_until=pending.get(skill, ""),
            worked=tuple(map(_lesson, memory.get_effective_strategies(skill)[:_LESSONS])),
            failed=(*map(_lesson, memory.get_failed_strategies(skill)[-_LESSONS:]), *refusals[skill][-_LESSONS:]),
            hypotheses=tuple(
                one_line(described(h, "insight"), 300) for h in memory.get_causal_hypotheses(skill)[:_LESSONS]
            ),
            turned_down=turned_down[skill],
        )
        for skill in sorted(
            {*degrading, *top, *pending, *refusals, *memory.outcomes, *memory.insights} - {overview.META}
        )
    }


def _refusals(db: sqlite3.Connection) -> list[tuple[str, str, str, tuple[str, ...], Mapping[str, str]]]:
    declined = [(each.declined, each.skill, "Declined", each.titles, each.context) for each in ledger.declined(db)]
    changes = filter(can_affect_runs, ledger.load(db))
    undone = [(c.undone, c.skill, "Undone", c.titles, c.context) for c in changes if c.undone and c.origin != "team"]
    return sorted(declined + undone, key=lambda refusal: refusal[0])


def _pending(verdicts: Sequence[Verdict], days: float) -> dict[str, str]:
    """Only a change of ours that runs can decide holds a skill back. Else one in development would wait for good."""
    last = {verdict.skill: verdict for verdict in verdicts}
    wait = timedelta(days=min(max(days, 0), _LONGEST_WAIT_DAYS))
    until = {
        skill: clock.parse(verdict.applied) + wait
        for skill, verdict in last.items()
        if verdict.pending and verdict.can_improve and verdict.source == "plan"
    }
    return {skill: clock.stamp(moment) for skill, moment in until.items() if moment > clock.now()}


def _top_performers(tracker: PerformanceTracker, degrading: set[str]) -> dict[str, str]:
    """By each skill's newest score, since its best one may be long past."""
    newest = {entry["skill_ref"]: entry for entry in tracker.history if entry["skill_ref"] not in degrading}
    proven = [e for e in newest.values() if not is_number(runs := _metadata(e).get("runs")) or runs >= _TOP_RUNS]
    best = sorted(proven, key=lambda entry: -entry["score"])[:_TOP_PERFORMERS]
    return {entry["skill_ref"]: _scored_since(entry) for entry in best if entry["score"] >= _TOP_SCORE}


def _metadata(entry: Mapping[str, Any]) -> Any:
    return entry["metadata"] if isinstance(entry.get("metadata"), dict) else {}


def _scored_since(entry: Mapping[str, Any]) -> str:
    """Our scores move with every run, so whatever the present version has shown counts as new."""
    try:
        return clock.stamp(clock.parse(str(_metadata(entry).get("first_run") or entry.get("timestamp"))))
    except ValueError:
        return ""


def _lesson(outcome: Mapping[str, Any]) -> str:
    summary, scores = one_line(described(outcome, "change_summary"), 300), ("before_score", "after_score")
    rates = [f"{outcome[score]:.0%}" for score in scores if is_number(outcome.get(score))]
    return f"{summary} ({' to '.join(rates)})" if len(rates) == len(scores) else summary

"""Opportunities and changes as the page shows them."""

from __future__ import annotations

import shlex
from typing import Any

from abstract import paths
from abstract.improve import verdict_text
from abstract.improve.opportunity import Evidence, Opportunity
from abstract.improve.verdict import Verdict
from abstract.report import chart
from abstract.report.fitting import Quote, Some

_TITLES = {
    "load_error": "It failed to load",
    "cannot_load": "It does not load as written",
    "broken_command": "Its own command fails",
    "missing_file": "It names a file that is missing",
    "unknown_tool": "It names a tool that does not exist",
    "unknown_agent": "It names an agent that does not exist",
    "unknown_skill": "It names a skill that does not exist",
    "correction": "Its work was corrected",
    "rejected": "A step of it was rejected",
    "interrupted": "It was interrupted",
    "user_edit": "What it wrote was edited afterwards",
    "missed_trigger": "The model did not pick it",
    "high_failure_rate": "Too few runs succeed",
    "excessive_failures": "Many runs fail",
    "low_rating": "It is rated low",
    "slow_execution": "Its own commands are slow",
    "review_error": "Its text has errors",
    "review_warning": "Its text has warnings",
    "never_used": "It is listed and never used",
}
_MOST_EVIDENCE, _MOST_DIFF_LINES = 4, 400


def place(file: object, line: int | None) -> str:
    return paths.shorten(str(file)) + (f":{line}" if line else "") if file else ""


def of_opportunity(found: Opportunity, days: int) -> dict[str, Any]:
    period = "" if days == 30 else f" --days {days}"
    return {
        "title": _TITLES.get(found.type) or found.type.replace("_", " ").capitalize(),
        "metric": found.metric,
        "action": found.action,
        "priority": found.priority,
        "formula": found.formula,
        "held": found.held,
        "notes": found.notes,
        "evidence": Some(found.evidence, _MOST_EVIDENCE, _evidence),
        "command": f"/abstract:improve-skills --skill {shlex.quote(found.skill)}{period}" if found.path else None,
    }


def of_change(verdict: Verdict) -> dict[str, Any]:
    change = verdict.record
    return {
        "id": verdict.change,
        "summary": Quote(verdict.summary),
        "applied": chart.seconds(verdict.applied),
        "undone": chart.seconds(change.undone) if change.undone else None,
        "state": verdict.state,
        "origin": "edit" if verdict.source == "edit" else change.origin,
        "verdict": verdict.verdict,
        "label": verdict_text.label(verdict),
        "counts": verdict_text.counts(verdict),
        "details": Some(verdict_text.details(verdict), 20),
        "notes": verdict.notes,
        "diff": Some(change.diff.removesuffix("\n").split("\n") if change.diff else [], _MOST_DIFF_LINES, Quote),
        "undo": verdict_text.undo_command(verdict),
    }


def _evidence(evidence: Evidence) -> dict[str, Any]:
    return {
        "summary": Quote(evidence.summary),
        "runs": len(evidence.runs),
        "place": place(evidence.file, evidence.line),
        "quote": Quote(evidence.quote),
        "fix": Quote(evidence.fix),
        "cure": Quote(evidence.cure),
    }

"""Opportunities and changes as the page shows them."""

from __future__ import annotations

import shlex
import sqlite3
import textwrap
from typing import Any

from abstract import paths
from abstract.changes import display as change_display
from abstract.changes.ledger import Change
from abstract.evidence import Evidence
from abstract.improve.drafting import retry_fix
from abstract.improve.opportunity import DEFER, Opportunity
from abstract.improve.ranking import deferral
from abstract.improve.ranking.display import fate_of_call
from abstract.improve.ranking.rank import Query
from abstract.improve.verdicts import display
from abstract.improve.verdicts.model import Verdict
from abstract.report import annotation, chart
from abstract.report.fitting import Quote, Some
from abstract.runs import marks
from abstract.runs.patterns.counting import SkillText
from abstract.runs.stored import history
from abstract.text import diff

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
    "recurring_error": "The same error keeps coming back",
    "repeated_instruction": "The same thing has to be said again",
    "same_answer": "Its question always gets one answer",
    "altered_command": "The model changes its command",
    "skipped_step": "A step is skipped",
    "lesson": "A lesson from its runs",
    "request": "You asked for a change",
}
_MOST_EVIDENCE, _MOST_CITED, _MOST_DIFF_LINES = 4, 3, 400
_NO_TEXT = SkillText("")


def place(file: object, line: int | None) -> str:
    return paths.shorten(str(file)) + (f":{line}" if line else "") if file else ""


def quoted_lines(text: str | None) -> Quote:
    return Quote(textwrap.dedent(text) if text and text[0].isspace() else text)


def period_flag(days: int) -> str:
    """For a command that is to look at the page's period."""
    return "" if days == Query().days else f" --days {days}"


def of_opportunity(found: Opportunity, days: int, text: SkillText = _NO_TEXT) -> dict[str, Any]:
    declined = found.held == deferral.TURNED_DOWN
    return {
        "title": _TITLES.get(found.type) or found.label.capitalize(),
        "metric": found.metric,
        "action": found.action,
        "state": "declined" if declined else found.action if found.path or found.held else "no file",
        "priority": found.priority,
        "formula": found.formula,
        "held": found.held,
        "notes": found.notes,
        "evidence": Some(found.evidence, _MOST_EVIDENCE, lambda each: _evidence(each, text)),
        "command": _command(found, days, declined),
    }


def _command(found: Opportunity, days: int, declined: bool) -> str | None:
    if not found.path or (found.held and not declined):
        return None
    reach = " --again" if declined else " --threshold 0" if found.action == DEFER else ""
    return f"/abstract:improve-skills --skill {shlex.quote(found.skill)}{period_flag(days)}{reach}"


def of_regression(verdict: Verdict) -> dict[str, Any]:
    return {
        "summary": Quote(verdict.summary or verdict.change),
        "applied": chart.seconds(verdict.applied),
        "counts": display.counts(verdict),
        "undo": change_display.undo_command(verdict.record) if verdict.undoable else None,
    }


def of_result(verdict: Verdict) -> dict[str, Any]:
    """`sides` has the count and the number of runs, before and since: of its fault, or else of successes."""
    fault, sides = verdict.fault, (verdict.before, verdict.after)
    return {
        **of_regression(verdict),
        "verdict": verdict.verdict,
        "label": display.label(verdict),
        "fault": bool(fault),
        "sides": [[fault.before, fault.of_before], [fault.after, fault.of_after]]
        if fault
        else [[side.successes, side.runs] for side in sides],
    }


def of_change(db: sqlite3.Connection, verdict: Verdict) -> dict[str, Any]:
    change = verdict.record
    diff = change.diff or _diff_of_texts(db, change)
    return {
        **of_result(verdict),
        "undone": chart.seconds(change.undone) if change.undone else None,
        "state": verdict.state,
        "origin": "edit" if verdict.source == "edit" else change.origin,
        "details": Some(display.details(verdict), 20),
        "notes": verdict.notes,
        "recorded": not change.diff,
        "diff": Some(diff.removesuffix("\n").split("\n") if diff else [], _MOST_DIFF_LINES, Quote),
    }


def _diff_of_texts(db: sqlite3.Connection, change: Change) -> str:
    """An edit made elsewhere left no diff, but runs may have recorded the text on each side of it."""
    before, after = (history.recorded_text(db, version) for version in (change.version_before, change.version_after))
    if not (before and after):
        return ""
    return diff.unified("", before.strip() + "\n", after.strip() + "\n").split("\n", 2)[-1]  # less the file's names


def _evidence(evidence: Evidence, text: SkillText) -> dict[str, Any]:
    quote = evidence.quote or ""
    edit = evidence.suggested or (retry_fix.fixed_lines(quote, evidence) if quote else "")
    return {
        "summary": Quote(evidence.summary),
        "error": evidence.kind in marks.IN_THE_TEXT
        or bool(evidence.error and evidence.summary.endswith(evidence.error)),
        "review": evidence.kind == "review",
        "runs": len(evidence.runs),
        "general": evidence.general,
        "place": place(evidence.file, None if evidence.general else evidence.line),
        "line": annotation.line_of(evidence, text),
        "quote": Quote(quote) if edit else quoted_lines(quote),
        "edit": Quote(edit),
        "call": Quote(evidence.call if evidence.call != quote.strip() else ""),
        "fate": fate_of_call(evidence),
        "fix": Quote(evidence.fix),
        "cure": Quote(evidence.cure),
        "traceback": Quote(evidence.traceback),
        "cited": Some(evidence.excerpts, _MOST_CITED, Quote),
    }

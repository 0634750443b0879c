"""A verdict in words, as plain text for the caller to escape, and as JSON."""

from __future__ import annotations

from typing import Any

from abstract import terminal
from abstract.evidence import Signature
from abstract.improve.verdicts import significance
from abstract.improve.verdicts.model import Recurrence, Side, Verdict
from abstract.improve.verdicts.periods import CURRENT, UNDONE
from abstract.markup import one_line
from abstract.runs.marks import FROM_THE_PERSON
from abstract.terminal import plural

_QUOTE_LIMIT = 160


def label(verdict: Verdict) -> str:
    return verdict.verdict.replace("_", " ")


def counts(verdict: Verdict) -> str:
    before, after = verdict.before, verdict.after
    return (
        f"{before.successes} of {plural(before.runs, 'run')} succeeded before, {after.successes} of {after.runs} since"
    )


def headline(verdict: Verdict) -> str:
    return f"{label(verdict)}: {counts(verdict)}"


def details(verdict: Verdict) -> list[str]:
    """The numbers behind the headline and what is still needed. `Verdict.notes` has the caveats."""
    before, after = verdict.before, verdict.after
    lines = [f"success: {_rate(before)} before, {_rate(after)} since"] if before.runs or after.runs else []
    for error in verdict.errors:
        noun, first = _noun(error), verdict.errors[0]
        which = "this " if error.aimed else "another " if first.aimed and _noun(first) == noun else ""
        tally = f"{error.before} of {plural(before.runs, 'run')} before, {error.after} of {after.runs} since"
        lines.append(
            f"{which}{noun}: {tally}" + (f" ({one_line(error.summary, _QUOTE_LIMIT)})" if error.summary else "")
        )
    if before.tokens and after.tokens:
        lines.append(f"median tokens: {before.tokens:,} before, {after.tokens:,} since")
    if before.duration_ms and after.duration_ms:
        lines.append(f"median time: {before.duration_ms / 1000:,.1f} s before, {after.duration_ms / 1000:,.1f} s since")
    if verdict.verdict == significance.TOO_FEW_RUNS:
        lines.append(f"runs needed: {_needed(verdict)}")
    return lines


def undo_command(verdict: Verdict) -> str | None:
    return terminal.command("undo", verdict.change) if verdict.undoable else None


def as_json(verdict: Verdict) -> dict[str, Any]:
    fields = {name: value for name, value in verdict._asdict().items() if name != "record"}
    return {
        **fields,
        "before": _side_json(verdict.before, verdict.record.version_before),
        "after": _side_json(verdict.after, verdict.record.version_after),
        "errors": [error._asdict() for error in verdict.errors],
        "notes": list(verdict.notes),
        "decided": verdict.decided or None,
        "undo": undo_command(verdict),
    }


def _noun(error: Recurrence) -> str:
    return "correction" if Signature(error.signature).kind in FROM_THE_PERSON else "error"


def _side_json(side: Side, version: str) -> dict[str, Any]:
    interval = list(side.interval) if side.interval else None
    return {"version": version, **side._asdict(), "interval": interval, "models": list(side.models)}


def _rate(side: Side) -> str:
    if side.interval is None:
        return "no runs"
    low, high = side.interval
    return f"{side.success_rate:.0%} (95% interval {low:.0%} to {high:.0%})"


def _needed(verdict: Verdict) -> str:
    if verdict.state != CURRENT:
        return f"none will come, as it was {'undone' if verdict.state == UNDONE else 'followed by another edit'}"
    if verdict.runs_needed is None:
        return f"later runs cannot decide it, as it takes {significance.ENOUGH_BEFORE} from before the change"
    if not verdict.after.runs:
        return f"at least {verdict.runs_needed} after the change"
    return f"about {verdict.runs_needed} more, if they go like those since"

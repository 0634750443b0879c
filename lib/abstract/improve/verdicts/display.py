"""A verdict in words, as plain text for the caller to escape, and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from abstract import clock, terminal
from abstract.evidence import Signature
from abstract.improve.verdicts import significance
from abstract.improve.verdicts.model import Recurrence, Side, Verdict
from abstract.improve.verdicts.periods import CURRENT, UNDONE
from abstract.markup import one_line
from abstract.runs.marks import FROM_THE_PERSON
from abstract.terminal import plural

_QUOTE_LIMIT, _MOST_NEWS, _NEWS_DAYS = 160, 5, 60
_NOUNS = {
    "repeated-instruction": "instruction",
    "same-answer": "question",
    "altered-command": "altered command",
    "skipped-step": "skipped step",
    "lesson": "lesson",
}


def label(verdict: Verdict) -> str:
    return verdict.verdict.replace("_", " ")


def counts(verdict: Verdict) -> str:
    before, after = verdict.before, verdict.after
    if verdict.fault:
        which = "its fault" if verdict.fault.aimed else "a known fault" if verdict.fault.before else "a new fault"
        return f"{which} showed in {_tally(verdict.fault)}"
    return _before_and_since(before.successes, before.runs, after.successes, after.runs, " succeeded")


def headline(verdict: Verdict) -> str:
    return f"{label(verdict)}: {counts(verdict)}"


def news(verdicts: Sequence[Verdict]) -> list[str]:
    """A line for each recent change of ours that has had runs since, and each edit that runs have decided."""
    recent = [each for each in verdicts if max(each.applied, each.decided) >= clock.window_start(_NEWS_DAYS)]
    told = [v for v in recent if v.state != UNDONE and (v.is_clear or (v.source == "plan" and v.after.runs))]
    told.sort(key=lambda verdict: (verdict.verdict == significance.REGRESSED, verdict.applied), reverse=True)
    return [one_line(f"{each.skill}, {one_line(each.summary, 80)}: {headline(each)}") for each in told[:_MOST_NEWS]]


def details(verdict: Verdict) -> list[str]:
    """The numbers behind the headline and what is still needed. `Verdict.notes` has the caveats."""
    before, after = verdict.before, verdict.after
    lines = [f"success: {_rate(before)} before, {_rate(after)} since"] if before.runs or after.runs else []
    for error in verdict.errors:
        noun, first = _noun(error), verdict.errors[0]
        which = "this " if error.aimed else "another " if first.aimed and _noun(first) == noun else ""
        lines.append(
            f"{which}{noun}: {_tally(error)}" + (f" ({one_line(error.summary, _QUOTE_LIMIT)})" if error.summary else "")
        )
    if before.tokens and after.tokens:
        lines.append(f"median tokens: {before.tokens:,} before, {after.tokens:,} since")
    if before.duration_ms and after.duration_ms:
        lines.append(f"median time: {before.duration_ms / 1000:,.1f} s before, {after.duration_ms / 1000:,.1f} s since")
    if saved := _saved(before, after):
        lines.append(saved)
    if verdict.verdict == significance.TOO_FEW_RUNS:
        lines.append(f"runs needed: {_needed(verdict)}")
    return lines


def undo_command(verdict: Verdict) -> str | None:
    return terminal.command("undo", verdict.change) if verdict.undoable else None


def as_json(verdict: Verdict) -> dict[str, Any]:
    fields = {name: value for name, value in verdict._asdict().items() if name not in ("record", "faulty")}
    return {
        **fields,
        "before": _side_json(verdict.before, verdict.record.version_before),
        "after": _side_json(verdict.after, verdict.record.version_after),
        "errors": [error._asdict() for error in verdict.errors],
        "fault": verdict.fault._asdict() if verdict.fault else None,
        "notes": list(verdict.notes),
        "decided": verdict.decided or None,
        "undo": undo_command(verdict),
    }


def _noun(error: Recurrence) -> str:
    kind = Signature(error.signature).kind
    return "correction" if kind in FROM_THE_PERSON else _NOUNS.get(kind, "error")


def _tally(fault: Recurrence) -> str:
    return _before_and_since(fault.before, fault.of_before, fault.after, fault.of_after)


def _before_and_since(before: int, of_before: int, after: int, of_after: int, verb: str = "") -> str:
    since = f"{after} of {of_after}" if of_after else "no runs"
    if not of_before:
        return f"no runs before, {since}{verb * bool(of_after)} since"
    return f"{before} of {plural(of_before, 'run')}{verb} before, {since} since"


def _saved(before: Side, after: Side) -> str:
    """A run or two say nothing of what a run takes."""
    if min(before.runs, after.runs) < significance.ENOUGH_BEFORE:
        return ""
    costs = (
        (before.tool_calls, after.tool_calls, "call"),
        (before.turns, after.turns, "turn"),
        (before.tokens, after.tokens, "token"),
    )
    moved = [(was - now, noun) for was, now, noun in costs if was is not None and now is not None and was != now]
    parts = [f"{plural(abs(fall), noun)} {'fewer' if fall > 0 else 'more'}" for fall, noun in moved]
    return f"a median run now takes {', '.join(parts)}" if parts else ""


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
    if not verdict.can_improve:
        return "no count of later runs can show a gain, though they would show harm"
    if not verdict.after.runs:
        return f"at least {verdict.runs_needed} after the change"
    return f"about {verdict.runs_needed} more, if they go like those since"

"""Did a change help? Each one is pending until the runs before and since decide it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from abstract import terminal
from abstract.changes import ledger
from abstract.evidence import Signature
from abstract.improve.verdicts import periods, significance
from abstract.improve.verdicts.model import Recurrence, Side, Verdict, addressed, can_affect_runs
from abstract.markup import one_line
from abstract.runs.records import Run
from abstract.terminal import plural

BAD_STREAK = (
    "A skill picked for a bad streak tends to recover anyway, so part of any gain may not be the change's doing."
)
_OTHER_ERRORS = 3


def compare(runs: Sequence[Run], changes: Sequence[ledger.Change]) -> list[Verdict]:
    """Every change's verdict, oldest first. Nothing is read or written."""
    runs_of: dict[tuple[str, bool], list[Run]] = defaultdict(list)
    changes_of: dict[tuple[str, bool], list[ledger.Change]] = defaultdict(list)
    for run in runs:
        runs_of[run.skill, run.kind == "agent"].append(run)  # a command often launches an agent of its own name
    for change in filter(can_affect_runs, changes):
        agents, others = (runs_of.get((change.skill, agent), []) for agent in (True, False))
        changes_of[change.skill, _is_to_the_agent(change, agents, others)].append(change)
    edits = [edit for key in {**runs_of, **changes_of} for edit in periods.edits(runs_of[key], changes_of[key])]
    return sorted(
        map(_verdict, terminal.progress(edits, "Judging changes", len(edits))), key=lambda verdict: verdict.applied
    )


def _is_to_the_agent(change: ledger.Change, agents: Sequence[Run], others: Sequence[Run]) -> bool:
    """By its file; else, as a teammate's change has no path, by which of them ran its text."""
    path = Path(change.path)
    kinds = [folder for folder in path.parent.parts[-3:] if folder in ("agents", "commands")]
    if kinds or path.name == "SKILL.md":
        return kinds[-1:] == ["agents"] and path.name != "SKILL.md"
    versions = {change.version_before, change.version_after} - {""}
    return any(not others or run.version in versions for run in agents)


def _verdict(edit: periods.ChangeRuns) -> Verdict:
    passed_before, passed_since = ([run.outcome == "success" for run in runs] for runs in (edit.before, edit.since))
    decision = significance.decide(passed_before, passed_since)
    before, after = _side(edit.before, sum(passed_before)), _side(edit.since, sum(passed_since))
    waiting = decision.verdict == significance.TOO_FEW_RUNS
    return Verdict(
        skill=edit.change.skill,
        change=edit.change.id,
        verdict=decision.verdict,
        before=before,
        after=after,
        runs_needed=None if waiting and edit.state != periods.CURRENT else decision.runs_needed,
        errors=_errors(edit.before, edit.since, edit.change.context),
        notes=_notes(edit, decision.verdict, before, after),
        source="edit" if edit.by_hand else "plan",
        state=edit.state,
        applied=edit.change.applied,
        decided="" if waiting else edit.since[decision.runs_used - 1].started,
        summary=edit.change.summary,
        record=edit.change,
    )


def _side(runs: list[Run], successes: int) -> Side:
    if not runs:
        return Side()
    return Side(
        runs=len(runs),
        successes=successes,
        success_rate=round(successes / len(runs), 4),
        interval=significance.interval(successes, len(runs)),
        tokens=_median([run.tokens for run in runs if run.tokens]),
        duration_ms=_median([run.duration_ms for run in runs if run.duration_ms]),
        models=tuple(sorted({run.model for run in runs if run.model})),
        team_runs=[run.origin for run in runs].count("team"),
    )


def _median(values: list[int]) -> int | None:
    values.sort()
    return (values[len(values) // 2] + values[(len(values) - 1) // 2]) // 2 if values else None


def _errors(before: list[Run], since: list[Run], context: Mapping[str, str]) -> tuple[Recurrence, ...]:
    """The faults that the change aimed at, then the others whose share of runs moved most."""
    aims = {Signature(word).sealed for word in addressed(context)}  # a teammate's change or run has only this form
    summaries: dict[str, str] = {}
    was, now = defaultdict[str, int](int), defaultdict[str, int](int)
    for runs, counts in ((since, now), (before, was)):
        for marks in [run.marks for run in runs if run.marks]:
            shown = {
                m.signature: m.summary for m in marks if m.counts or (aims and Signature(m.signature).sealed in aims)
            }
            summaries.update(shown)
            for signature in shown:
                counts[signature] += 1
    found = [
        Recurrence(key, text, Signature(key).sealed in aims, was[key], now[key]) for key, text in summaries.items()
    ]
    found.sort(key=lambda e: (-abs(e.before / max(len(before), 1) - e.after / max(len(since), 1)), e.signature))
    return (*(e for e in found if e.aimed), *[e for e in found if not e.aimed][:_OTHER_ERRORS])


def _notes(edit: periods.ChangeRuns, verdict: str, before: Side, after: Side) -> tuple[str, ...]:
    notes = []
    if before.models and after.models and before.models != after.models:
        was, now = (one_line(", ".join(side.models)) for side in (before, after))
        notes.append(f"The model changed in between ({was} before; {now} since), which may explain a difference.")
    if edit.mixed:
        notes.append("Another edit came with no run in between, so the two are judged together.")
    if edit.stale:
        notes.append(
            f"{plural(edit.stale, 'later run')} still had the old text: update the plugin or start a new session."
        )
    if before.team_runs or after.team_runs:
        notes.append(f"Teammates' runs are included: {before.team_runs} before, {after.team_runs} since.")
    if before.successes < before.runs and verdict in (significance.IMPROVED, significance.TOO_FEW_RUNS):
        notes.append(BAD_STREAK)
    return tuple(notes)

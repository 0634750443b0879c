"""Did a change help? Each one is pending until the runs before and since decide it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from abstract import terminal
from abstract.changes import ledger
from abstract.improve import rates
from abstract.improve.stored_facts import StoredFacts
from abstract.improve.verdicts import deciding, periods, significance
from abstract.improve.verdicts.model import Side, Verdict, can_affect_runs
from abstract.improve.verdicts.sightings import Sightings
from abstract.markup import one_line
from abstract.runs.records import Run
from abstract.terminal import plural

BAD_STREAK = (
    "A skill picked for a bad streak tends to recover anyway, so part of any gain may not be the change's doing."
)


def compare(runs: Sequence[Run], changes: Sequence[ledger.Change], stored: StoredFacts | None = None) -> list[Verdict]:
    """Every change's verdict, oldest first. Signals and lessons are read only with `stored`, and nothing is written."""
    runs_of: dict[tuple[str, bool], list[Run]] = defaultdict(list)
    changes_of: dict[tuple[str, bool], list[ledger.Change]] = defaultdict(list)
    for run in runs:
        runs_of[run.skill, run.kind == "agent"].append(run)  # a command often launches an agent of its own name
    for change in filter(can_affect_runs, changes):
        agents, others = (runs_of.get((change.skill, agent), []) for agent in (True, False))
        changes_of[change.skill, _is_to_the_agent(change, agents, others)].append(change)
    verdicts = []
    skills = {**runs_of, **changes_of}
    for key in terminal.progress(skills, "Judging changes", len(skills)):
        if edits := periods.edits(runs_of[key], changes_of[key]):
            sightings = Sightings(runs_of[key], stored)
            verdicts += [_verdict(edit, sightings) for edit in edits]
    return sorted(verdicts, key=lambda verdict: verdict.applied)


def _is_to_the_agent(change: ledger.Change, agents: Sequence[Run], others: Sequence[Run]) -> bool:
    """By its file; else, as a teammate's change has no path, by which of them ran its text."""
    path = Path(change.path)
    kinds = [folder for folder in path.parent.parts[-3:] if folder in ("agents", "commands")]
    if kinds or path.name == "SKILL.md":
        return kinds[-1:] == ["agents"] and path.name != "SKILL.md"
    versions = {change.version_before, change.version_after} - {""}
    return any(not others or run.version in versions for run in agents)


def _verdict(edit: periods.ChangeRuns, sightings: Sightings) -> Verdict:
    ruling = deciding.rule(edit, sightings)
    decision = ruling.decision
    before, after = _side(edit.before), _side(edit.since)
    waiting = decision.verdict == significance.TOO_FEW_RUNS
    return Verdict(
        skill=edit.change.skill,
        change=edit.change.id,
        verdict=decision.verdict,
        before=before,
        after=after,
        runs_needed=None if waiting and edit.state != periods.CURRENT else decision.runs_needed,
        errors=ruling.counts,
        notes=_notes(edit, decision.verdict, before, after, bool(ruling.fault)),
        source="edit" if edit.by_hand else "plan",
        state=edit.state,
        applied=edit.change.applied,
        decided=ruling.decided,
        summary=edit.change.summary,
        record=edit.change,
        fault=ruling.fault,
        can_improve=ruling.can_improve,
        faulty=ruling.faulty,
    )


def _side(runs: list[Run]) -> Side:
    if not runs:
        return Side()
    successes = [run.outcome for run in runs].count("success")
    return Side(
        runs=len(runs),
        successes=successes,
        success_rate=round(successes / len(runs), 4),
        interval=significance.interval(successes, len(runs)),
        tokens=rates.median([run.tokens for run in runs if run.tokens]),
        duration_ms=rates.median([run.duration_ms for run in runs if run.duration_ms]),
        models=tuple(sorted({run.model for run in runs if run.model})),
        team_runs=[run.origin for run in runs].count("team"),
        tool_calls=rates.median([run.tool_calls for run in runs]),
        turns=rates.median([run.turns for run in runs]),
    )


def _notes(edit: periods.ChangeRuns, verdict: str, before: Side, after: Side, by_a_fault: bool) -> tuple[str, ...]:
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
    may_yet_gain = verdict == significance.TOO_FEW_RUNS and edit.state == periods.CURRENT
    if not by_a_fault and before.successes < before.runs and (verdict == significance.IMPROVED or may_yet_gain):
        notes.append(BAD_STREAK)
    return tuple(notes)

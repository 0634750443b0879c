"""Write what changes and their verdicts teach into the memory, the tracker and the legacy tracking entries.

Each step is harmless to repeat. None fails its caller over these files: the change itself is already safe.
"""

from __future__ import annotations

import contextlib
import re
import sqlite3
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from abstract import clock, files, paths, sandbox, skill_names, terminal
from abstract.changes import ledger
from abstract.changes.ledger import Change
from abstract.errors import AbstractError
from abstract.evidence import Signature
from abstract.improve import rates
from abstract.improve.learnings import file_reader
from abstract.improve.stored_facts import StoredFacts
from abstract.improve.verdicts import comparison, significance
from abstract.improve.verdicts.model import Verdict, can_affect_runs
from abstract.improvement_memory import ImprovementMemory, ImprovementOutcome
from abstract.performance_tracker import PerformanceTracker
from abstract.plan.model import field
from abstract.redaction import redact
from abstract.runs.records import Run
from abstract.runs.stored import history

MEMORY, TRACKER, TRACKING = "improvement_memory.json", "performance_history.json", "improvements"
FROM_RUNS = "runs"  # the source of our scores in the tracker

_BASELINE_DAYS = 30
_RUNS_FOR_A_SCORE = 3
_UNSAFE_IN_A_NAME = r"[^\w.@-]|^\." if sys.platform == "win32" else r"[^\w.@:-]|^\."


def memory() -> ImprovementMemory:
    return ImprovementMemory(paths.skills_dir() / MEMORY, create=False)


def tracker() -> PerformanceTracker:
    return PerformanceTracker(paths.skills_dir() / TRACKER, create=False)


def damaged_copies() -> list[Path]:
    """Those of the memory and the tracker that were set aside and are still there."""
    return [path for name in (MEMORY, TRACKER) for path in sorted(paths.skills_dir().glob(f"{name}*.corrupt"))]


def record_applied(db: sqlite3.Connection, change: Change) -> None:
    """Its hypothesis and its tracking entry. It has no outcome until its verdict."""
    hypothesis = _field(change, "Hypothesis") or f"This should help: {redact(change.summary)}"
    evidence = [redact(line) for line in change.evidence]
    with _reporting_failure():
        memory().record_insight(change.skill, "causal_hypothesis", hypothesis, evidence, key=f"applied:{change.id}")
    with _reporting_failure(), files.locked(paths.state_dir() / "improvements.lock"):
        path = _tracking_file(change)
        if not path.exists():
            files.write_json(path, _tracking_entry(change, history.load(db, days=_BASELINE_DAYS, skill=change.skill)))


def record_undone(db: sqlite3.Connection, change: Change) -> None:
    if not can_affect_runs(change):
        return
    insight = f"The user undid this: {redact(change.summary)}"
    titles = [redact(title) for title in change.titles]
    with _reporting_failure():
        memory().record_insight(change.skill, "strategy_failure", insight, titles, key=f"undone:{change.id}")


def settle(verdicts: Sequence[Verdict], runs: Sequence[Run]) -> None:
    """Give each decided change its measured outcome, and each version its score."""
    outcomes: dict[str, dict[str, tuple[ImprovementOutcome, dict[str, Any]] | None]] = defaultdict(dict)
    for verdict in verdicts:
        outcomes[verdict.skill][verdict.change] = _outcome(verdict)
    with _reporting_failure():
        known = memory()
        if known.memory_file.exists() or any(verdict.decided for verdict in verdicts):
            known.settle_outcomes(outcomes)
    with _reporting_failure():
        if scores := _version_scores(runs, {run for verdict in verdicts for run in verdict.faulty}):
            tracker().settle_generations(scores, source=FROM_RUNS)


def _outcome(verdict: Verdict) -> tuple[ImprovementOutcome, dict[str, Any]] | None:
    before, after, change = verdict.before, verdict.after, verdict.record
    if verdict.verdict == significance.TOO_FEW_RUNS or before.success_rate is None or after.success_rate is None:
        return None
    version, hypothesis = change.release_after or change.version_after, _field(change, "Hypothesis") or None
    scores = before.success_rate, after.success_rate
    if fault := verdict.fault:  # the share of runs that were free of it
        scores = round(1 - fault.before / fault.of_before, 4), round(1 - fault.after / fault.of_after, 4)
    outcome = ImprovementOutcome(version, redact(change.summary), *scores, hypothesis)
    days = (clock.parse(verdict.decided) - clock.parse(verdict.applied)).total_seconds() / 86400
    return outcome, {
        "verdict": verdict.verdict,
        "source": verdict.source,
        "measure": Signature(fault.signature).kind if fault else "success",
        "runs_before": fault.of_before if fault else before.runs,
        "runs_after": fault.of_after if fault else after.runs,
        "days_to_verdict": round(max(days, 0), 1),
        "kind": _field(change, "Kind of change") or None,
        "issue_type": _issue_type(change),
        "priority_score": _priority(change),
    }


def _version_scores(runs: Sequence[Run], faulty: set[str]) -> list[tuple[str, str, float, dict[str, Any]]]:
    """The share of runs that succeeded and showed no fault that a change is judged by, in the order of first use."""
    judged = [run for run in runs if run.version and run.outcome != "unknown"]
    totals = Counter((run.skill, run.version) for run in judged)
    successes = Counter((run.skill, run.version) for run in judged if run.outcome == "success" and run.id not in faulty)
    first = {(run.skill, run.version): run.started for run in reversed(judged)}
    return [
        (*key, round(successes[key] / count, 4), {"runs": count, "first_run": first[key]})
        for key, count in totals.items()
        if count >= _RUNS_FOR_A_SCORE
    ]


def _tracking_file(change: Change) -> Path:
    """`<date>.json`, as other tools expect; a further change on that day adds its id."""
    folder = paths.skills_dir() / TRACKING / re.sub(_UNSAFE_IN_A_NAME, "_", change.skill)[:200]
    path = folder / f"{change.applied[:10]}.json"
    if not path.exists() or f'"improvement_id": "{change.id}"'.encode() in files.read_bytes(path):
        return path
    return path.with_name(f"{path.stem}-{change.id}.json")


def _tracking_entry(change: Change, runs: Sequence[Run]) -> dict[str, Any]:
    runs = [run for run in runs if run.outcome != "unknown" and run.started < change.applied]
    counted = rates.count(change.skill, runs, {})
    baseline = (None if runs else _reported(change)) or _baseline(counted)
    declared = change.release_before, change.release_after
    return {
        "timestamp": change.applied,
        "skill": change.skill,
        "improvement_id": change.id,
        "issue_type": _issue_type(change),
        "baseline_metrics": baseline,
        "changes": [redact(title) for title in change.titles],
        "version": " → ".join(declared if all(declared) else (change.version_before, change.version_after)),
        "priority_score": _priority(change),
        "expected_impact": _field(change, "Expected impact") or None,
    }


def _reported(change: Change) -> dict[str, Any] | None:
    """The baseline in the LEARNINGS.md that the change was made from, if it was."""
    path, name = Path(_field(change, "Data source")).expanduser(), skill_names.bare(change.skill)
    tallies = file_reader.tallies(files.read_text(path)) if path.suffix.lower() == ".md" and path.is_file() else []
    tally = next((each for each in tallies if skill_names.bare(each.skill) == name), None)
    if not tally:
        return None
    rate = tally.success_rate  # its summary table gives no count of failures
    failures = tally.failures or (0 if rate is None else round(tally.runs * (100 - rate) / 100))
    return _baseline(tally._replace(failures=failures))


def _baseline(counted: rates.Rates) -> dict[str, Any]:
    return {
        "success_rate": None if counted.success_rate is None else round(counted.success_rate, 1),
        "failure_count": counted.failures,
        "avg_duration_ms": round(counted.mean_ms) or None,
    }


def _field(change: Change, name: str) -> str:
    return redact(field(change.context, name)).strip()


def _issue_type(change: Change) -> str | None:
    """The field may go on to a metric, as in `high_failure_rate - 42% success rate`."""
    found = re.match(r"`?(\w+(?:-\w+)*)", _field(change, "Issue"))
    return found[1] if found else None


def _priority(change: Change) -> float | None:
    found = re.search(r"\d{1,9}(?:\.\d+)?", _field(change, "Priority").replace(",", ""))
    return float(found[0]) if found else None


@contextlib.contextmanager
def _reporting_failure() -> Iterator[None]:
    try:
        yield
    except (OSError, AbstractError) as error:
        if not sandbox.caused(error):  # the hooks, which run outside it, settle the verdicts too
            terminal.notice(f"the improvement records in {paths.skills_dir()} were not brought up to date: {error}")


def settled_verdicts(
    db: sqlite3.Connection,
    runs: Sequence[Run] | None = None,
    skill: str | None = None,
    facts: StoredFacts | None = None,
) -> list[Verdict]:
    """Every change's verdict, oldest first, settled in the memory too. `runs` is the whole history, oldest first."""
    if runs is None:
        runs = history.load(db, skill=skill)
    elif skill is not None:
        runs = [run for run in runs if run.skill == skill]
    changes = ledger.load(db, skill)
    verdicts = comparison.compare(runs, changes, facts or StoredFacts(db))
    settle(verdicts, runs)
    _record_reverted(db, [change for change in changes if change.undone and change.origin == "local"])
    return verdicts


def _record_reverted(db: sqlite3.Connection, undone: Sequence[Change]) -> None:
    """Git can undo a change too. One whose hypothesis has left the memory is too old to add to it."""
    with _reporting_failure():
        insights = memory().insights.values() if undone else ()
        keys = {entry.get("key") for entries in insights for entry in entries}
        for change in undone:
            if f"applied:{change.id}" in keys and f"undone:{change.id}" not in keys:
                record_undone(db, change)

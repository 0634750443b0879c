"""What one skill's runs and review show."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from abstract.evidence import Evidence
from abstract.improve import rates
from abstract.improve.skill_runs import SkillRuns
from abstract.improve.verdicts.model import Verdict
from abstract.improve.verdicts.periods import UNDONE
from abstract.improve.verdicts.significance import IMPROVED
from abstract.report import chart
from abstract.report.advice import place, quoted_lines
from abstract.report.fitting import Quote, Some
from abstract.review import score
from abstract.review.finding import Finding
from abstract.runs import faults, marks, old_logs
from abstract.runs.records import Mark, Rating, Run

_MOST_VERSIONS, _MOST_ERRORS, _MOST_CORRECTIONS, _MOST_FINDINGS, _MOST_RUNS = 12, 20, 20, 40, 8
_MOST_STRETCHES, _REQUEST = 40, 240
_REACTIONS = marks.FROM_THE_PERSON | {marks.DOUBTFUL}
_PASSING_ERRORS = (marks.TOOL_ERROR, marks.API_ERROR, marks.DENIED, old_logs.LOGGED)


def of_runs(subject: SkillRuns, ratings: Mapping[str, Rating]) -> dict[str, Any]:
    runs = subject.runs
    counted = rates.count(subject.name, runs, ratings)
    newest_first = [(run, mark) for run in reversed(runs) for mark in run.marks]
    faulty = [run for run in runs if run.marks and any(mark.kind in marks.IN_THE_TEXT for mark in run.marks)]
    errors = [fault for fault in faults.find(faulty, subject.path) if fault.kind in marks.IN_THE_TEXT]
    reactions = _grouped((mark.summary, run, mark) for run, mark in newest_first if mark.kind in _REACTIONS)
    passing = _grouped((mark.signature, run, mark) for run, mark in newest_first if mark.kind in _PASSING_ERRORS)
    return {
        "runs": len(runs),
        "outcomes": _outcomes(runs),
        "tokens": rates.median([run.tokens for run in runs if run.tokens]),
        "duration": rates.median([run.duration_ms for run in runs if run.duration_ms]),
        "rating": counted.rating,
        "suggestions": Some(counted.suggestions, 8, Quote),
        "versions": Some(_versions(runs)[::-1], _MOST_VERSIONS),
        "stretches": _stretches(runs),
        "errors": Some(errors, _MOST_ERRORS, _fault),
        "passing": Some(sorted(passing, key=lambda group: -group[0]), _MOST_ERRORS // 2, _passing),
        "corrections": Some(sorted(reactions, key=lambda group: not group[2].counts), _MOST_CORRECTIONS, _correction),
        "latest": Some(runs[::-1], _MOST_RUNS, _run),
    }


def of_findings(findings: Sequence[Finding], file: str | None = None) -> Some[Finding]:
    """Those in `file` have a line, by which they are placed in its text."""
    return Some(findings, _MOST_FINDINGS, lambda each: {**_finding(each), "line": each.file == file and each.line})


def of_gain(runs: Sequence[Run], changes: Sequence[Verdict]) -> dict[str, Any] | None:
    """The runs since the change that improved it, unless a later one did harm. `changes` come oldest first."""
    clear = [each for each in changes if each.is_clear and each.state != UNDONE]
    if not clear or clear[-1].verdict != IMPROVED:
        return None
    since = clear[-1].applied
    return {"applied": chart.seconds(since), "outcomes": _outcomes([run for run in runs if run.started >= since])}


def _outcomes(runs: Sequence[Run]) -> list[int]:
    counts = Counter[str](run.outcome for run in runs)
    return [counts[outcome] for outcome in chart.OUTCOMES]


def _versions(runs: Sequence[Run]) -> list[dict[str, Any]]:
    """Numbered in the order in which they first ran."""
    runs_of = defaultdict(list)
    for run in runs:
        if run.version:
            runs_of[run.version].append(run)
    return [
        {
            "number": number,
            "id": version,
            "first": chart.seconds(own[0].started),
            "last": chart.seconds(own[-1].started),
            "outcomes": _outcomes(own),
        }
        for number, (version, own) in enumerate(runs_of.items(), 1)
    ]


def _stretches(runs: Sequence[Run]) -> list[list[int]]:
    """Each time that another text took over: its number and its first run. The newest are kept."""
    numbers: dict[str, int] = {}
    found = [
        [numbers.setdefault(version, len(numbers) + 1), chart.seconds(next(own).started)]
        for version, own in itertools.groupby((run for run in runs if run.version), lambda run: run.version)
    ]
    return found[-_MOST_STRETCHES:]


def _grouped(sightings: Iterable[tuple[str, Run, Mark]]) -> list[tuple[int, Run, Mark]]:
    """For each key, in how many runs it showed, with its first sighting."""
    groups: dict[str, tuple[set[str], Run, Mark]] = {}
    for key, run, mark in sightings:
        groups.setdefault(key, (set(), run, mark))[0].add(run.id)
    return [(len(ids), run, mark) for ids, run, mark in groups.values()]


def _fault(fault: Evidence) -> dict[str, Any]:
    return {
        "summary": Quote(fault.summary),
        "runs": len(fault.runs),
        "place": place(fault.file, fault.line),
        "quote": quoted_lines(fault.quote or ""),
        "call": Quote(fault.call if fault.call and fault.call != (fault.quote or "").strip() else ""),
        "fix": Quote(fault.fix or ""),
    }


def _passing(group: tuple[int, Run, Mark]) -> dict[str, Any]:
    count, _, mark = group
    return {"summary": Quote(mark.summary), "runs": count, "call": Quote(mark.call, 300)}


def _correction(group: tuple[int, Run, Mark]) -> dict[str, Any]:
    count, run, mark = group
    return {
        "summary": Quote(mark.summary),
        "runs": count,
        "counts": mark.counts,
        "when": chart.seconds(run.started),
        "request": Quote(run.prompt, _REQUEST),
    }


def _run(run: Run) -> dict[str, Any]:
    reason = next((mark.summary for mark in run.marks if mark.counts or mark.kind in marks.UNDECIDED), "")
    return {
        "when": chart.seconds(run.started),
        "outcome": run.outcome,
        "request": Quote(run.prompt, _REQUEST),
        "reason": Quote(reason, _REQUEST),
        "tokens": run.tokens or None,
        "duration": run.duration_ms or None,
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "severity": finding.severity,
        "rule": finding.rule,
        "points": score.out_of_ten(finding.costs),
        "summary": Quote(finding.message),
        "place": place(finding.file, finding.line),
        "quote": quoted_lines(finding.quote),
        "cure": Quote(finding.cure),
    }

"""Opportunities in the marks against one skill's runs: one for each cause."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from abstract.evidence import Evidence, Signature
from abstract.improve import rates
from abstract.improve.opportunity import Opportunity, runs_behind
from abstract.improve.ranking.sources import fixed, poor_rates
from abstract.improve.skill_runs import SkillRuns
from abstract.runs import faults, marks, usage
from abstract.runs.patterns import met_errors
from abstract.runs.records import Rating, Run
from abstract.terminal import plural

# Impact and ease. One run is enough to act on a fault in the text; a person's displeasure takes a pattern.
_FACTORS = {
    marks.LOAD_ERROR: (10, 1),
    **dict.fromkeys(marks.IN_THE_TEXT - {marks.LOAD_ERROR}, (9, 1.5)),
    marks.CORRECTION: (6, 3),
    marks.REJECTED: (6, 3),
    marks.INTERRUPTED: (5, 5),
}
_EASE_WITH_A_FIX = 1
_MISSED_FACTORS = (4, 2)
_CAUSES = 3


def opportunities(subject: SkillRuns, ratings: Mapping[str, Rating], answered: Mapping[str, str]) -> list[Opportunity]:
    """`answered` has, by evidence id, the time of a change made for it. Only later runs can show it again."""
    runs = [_unanswered(run, answered) for run in subject.runs] if answered else subject.runs
    evidence = faults.find(runs, subject.path)
    by_cause = defaultdict(list)
    for each in evidence:
        if each.kind in marks.IN_THE_TEXT:  # one mistake can stand on several lines
            by_cause[each.kind, _cause(each)].append(each)
        elif each.kind in _FACTORS:
            parts = (part for part in faults.by_subject(each, runs) if part.seen > answered.get(part.id, ""))
            by_cause.update({(each.kind, part.signature): [part] for part in parts})
    found = [_of_faults(subject, kind, alike) for (kind, _), alike in by_cause.items()]
    return found + _of_rates(subject, ratings, answered) + _of_misses(subject, runs, answered)


def _cause(fault: Evidence) -> str:
    """Names that are all unknown in one run have as a rule all lost the same prefix."""
    if fault.kind in (marks.UNKNOWN_AGENT, marks.UNKNOWN_SKILL, marks.UNKNOWN_TOOL):
        return fault.runs[0]
    return met_errors.cause_of(fault.error) if fault.error else fault.signature


def _of_faults(subject: SkillRuns, kind: str, evidence: Sequence[Evidence]) -> Opportunity:
    impact, ease = _FACTORS[kind]
    frequency, broken = runs_behind(evidence), kind in marks.IN_THE_TEXT
    ease = _EASE_WITH_A_FIX if broken and any(each.fix for each in evidence) else ease
    metric = f"in {frequency} of {plural(len(subject.runs), 'run')}"
    found = Opportunity(subject.name, kind.replace("-", "_"), metric, frequency, impact, ease, tuple(evidence), broken)
    last = max(each.seen for each in evidence)
    clean = [run for run in subject.runs if run.started > last and run.outcome != "unknown"]
    return found._replace(held=fixed.why(subject, evidence, clean))


def _of_rates(subject: SkillRuns, ratings: Mapping[str, Rating], answered: Mapping[str, str]) -> list[Opportunity]:
    """A run that went wrong for a reason that has its own entry, or has been fixed, does not count again."""
    runs = [run for run in subject.runs if not any(mark.counts for mark in run.marks)]
    found = []
    for issue, counted in (
        *((issue, runs) for issue in (rates.HIGH_FAILURE_RATE, rates.EXCESSIVE_FAILURES)),
        *((issue, subject.runs) for issue in (rates.LOW_RATING, rates.SLOW_EXECUTION)),
    ):
        since = answered.get(Signature(issue).id, "")
        recent = [run for run in counted if run.started > since] if since else counted
        if not _may_show(issue, recent, ratings):
            continue
        tally = rates.count(subject.name, recent, ratings)
        if issue in rates.issues(tally):
            causes = faults.find_slow(recent, subject.path) if issue == rates.SLOW_EXECUTION else []
            behind = [run for run in recent if run.id in ratings] if issue == rates.LOW_RATING else recent
            found += [o for o in poor_rates.opportunities(tally, behind, {issue: causes[:_CAUSES]}) if o.type == issue]
    return found


def _may_show(issue: str, runs: Sequence[Run], ratings: Mapping[str, Rating]) -> bool:
    """Most skills have no issue, and this tells so more quickly than counting all their numbers."""
    if issue == rates.LOW_RATING:
        return bool(ratings)
    if issue == rates.SLOW_EXECUTION:
        return any(run.prescribed_ms > marks.SLOW_MS for run in runs)
    return any(run.outcome in ("failure", "partial") for run in runs)


def _of_misses(subject: SkillRuns, runs: Sequence[Run], answered: Mapping[str, str]) -> list[Opportunity]:
    since = answered.get(Signature(usage.MISSED).id, "")
    recent = [run._replace(skill=subject.name) for run in runs if run.marks and run.started > since]
    found = []
    for miss in usage.missed(recent, [subject.component] if subject.component else []):
        requests = "; ".join(f'"{prompt}"' for prompt in miss.prompts[:_CAUSES])
        evidence = Evidence(
            kind=usage.MISSED,
            summary=f"The model did not load it, so the person typed it, after: {requests}",
            signature=usage.MISSED,
            runs=miss.runs,
            file=str(miss.path),
            cure="Name such requests in the description.",
            seen=max(run.started for run in recent if run.id in miss.runs),
        )
        metric = f"typed after a miss in {plural(len(miss.runs), 'run')}"
        found.append(Opportunity(subject.name, "missed_trigger", metric, len(miss.runs), *_MISSED_FACTORS, (evidence,)))
    return found


def _unanswered(run: Run, answered: Mapping[str, str]) -> Run:
    kept = tuple(mark for mark in run.marks if run.started > answered.get(Signature(mark.signature).id, ""))
    return run if len(kept) == len(run.marks) else run._replace(marks=kept)

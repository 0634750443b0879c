"""Opportunities that take no run to see: what the review finds, and a listing entry that nothing uses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from abstract.evidence import Evidence
from abstract.improve import unused
from abstract.improve.opportunity import Opportunity
from abstract.improve.skill_runs import SkillRuns
from abstract.improve.unused import IdleSkill, Occasion
from abstract.review.finding import Finding
from abstract.review.rules import BLOCKING
from abstract.runs.records import Run
from abstract.terminal import plural

# Impact, ease and what is counted. Hygiene alone is never worth more than "defer".
_TYPES = {
    "cannot_load": (10, 1, "error"),
    "review_error": (8, 2, "error"),
    "review_warning": (3, 2, "warning"),
}
_UNUSED_FACTORS = (1, 1)


def of_findings(subject: SkillRuns, findings: Sequence[Finding]) -> list[Opportunity]:
    by_type = defaultdict(list)
    for finding in findings:
        blocking = finding.severity == "error" and finding.rule in BLOCKING
        by_type["cannot_load" if blocking else f"review_{finding.severity}"].append(_evidence(finding))
    return [
        Opportunity(subject.name, name, plural(len(found), noun), 1, impact, ease, tuple(found), name == "cannot_load")
        for name, (impact, ease, noun) in _TYPES.items()
        if (found := by_type[name])
    ]


def unused_among(subjects: Sequence[SkillRuns], runs: Sequence[Run]) -> dict[Path, IdleSkill]:
    """As `curate` has them, though only the sessions that have a run are known here."""
    sessions = {run.session or run.id: Occasion(run.started, run.started, run.project) for run in runs}
    library = [each.component for each in subjects if each.component]
    idle = unused.find(library, {run.skill for run in runs}, list(sessions.values()))
    return {each.component.path: each for each in idle}


def of_idle_skill(idle: IdleSkill) -> Opportunity:
    evidence = Evidence(
        kind="never-used",
        summary=f"No run on record, yet its listing entry costs every session {idle.characters} characters",
        signature="never-used",
        file=str(idle.component.path),
        cure="Sharpen the description, or switch it off with /abstract:curate.",
    )
    metric = f"{idle.tokens} tokens a session"
    return Opportunity(idle.component.name, "never_used", metric, 1, *_UNUSED_FACTORS, (evidence,))


def _evidence(finding: Finding) -> Evidence:
    return Evidence(
        kind="review",
        summary=f"{finding.message} ({finding.rule})",
        signature=f"{finding.rule}:{finding.quote.strip()[:80]}",
        file=finding.file,
        line=finding.line,
        quote=finding.quote or None,
        cure=finding.cure,
    )

"""Opportunities that take no run to see: what the review finds, and a listing entry that nothing uses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from abstract.evidence import Evidence
from abstract.improve.opportunity import Opportunity
from abstract.improve.skill_runs import SkillRuns
from abstract.review.finding import Finding
from abstract.review.rules import BLOCKING
from abstract.runs import usage
from abstract.terminal import plural

# Impact, ease and what is counted. Hygiene alone is never worth more than "defer".
_TYPES = {
    "cannot_load": (10, 1, "fault"),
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


def of_disuse(subject: SkillRuns) -> list[Opportunity]:
    """For a subject that has no run in all of the history."""
    found = []
    for unused in usage.never_used([], [subject.component] if subject.component else []):
        evidence = Evidence(
            kind="never-used",
            summary=f"No run on record, yet its listing entry costs every session {unused.characters} characters",
            signature="never-used",
            file=str(unused.path),
            cure="Sharpen the description, set `disable-model-invocation: true`, or remove it.",
        )
        metric = f"{unused.tokens} tokens a session"
        found.append(Opportunity(subject.name, "never_used", metric, 1, *_UNUSED_FACTORS, (evidence,)))
    return found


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

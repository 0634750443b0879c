"""Opportunities in what the user changed after a delivery."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from abstract.evidence import Evidence
from abstract.improve.opportunity import Opportunity, runs_behind
from abstract.terminal import plural

_FACTORS = (7, 3)


def find(skill: str, edits: Sequence[Evidence], answered: Mapping[str, str]) -> list[Opportunity]:
    evidence = [edit for edit in edits if edit.id not in answered]
    if not evidence:
        return []
    metric = f"{plural(len(evidence), 'edit')} after delivery"
    return [Opportunity(skill, "user_edit", metric, runs_behind(evidence), *_FACTORS, tuple(evidence))]

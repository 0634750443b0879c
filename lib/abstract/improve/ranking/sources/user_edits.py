"""Opportunities in what the user changed after a delivery."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from abstract.evidence import Evidence
from abstract.improve.opportunity import Opportunity
from abstract.terminal import plural

_FACTORS = (7, 3)
_MOST_ANECDOTES = 5


def find(skill: str, edits: Sequence[Evidence], answered: Mapping[str, str]) -> list[Opportunity]:
    """One for each edit that recurs. Edits that were each made once are anecdotes, however many they are."""
    fresh = [edit for edit in edits if edit.id not in answered or edit.seen > answered[edit.id]]
    found = [
        Opportunity(skill, "user_edit", f"the same edit after {count} runs", count, *_FACTORS, (edit,))
        for edit in fresh
        if (count := len(edit.runs)) > 1
    ]
    if once := [edit for edit in fresh if len(edit.runs) <= 1]:
        metric = f"{plural(len(once), 'edit')} after delivery" + (", each made once" if len(once) > 1 else "")
        found.append(Opportunity(skill, "user_edit", metric, 1, *_FACTORS, tuple(once[-_MOST_ANECDOTES:])))
    return found

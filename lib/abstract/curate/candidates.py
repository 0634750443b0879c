"""What the kinds of candidate have in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Union

from abstract.curate.missed import Miss
from abstract.curate.new_skills import NewSkill
from abstract.curate.overlaps import Overlap
from abstract.curate.pitfalls import Pitfall
from abstract.curate.records import SeenRequest, Stumble

Suggestion = Union[NewSkill, Pitfall, Miss, Overlap]
NEW_SKILL, PITFALL, MISSED, OVERLAP, UNUSED = "new-skill", "pitfall", "missed", "overlap", "unused"


def key_of(found: Suggestion) -> tuple[str, str]:
    """Its kind, and what it is known by when more sessions have changed its id."""
    if isinstance(found, NewSkill):
        return NEW_SKILL, " ".join(found.habit.terms)
    if isinstance(found, Pitfall):
        return PITFALL, found.key
    return MISSED if isinstance(found, Miss) else OVERLAP, found.id


def events_of(found: Suggestion) -> Sequence[SeenRequest | Stumble]:
    """Oldest first."""
    events: list[SeenRequest | Stumble]
    if isinstance(found, NewSkill):
        events = [*found.habit.requests, *found.habit.as_a_part]
    elif isinstance(found, Pitfall):
        events = [*found.stumbles, *(events_of(found.asked) if found.asked else ())]
    else:
        events = [request for request, _ in found.requests] if isinstance(found, Miss) else [*found.requests]
    return sorted(events, key=lambda each: each.time)


def sessions_of(found: Suggestion) -> int:
    """For a pitfall, those that met the error."""
    return len({each.session for each in (found.stumbles if isinstance(found, Pitfall) else events_of(found))})

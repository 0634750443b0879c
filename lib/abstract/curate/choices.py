"""Keep what the user made of a candidate, so that it is not pressed again and `verdicts` can follow it."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence

from abstract import clock, paths, store
from abstract.curate import candidates, records, wording
from abstract.curate.candidates import Suggestion
from abstract.curate.records import UserChoice
from abstract.curate.suggestions import Suggestions


def about(found: Suggestion, answer: str, skill: str = "") -> list[UserChoice]:
    """One for each project that showed it, so that forgetting a project takes its own and no other."""
    shown = wording.one(found)
    summary = " and ".join(shown.get("skills", ())) or shown.get("skill") or shown["summary"]
    choice = UserChoice(
        *candidates.key_of(found),
        summary,
        shown["sessions"],
        answer,
        clock.stamp(),
        "",
        "",
        skill or shown.get("skill", ""),
    )
    return [choice._replace(project=project) for project in shown["projects"] or [str(paths.main_project())]]


def note(db: sqlite3.Connection, found: Suggestions, names: Sequence[str], answer: str) -> None:
    """`names` are ids, or the names of unused skills. With one that is neither, nothing is noted."""
    idle, noted = {each.component.name for each in found.unused}, []
    for name in names:
        kept = UserChoice(candidates.UNUSED, name, name, 0, answer, clock.stamp(), "", str(paths.main_project()))
        noted += [kept] if name in idle else about(found.named(name), answer)
    with store.transaction(db):
        records.save(db, UserChoice, noted)

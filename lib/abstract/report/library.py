"""What `curate` suggests for the library as a whole, and what came of the suggestions that were taken."""

from __future__ import annotations

import sqlite3
from typing import Any

from abstract.curate import display, follow_up, overview
from abstract.report import advice, chart
from abstract.report.fitting import Quote, Some

_KINDS = ("new_skills", "pitfalls", "missed", "overlaps")
_MOST_SUGGESTIONS, _MOST_UNUSED, _MOST_SEQUELS, _SUMMARY = 20, 6, 20, 240


def suggestions(db: sqlite3.Connection, days: int) -> dict[str, Any] | None:
    """None if no session has been read."""
    found = overview.suggested(db, days)
    if found is None:
        return None
    by_id = {each["id"]: (kind, each) for kind in _KINDS for each in found[kind]}
    return {
        "ranked": Some(found["ranked"], _MOST_SUGGESTIONS, lambda name: _suggestion(*by_id[name])),
        "unused": Some(found["unused"], _MOST_UNUSED, lambda each: each["skill"]),
        "tokens": found["unused_cost"]["tokens"],
        "command": f"/abstract:curate{advice.period_flag(days)}",
    }


def sequels(db: sqlite3.Connection) -> Some[follow_up.Sequel]:
    """Newest first."""
    return Some(follow_up.gather(db)[::-1], _MOST_SEQUELS, _sequel)


def _sequel(found: follow_up.Sequel) -> dict[str, Any]:
    return {**found._asdict(), "summary": Quote(found.summary, _SUMMARY), "applied": chart.seconds(found.applied)}


def _suggestion(kind: str, found: dict[str, Any]) -> dict[str, Any]:
    skills = found.get("skills") or [found.get("skill")]
    return {
        "summary": Quote(found["summary"], _SUMMARY),
        "label": display.label(kind, found),
        "kind": kind,
        "sessions": found["sessions"],
        "skills": list(filter(None, skills)),
    }

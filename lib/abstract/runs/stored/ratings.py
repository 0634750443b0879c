"""What the person thought of a run. Ratings stand apart from runs, so they outlive a second reading."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable

from abstract.markup import one_line
from abstract.redaction import redact
from abstract.runs.records import Rating

SCALE = range(1, 6)
_TEXT_LIMIT = 500


def load(db: sqlite3.Connection) -> list[Rating]:
    """Oldest first."""
    rows = db.execute("SELECT run, rating, friction, suggestions, rated FROM ratings ORDER BY rated, run")
    return [Rating(row[0], row[1], tuple(json.loads(row[2])), tuple(json.loads(row[3])), row[4]) for row in rows]


def save(db: sqlite3.Connection, rating: Rating, *, replace: bool = False) -> None:
    """Store a rating, redacted. Unless told to `replace` it, an earlier one of the same run stands."""
    verb = "REPLACE" if replace else "INSERT OR IGNORE"
    db.execute(
        f"{verb} INTO ratings SELECT id, ?, ?, ?, ?, project FROM runs WHERE id = ?",
        (rating.rating, _stored(rating.friction), _stored(rating.suggestions), rating.rated, rating.run),
    )


def _stored(remarks: Iterable[str]) -> str:
    return json.dumps([line for remark in remarks if (line := one_line(redact(remark), _TEXT_LIMIT))])

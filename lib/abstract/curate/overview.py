"""What `curate` suggests, for pages that only point to it. Nothing here reads a transcript."""

from __future__ import annotations

import sqlite3

from abstract.curate import suggestions, wording


def suggested(db: sqlite3.Connection, days: int) -> wording.Shown | None:
    """As `curate --json` has it, from what `curate` last read. None if it has never read anything."""
    if not db.execute("SELECT 1 FROM curated_sessions").fetchone():
        return None
    return wording.as_json(suggestions.gather(db, days))

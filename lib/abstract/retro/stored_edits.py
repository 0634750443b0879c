"""The user's edits, kept as evidence against the skill that wrote the lines."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from abstract import clock, store
from abstract.evidence import Evidence


class StoredEdit(NamedTuple):
    """`target` is the owner's file, or empty if it was not found. `run` is empty where a path rule named the owner."""

    id: str
    skill: str
    target: str
    path: str
    start: int
    end: int
    category: str
    summary: str
    seen: str
    run: str
    confidence: str = "unknown"
    project: str = ""

    def as_evidence(self) -> Evidence:
        what = f" ({self.category}): {self.summary}" if self.category != "unclassified" else ""
        return Evidence(
            kind="user-edit",
            summary=f"The person changed what it wrote in {self.path} at line {self.start}{what}",
            signature=f"user-edit:{self.id}",
            runs=(self.run,) if self.run else (),
            file=self.target or None,
            cure=None if what else "Run /improve-yourself in that project, which reads the edit itself.",
            seen=self.seen,
            skill=self.skill,
        )


_COLUMNS = ", ".join(StoredEdit._fields)


def kept_edits(db: sqlite3.Connection, days: int = 0) -> list[StoredEdit]:
    """Oldest first. An edit whose proposal is in force has had its answer, and is left out."""
    query = f"""SELECT {_COLUMNS} FROM retro_edits
        WHERE seen >= ? AND change NOT IN (SELECT id FROM changes WHERE undone = '') ORDER BY seen, path, start"""
    return [StoredEdit(*row) for row in db.execute(query, (clock.window_start(days),))]


def evidence(db: sqlite3.Connection, days: int = 0) -> list[Evidence]:
    return [edit.as_evidence() for edit in kept_edits(db, days)]


def deferred(db: sqlite3.Connection) -> list[StoredEdit]:
    """In any project, since the same skill may serve several."""
    return [StoredEdit(*row) for row in db.execute(f"SELECT {_COLUMNS} FROM retro_edits WHERE confidence = 'low'")]


def learned(db: sqlite3.Connection, project: str) -> set[str]:
    return {row[0] for row in db.execute("SELECT id FROM retro_edits WHERE project = ? AND learned != ''", (project,))}


def keep(db: sqlite3.Connection, project: str, edits: Sequence[StoredEdit], complete: bool) -> None:
    """Store edits as they are found. A `complete` search also drops the unclassified ones that are no longer there."""
    with store.transaction(db):
        if complete:
            waiting = db.execute("SELECT id FROM retro_edits WHERE project = ? AND learned = ''", (project,))
            gone = {row[0] for row in waiting} - {edit.id for edit in edits}
            db.executemany("DELETE FROM retro_edits WHERE project = ? AND id = ?", [(project, id_) for id_ in gone])
        _upsert(db, edits, "", "start = excluded.start, end = excluded.end")


def mark_learned(db: sqlite3.Connection, edits: Sequence[StoredEdit]) -> None:
    fields = ("category", "confidence", "summary", "learned")
    _upsert(db, edits, clock.stamp(), ", ".join(f"{field} = excluded.{field}" for field in fields))


def mark_applied(db: sqlite3.Connection, project: str, ids: Iterable[str], change: str) -> None:
    db.executemany(
        "UPDATE retro_edits SET change = ? WHERE project = ? AND id = ?", [(change, project, i) for i in ids]
    )


def _upsert(db: sqlite3.Connection, edits: Sequence[StoredEdit], learned: str, update: str) -> None:
    blanks = ", ".join("?" * (len(StoredEdit._fields) + 1))
    db.executemany(
        f"INSERT INTO retro_edits ({_COLUMNS}, learned) VALUES ({blanks}) "
        f"ON CONFLICT (project, id) DO UPDATE SET {update}",
        [(*edit, learned) for edit in edits],
    )

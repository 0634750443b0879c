"""Delete a project's rows, or all of them, from every table that has a `project` column."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from abstract import clock, store
from abstract.runs.stored import forgotten


class Holdings(NamedTuple):
    """What the store holds of some folders. `projects` are those at or below them; "" stands for no project."""

    projects: list[str]
    rows: dict[str, int]  # by table


def holdings(db: sqlite3.Connection, folders: Sequence[str] | None) -> Holdings:
    """`folders` is None for everything."""
    projects: set[str] = set()
    rows: dict[str, int] = {}
    for table in _tables(db):
        for project, count in db.execute(f'SELECT project, count(*) FROM "{table}" GROUP BY project'):
            if folders is None or any(_within(project or "", folder) for folder in folders):
                projects.add(project or "")
                rows[table] = rows.get(table, 0) + count
    return Holdings(sorted(projects), rows)


def erase(db: sqlite3.Connection, folders: Sequence[str] | None) -> None:
    """Call it under `catch_up.locked()`, or a reading under way could put the runs back."""
    now, held = clock.stamp(), holdings(db, folders)
    dated_later = db.execute("SELECT id, project FROM runs WHERE started > ? AND origin != 'team'", (now,))
    # First, so that being killed cannot bring runs back.
    forgotten.add(folders, now, [run for run, project in dated_later if project in held.projects])
    with store.transaction(db):
        db.execute("PRAGMA defer_foreign_keys = ON")
        held = holdings(db, folders)
        for table in held.rows:
            db.executemany(f"DELETE FROM \"{table}\" WHERE ifnull(project, '') = ?", [(p,) for p in held.projects])
    db.execute("VACUUM")
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # the log still holds the old pages


def _tables(db: sqlite3.Connection) -> list[str]:
    query = """SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c
               WHERE t.type = 'table' AND c.name = 'project' ORDER BY t.name"""
    return [row[0] for row in db.execute(query)]


def _within(project: str, folder: str) -> bool:
    return project == folder or project.startswith(folder.rstrip(os.sep) + os.sep)

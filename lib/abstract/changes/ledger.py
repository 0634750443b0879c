"""The record of every change made, undone or declined."""

from __future__ import annotations

import contextlib
import json
import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from abstract import terminal
from abstract.changes import presence
from abstract.changes.change import Change as Change
from abstract.changes.change import ChangedFile as ChangedFile
from abstract.errors import AbstractError

_JSON_COLUMNS = ("titles", "context", "evidence", "files", "fingerprints")


class Declined(NamedTuple):
    skill: str
    declined: str
    titles: tuple[str, ...]
    context: Mapping[str, str]
    evidence: tuple[str, ...] = ()
    project: str = ""


def save(db: sqlite3.Connection, change: Change) -> None:
    """Add the change, or update the one with its id."""
    updates = ", ".join(f'"{name}" = excluded."{name}"' for name in Change._fields[1:])
    db.execute(f"{_insert('changes', Change._fields)} ON CONFLICT (id) DO UPDATE SET {updates}", _to_row(change))


def load(db: sqlite3.Connection, skill: str | None = None) -> list[Change]:
    """Oldest first, undone ones included. The record is first made to agree with the files, which git also changes."""
    stored = _select(db) if skill is None else _bearing_on(db, skill)
    changes = presence.as_in_the_files(stored)
    for old, new in zip(stored, changes):
        if new != old:
            with contextlib.suppress(sqlite3.OperationalError):  # a reader needs no store that it can write
                save(db, new)
    return [change for change in changes if skill in (None, change.skill)]


def get(db: sqlite3.Connection, change_id: str) -> Change | None:
    return next(iter(_select(db, "id = ?", change_id)), None)


def in_force(db: sqlite3.Connection, paths: Iterable[str]) -> list[Change]:
    """The changes to any of these files that have not been undone."""
    return _select(db, f"undone = '' AND {_touching(db, paths)}")


def kept(db: sqlite3.Connection) -> list[Change]:
    """Those made in a copy that gets replaced, and not undone. Oldest first."""
    return _select(db, "plugin != '' AND undone = ''")


def named(db: sqlite3.Connection, start: str) -> Change:
    """The change whose id is, or alone begins with, `start`."""
    found = _select(db, "instr(id, ?) = 1", start.lower()) if start else []
    change = found[0] if len(found) == 1 else get(db, start)
    if change is None:
        problem = f"several changes begin with {start!r}" if found else f"there is no change {start!r}"
        raise AbstractError(problem, f"List them with `{terminal.command('undo')}`.")
    return next(each for each in load(db, change.skill) if each.id == change.id)


def save_declined(db: sqlite3.Connection, record: Declined) -> None:
    db.execute(_insert("declined_changes", Declined._fields), _to_row(record))


def declined(db: sqlite3.Connection) -> list[Declined]:
    """What the user said no to, oldest first."""
    return [Declined(**_from_row(row)) for row in db.execute("SELECT * FROM declined_changes ORDER BY declined, rowid")]


def _bearing_on(db: sqlite3.Connection, skill: str) -> list[Change]:
    """The skill's changes, and any others to the same files, which may have made or taken out the same lines."""
    paths = {file.path for change in _select(db, "skill = ?", skill) for file in change.files}
    return _select(db, f"skill = ? OR {_touching(db, paths)}", skill)


def _touching(db: sqlite3.Connection, paths: Iterable[str]) -> str:
    """A condition for `_select`. The table is read once, however many paths there are, and no row is decoded."""
    quoted = [json.dumps(path) for path in paths]
    texts = db.execute("SELECT rowid, files FROM changes").fetchall()
    rows = {str(row) for path in quoted for row, text in texts if path in text}
    return f"rowid IN ({', '.join(rows)})"


def _select(db: sqlite3.Connection, where: str = "1", *values: str) -> list[Change]:
    return [_change(row) for row in db.execute(f"SELECT * FROM changes WHERE {where} ORDER BY applied, rowid", values)]


def _insert(table: str, columns: tuple[str, ...]) -> str:
    names = ", ".join(f'"{name}"' for name in columns)
    return f"INSERT INTO {table} ({names}) VALUES ({', '.join('?' * len(columns))})"


def _to_row(record: Change | Declined) -> list[object]:
    values = {**record._asdict(), "context": dict(record.context)}
    return [json.dumps(value) if name in _JSON_COLUMNS else value for name, value in values.items()]


def _from_row(row: sqlite3.Row) -> dict[str, Any]:
    values = dict(row)
    for name in values.keys() & _JSON_COLUMNS:
        value = json.loads(values[name])
        values[name] = tuple(value) if isinstance(value, list) else value
    return values


def _change(row: sqlite3.Row) -> Change:
    values = _from_row(row)
    values["files"] = tuple(ChangedFile(*file) for file in values["files"])
    return Change(**values)

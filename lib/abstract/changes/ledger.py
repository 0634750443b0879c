"""The record of every change made, undone or declined."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from abstract import terminal
from abstract.errors import AbstractError

_JSON_COLUMNS = ("titles", "context", "evidence", "files", "fingerprints")


class ChangedFile(NamedTuple):
    path: str  # absolute, with links resolved
    name: str  # as the diff shows it
    before: str  # SHA-256 of the bytes; "" if the change created the file
    after: str
    new_folders: int = 0  # how many of the folders above it the change made


class Change(NamedTuple):
    id: str
    skill: str
    path: str  # the skill's, agent's or command's own .md file
    applied: str
    summary: str = ""
    titles: tuple[str, ...] = ()
    diff: str = ""  # redacted
    version_before: str = ""  # comparable with Run.version
    version_after: str = ""
    commit: str = ""
    undone: str = ""
    context: Mapping[str, str] = MappingProxyType({})
    evidence: tuple[str, ...] = ()
    project: str = ""  # "" for a personal or plugin skill
    origin: str = "local"  # or "team": imported, so it has no backup and cannot be undone here
    release_before: str = ""  # the version that the frontmatter declares
    release_after: str = ""
    score_before: float | None = None  # the review's, out of 10
    score_after: float | None = None
    backup: str = ""  # a folder
    files: tuple[ChangedFile, ...] = ()
    fingerprints: tuple[str, ...] = ()  # of the items, so that they are known when they come again
    plugin: str = ""  # name@marketplace, for a change kept in the plugin cache
    plugin_folder: str = ""  # the cached copy that holds it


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
    """Oldest first, undone ones included."""
    where, values = ("", ()) if skill is None else ("WHERE skill = ?", (skill,))
    return [_change(row) for row in db.execute(f"SELECT * FROM changes {where} ORDER BY applied, rowid", values)]


def get(db: sqlite3.Connection, change_id: str) -> Change | None:
    row = db.execute("SELECT * FROM changes WHERE id = ?", (change_id,)).fetchone()
    return _change(row) if row else None


def in_force(db: sqlite3.Connection, paths: Iterable[str]) -> list[Change]:
    """The changes to any of these files that have not been undone."""
    quoted = [json.dumps(path) for path in paths]
    rows = db.execute("SELECT id, files FROM changes WHERE undone = ''").fetchall()
    return [change for key, text in rows if any(path in text for path in quoted) and (change := get(db, key))]


def named(db: sqlite3.Connection, start: str) -> Change:
    """The change whose id is, or alone begins with, `start`."""
    found = [row[0] for row in db.execute("SELECT id FROM changes") if start and row[0].startswith(start.lower())]
    change = get(db, found[0] if len(found) == 1 else start)
    if change is None:
        problem = f"several changes begin with {start!r}" if found else f"there is no change {start!r}"
        raise AbstractError(problem, f"List them with `{terminal.command('undo')}`.")
    return change


def save_declined(db: sqlite3.Connection, record: Declined) -> None:
    db.execute(_insert("declined_changes", Declined._fields), _to_row(record))


def declined(db: sqlite3.Connection) -> list[Declined]:
    """What the user said no to, oldest first."""
    return [Declined(**_from_row(row)) for row in db.execute("SELECT * FROM declined_changes ORDER BY declined, rowid")]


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

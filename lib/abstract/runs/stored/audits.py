"""What audits have covered, dismissed and shown, so that nothing is read or offered twice without new runs."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from abstract import sandbox, store
from abstract.runs.records import Run


class Noise(NamedTuple):
    why: str
    runs: set[str]  # those that had shown it when it was dismissed


class PacketShown(NamedTuple):
    lines: Sequence[int]  # a checksum for each line of the text
    remarks: Sequence[str]  # the ids of the doubtful corrections


def covered(db: sqlite3.Connection) -> set[str]:
    return {row[0] for row in db.execute("SELECT run FROM audited_runs")}


def cover(db: sqlite3.Connection, runs: Iterable[Run]) -> None:
    db.executemany("REPLACE INTO audited_runs VALUES (?, ?)", [(run.id, run.project) for run in runs])


def noise(db: sqlite3.Connection, skill: str) -> dict[str, Noise]:
    """By signature."""
    found: dict[str, Noise] = {}
    for signature, run, why in db.execute("SELECT signature, run, why FROM noise WHERE skill = ?", [skill]):
        found.setdefault(signature, Noise(why, set())).runs.add(run)
    return found


def dismiss(db: sqlite3.Connection, skill: str, signature: str, why: str, runs: Iterable[Run]) -> None:
    rows = [(signature, run.id, skill, why, run.project) for run in runs]
    db.executemany("REPLACE INTO noise VALUES (?, ?, ?, ?, ?)", rows)


def shown(db: sqlite3.Connection, key: str) -> PacketShown | None:
    """In the sandbox the latest packet was not noted, and an older note would mislead."""
    row = db.execute("SELECT lines, remarks FROM packets_shown WHERE key = ?", [key]).fetchone()
    return PacketShown(*map(json.loads, row)) if row and not sandbox.confines() else None


def note_shown(db: sqlite3.Connection, key: str, packet: PacketShown) -> None:
    with store.derived(db):
        db.execute("REPLACE INTO packets_shown VALUES (?, ?, ?)", (key, *map(json.dumps, packet)))

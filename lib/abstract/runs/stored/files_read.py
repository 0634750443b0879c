"""Which files have been read, what was skipped in them, and which Claude Code wrote them."""

from __future__ import annotations

import json
import os
import re
import sqlite3
from collections import Counter
from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

_SILENT_AFTER = 5  # sessions; fewer may well have used no skill


class HostVersion(NamedTuple):
    version: str
    sessions: int
    runs: int


def key(path: str) -> str:
    return sha256(os.fsencode(path)).hexdigest()[:20]


def states(db: sqlite3.Connection) -> dict[str, str]:
    return {row[0]: row[1] for row in db.execute("SELECT key, state FROM sources")}


def save(db: sqlite3.Connection, path: str, state: str, host: str, runs: int, skips: Mapping[str, int]) -> None:
    db.execute("REPLACE INTO sources VALUES (?, ?, ?, ?, ?)", (key(path), state, host, runs, json.dumps(skips)))


def drop(db: sqlite3.Connection, keys: set[str]) -> None:
    db.executemany("DELETE FROM sources WHERE key = ?", [(gone,) for gone in keys])


def skipped(db: sqlite3.Connection) -> Counter[str]:
    """Lines left out of the files now on disk, by cause."""
    total: Counter[str] = Counter()
    for row in db.execute("SELECT skipped FROM sources WHERE skipped != '{}'"):
        total.update(json.loads(row[0]))
    return total


def hosts(db: sqlite3.Connection) -> list[HostVersion]:
    """Sessions read and runs found for each version of Claude Code, oldest first. Other hosts give their name too."""
    rows = db.execute("SELECT host, count(*), sum(runs) FROM sources WHERE host GLOB '[0-9]*' GROUP BY host")
    return sorted((HostVersion(*row) for row in rows), key=lambda h: [int(n) for n in re.findall(r"\d+", h.version)])


def silent_hosts(db: sqlite3.Connection) -> list[HostVersion]:
    """The newest versions, if their sessions hold no run although earlier ones did: the format may have changed.

    Without runs to compare with, it takes several sessions to be suspicious.
    """
    every = hosts(db)
    last_heard = max((number for number, host in enumerate(every) if host.runs), default=-1)
    silent = every[last_heard + 1 :]
    return silent if last_heard >= 0 or sum(host.sessions for host in silent) >= _SILENT_AFTER else []

"""The stored answers on doubtful corrections. They stand apart from runs, so they outlive a second reading."""

from __future__ import annotations

import sqlite3


def load(db: sqlite3.Connection) -> dict[str, dict[str, bool]]:
    """By run id and then by mark signature: whether the words were a correction."""
    answers: dict[str, dict[str, bool]] = {}
    for run, signature, confirmed in db.execute("SELECT run, signature, confirmed FROM corrections"):
        answers.setdefault(run, {})[signature] = bool(confirmed)
    return answers

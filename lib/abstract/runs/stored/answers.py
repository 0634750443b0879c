"""Whether the person's words were a correction. Answers stand apart from runs, so they outlive a second reading."""

from __future__ import annotations

import sqlite3

from abstract import evidence
from abstract.runs import marks
from abstract.runs.records import Mark


def load(db: sqlite3.Connection) -> dict[str, dict[str, bool]]:
    """By run, and then by `key`."""
    answers: dict[str, dict[str, bool]] = {}
    for run, signature, confirmed in db.execute("SELECT run, signature, confirmed FROM corrections"):
        answers.setdefault(run, {})[signature] = bool(confirmed)
    return answers


def key(mark: Mark) -> str:
    """What an answer on this mark is stored under, or "" if it takes none.

    The same words have the same key whether they are read as doubtful or as an outright correction.
    """
    if mark.kind == marks.DOUBTFUL:
        return mark.signature
    if mark.words and mark.kind in (marks.CORRECTION, marks.INTERRUPTED, marks.REJECTED):
        quoted = f'"{mark.words}"'
        return f"{marks.DOUBTFUL}:{evidence.digest(quoted)}"
    return ""

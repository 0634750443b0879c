"""Doubtful corrections: list those that await an answer, and store the answers."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Mapping
from typing import NamedTuple

from abstract import clock, store
from abstract.errors import AbstractError
from abstract.runs import marks
from abstract.runs.stored import history


class Doubtful(NamedTuple):
    """`request` began the run, `reply` is how the run ended, and `words` are what the person then said."""

    id: str
    run: str
    skill: str
    started: str
    request: str
    reply: str
    words: str
    signature: str
    project: str


def doubtful(db: sqlite3.Connection, *, days: int = 0, skill: str | None = None) -> list[Doubtful]:
    """Those with no answer yet, newest first."""
    return [
        Doubtful(
            id=hashlib.sha256(f"{run.id} {mark.signature}".encode()).hexdigest()[:10],
            run=run.id,
            skill=run.skill,
            started=run.started,
            request=run.prompt,
            reply=mark.reply,
            words=mark.words,
            signature=mark.signature,
            project=run.project,
        )
        for run in reversed(history.load(db, days=days, skill=skill))
        for mark in run.marks
        if mark.kind == marks.DOUBTFUL
    ]


def settle(db: sqlite3.Connection, answers: Mapping[str, bool]) -> None:
    """Store, by id, whether each was a correction: all or none. An earlier answer can be changed."""
    with store.transaction(db):
        waiting = {item.id: item for item in doubtful(db)}
        for key, confirmed in answers.items():
            if item := waiting.get(key):
                row = (key, item.run, item.signature, confirmed, clock.stamp(), item.project)
                db.execute("INSERT INTO corrections VALUES (?, ?, ?, ?, ?, ?)", row)
            elif not db.execute(
                "UPDATE corrections SET confirmed = ?, settled = ? WHERE id = ?", (confirmed, clock.stamp(), key)
            ).rowcount:
                problem = f"there is no doubtful correction with the id {key!r}, so nothing was stored"
                raise AbstractError(problem, "Run this without --confirm and --dismiss to list the ids.")

"""What the person said that may be a correction: list it, and store whether it was one."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Mapping
from typing import Literal, NamedTuple

from abstract import clock, store
from abstract._moved import keep_former_names
from abstract.errors import AbstractError
from abstract.runs.records import Mark
from abstract.runs.stored import answers as stored_answers
from abstract.runs.stored import history

State = Literal["waiting", "counted", "dismissed"]


class Remark(NamedTuple):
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
    state: State = "waiting"


def doubtful(db: sqlite3.Connection, *, days: int = 0, skill: str | None = None) -> list[Remark]:
    """Those with no answer yet, newest first."""
    return [each for each in remarks(db, days=days, skill=skill) if each.state == "waiting"]


def remarks(db: sqlite3.Connection, *, days: int = 0, skill: str | None = None) -> list[Remark]:
    """Doubtful and outright corrections, answered or not, newest first. A teammate's are theirs to answer."""
    settled = stored_answers.load(db)
    return [
        Remark(
            id=hashlib.sha256(f"{run.id} {key}".encode()).hexdigest()[:10],
            run=run.id,
            skill=run.skill,
            started=run.started,
            request=run.prompt,
            reply=mark.reply,
            words=mark.words,
            signature=key,
            project=run.project,
            state=_state(mark, settled.get(run.id, {}).get(key)),
        )
        for run in reversed(history.as_judged(db, days=days, skill=skill))
        for mark in run.marks
        if run.origin != "team" and (key := stored_answers.key(mark))
    ]


def _state(mark: Mark, confirmed: bool | None) -> State:
    if confirmed is None:
        return "counted" if mark.counts else "waiting"
    return "counted" if confirmed else "dismissed"


def settle(db: sqlite3.Connection, answers: Mapping[str, bool]) -> None:
    """Store, by id, whether each was a correction: all or none. An earlier answer can be changed."""
    with store.transaction(db):
        known = {item.id: item for item in remarks(db)}
        for key, confirmed in answers.items():
            if not (item := known.get(key)):
                problem = f"there is no correction with the id {key!r}, so nothing was stored"
                raise AbstractError(problem, "List the ids with `corrections --all`.")
            row = (key, item.run, item.signature, confirmed, clock.stamp(), item.project)
            db.execute("INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?, ?, ?)", row)


keep_former_names(__name__)

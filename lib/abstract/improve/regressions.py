"""Tell the user of each regression once. Undoing it is their decision."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from abstract import clock, store, terminal
from abstract.improve import verdict_text
from abstract.improve.sequential import IMPROVED, REGRESSED
from abstract.improve.timeline import CURRENT
from abstract.improve.verdict import Verdict
from abstract.markup import one_line


class Regression(NamedTuple):
    change: str
    skill: str
    line: str


def standing(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The regressions that nothing has put right: still in use, or buried under edits that brought no gain."""
    mended = {verdict.skill: verdict.applied for verdict in verdicts if verdict.verdict == IMPROVED}
    return [
        verdict
        for verdict in verdicts
        if verdict.verdict == REGRESSED
        and (verdict.state == CURRENT or (verdict.undoable and mended.get(verdict.skill, "") < verdict.applied))
    ]


def note(db: sqlite3.Connection, verdicts: Sequence[Verdict]) -> None:
    """Store what stands now. A row outlasts its regression, so that one which comes and goes is not told twice."""
    found = standing(verdicts)
    lapsed = {verdict.change for verdict in verdicts} - {verdict.change for verdict in found}
    with store.transaction(db):
        for row in db.execute("SELECT change FROM regressions WHERE standing").fetchall():
            if row["change"] in lapsed:
                withdraw(db, row["change"])
        db.executemany(
            "INSERT INTO regressions (change, skill, counts, undoable, project, standing) VALUES (?, ?, ?, ?, ?, 1)"
            " ON CONFLICT (change) DO UPDATE SET counts = excluded.counts, standing = 1",
            [(v.change, v.skill, verdict_text.counts(v), v.undoable, v.record.project) for v in found],
        )


def withdraw(db: sqlite3.Connection, change: str) -> None:
    db.execute("UPDATE regressions SET standing = 0 WHERE change = ?", (change,))


def unannounced_regressions(db: sqlite3.Connection) -> list[Regression]:
    """As of the last `verdicts.decide`; no run is read."""
    rows = db.execute("SELECT * FROM regressions WHERE standing AND announced = '' ORDER BY rowid")
    return [Regression(row["change"], row["skill"], _line(row)) for row in rows]


def mark_announced(db: sqlite3.Connection, announced: Iterable[Regression]) -> None:
    db.executemany(
        "UPDATE regressions SET announced = ? WHERE change = ?", [(clock.stamp(), each.change) for each in announced]
    )


def _line(row: sqlite3.Row) -> str:
    if row["undoable"]:
        cause, cure = f"change {row['change']}", f"To undo it: {terminal.command('undo', row['change'])}"
    else:
        cause, cure = "an edit made elsewhere", f"See: {terminal.command('verdicts', '--skill', row['skill'])}"
    return one_line(f"{row['skill']} regressed after {cause}: {row['counts']}. {cure}")

"""What each retrospective found, kept so that the model's answer and its proposals can be held to it."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from abstract import clock
from abstract.errors import AbstractError
from abstract.retro.datasets import counts, labels, run_log
from abstract.retro.datasets.run_log import Discard
from abstract.retro.owners.assign import OwnedHunk
from abstract.retro.owners.participants import Participant

_RUNS_KEPT, _PROPOSING_RUNS_KEPT = 5, 50  # a proposal may wait through many retrospectives


class RetroRecord(NamedTuple):
    """`name` is the log's, without its ending. `accepted` pairs a target with a delivery of its that is unedited."""

    name: str
    worktask: labels.Worktask
    baseline: str
    dry_run: bool
    participants: list[Participant]
    findings: list[OwnedHunk]
    discards: list[Discard]
    accepted: list[tuple[str, str]]
    counts: counts.Counts

    @property
    def owner_files(self) -> dict[str, str]:
        """By target. With the scope filter off, an owner need not have taken part."""
        return {each.target: each.file for each in self.findings} | {p.target: p.file for p in self.participants}


def save(db: sqlite3.Connection, project: Path, record: RetroRecord, delivered: Mapping[str, str]) -> None:
    """`delivered` has the text of each edited file as it was delivered. A record with no hunks is not kept."""
    if not record.findings:
        return
    texts = {each.path: delivered[each.path] for each in record.findings}
    row = (str(project), record.name, json.dumps(record), json.dumps(texts))
    db.execute("INSERT OR REPLACE INTO retro_runs (project, name, record, delivered) VALUES (?, ?, ?, ?)", row)
    for proposed, count in ((False, _RUNS_KEPT), (True, _PROPOSING_RUNS_KEPT)):
        db.execute(
            """DELETE FROM retro_runs WHERE project = ?1 AND name IN (SELECT name FROM retro_runs
            WHERE project = ?1 AND (proposals != '[]') = ?2 ORDER BY name DESC LIMIT -1 OFFSET ?3)""",
            (str(project), proposed, count),
        )


def drop_old_texts(db: sqlite3.Connection, days: float) -> None:
    """A delivered text is kept no longer than its snapshot, but at least until the model has answered."""
    oldest = clock.now() - timedelta(days=min(days or 1, 36500))
    db.execute("UPDATE retro_runs SET delivered = '{}' WHERE name < ?", (run_log.name_at(oldest),))


def load(db: sqlite3.Connection, project: Path, name: str) -> RetroRecord:
    if not (stored := _read(db, project, name, "record")):
        raise AbstractError(f"no retrospective called {name!r} is on record for {project}", "Run retrospect again.")
    name, task, baseline, dry_run, participants, found, discards, accepted, counted = json.loads(stored)
    return RetroRecord(
        name,
        labels.Worktask(*task),
        baseline,
        dry_run,
        [Participant(*each) for each in participants],
        [OwnedHunk(*each) for each in found],
        [Discard(*each) for each in discards],
        [(target, path) for target, path in accepted],
        counts.Counts(*counted),
    )


def delivered_text(db: sqlite3.Connection, project: Path, name: str, path: str) -> str | None:
    """The file as it was delivered, for showing that a check fails on it."""
    text: str | None = json.loads(_read(db, project, name, "delivered") or "{}").get(path)
    return text


def save_citations(db: sqlite3.Connection, project: Path, name: str, cited: list[list[str]]) -> None:
    """For each proposal in turn, the ids of the hunks that it rests on."""
    query = "UPDATE retro_runs SET proposals = ? WHERE project = ? AND name = ?"
    db.execute(query, (json.dumps(cited), str(project), name))


def cited_hunks(db: sqlite3.Connection, project: Path, run: str, number: int) -> list[str]:
    cited: list[list[str]] = json.loads(_read(db, project, run, "proposals") or "[]")
    return cited[number - 1] if 0 < number <= len(cited) else []


def _read(db: sqlite3.Connection, project: Path, name: str, column: str) -> str:
    row = db.execute(f"SELECT {column} FROM retro_runs WHERE project = ? AND name = ?", (str(project), name)).fetchone()
    return str(row[0]) if row else ""

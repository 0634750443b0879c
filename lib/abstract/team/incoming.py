"""Put a valid record where the rest of the program looks.

No record has a field that becomes a path: a run gets no project or folder, and a change no file or backup.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from itertools import starmap
from typing import Any

from abstract.changes import ledger
from abstract.loose_json import Record
from abstract.markup import printable
from abstract.redaction import redact_all
from abstract.retro.datasets import labels
from abstract.runs import marks, team_marks
from abstract.runs.records import Mark, Rating, Run
from abstract.runs.stored import history, ratings
from abstract.team.outgoing import CHANGE_FACTS, LABEL_FACTS, MARK_TEXT, RUN_COSTS, RUN_FACTS

_NOT_SHARED = "(not shared)"


def cleaned(text: Any) -> Any:
    """A record's `text`, held to the same rules as text from a transcript."""
    return redact_all(_printable(text))


def _printable(text: Any) -> Any:
    if isinstance(text, dict):
        return {printable(key): _printable(value) for key, value in text.items()}
    if isinstance(text, list):
        return [_printable(value) for value in text]
    return printable(text) if text and isinstance(text, str) else text


def save(db: sqlite3.Connection, kind: str, records: Iterable[Record]) -> None:
    """Add records of one type, or replace those imported earlier."""
    told = ((record, record.get("text", {})) for record in records)
    if kind == "run":
        history.save(db, starmap(_run, told))
    elif kind == "rating":
        for rating in starmap(_rating, told):
            ratings.save(db, rating, replace=True)
    elif kind == "change":
        for change in starmap(_change, told):
            ledger.save(db, change)
    else:
        rows = list(starmap(_label, told))
        db.executemany("DELETE FROM retro_labels WHERE id = ?", [(row["label_id"],) for row in rows])
        labels.save(db, rows)


def _run(record: Record, text: Record) -> Run:
    told = dict(enumerate(text.get("marks", ())))
    return Run(
        **{name: record[name] for name in (*RUN_FACTS, *RUN_COSTS, "skill", "model")},
        marks=tuple(_mark(mark, told.get(index)) for index, mark in enumerate(record["marks"])),
        prompt=text.get("prompt", ""),
        origin="team",
    )


def _mark(facts: Record, text: Record | None) -> Mark:
    known = facts["kind"], facts["counts"], facts["signature"]
    if not text:
        return team_marks.stand_in(*known, facts["lines"])
    return marks.upgraded(Mark(*known, **{name: text[name] for name in (*MARK_TEXT, "line")}))


def _rating(record: Record, text: Record) -> Rating:
    friction, suggestions = tuple(text.get("friction", ())), tuple(text.get("suggestions", ()))
    return Rating(record["id"], record["rating"], friction, suggestions, record["rated"])


def _change(record: Record, text: Record) -> ledger.Change:
    aims = f" for {record['issue'].replace('_', ' ')}" if record["issue"] else ""
    context = {"Issue": record["issue"], **text.get("context", {}), "Addresses": " ".join(record["addresses"])}
    return ledger.Change(
        **{name: record[name] for name in (*CHANGE_FACTS, "skill")},
        path="",
        summary=text.get("summary", f"A teammate's change{aims}"),
        titles=tuple(text.get("titles", ())),
        diff=text.get("diff", ""),
        context={key: value for key, value in context.items() if value},
        origin="team",
    )


def _label(record: Record, text: Record) -> Record:
    return {
        **{name: record[name] for name in (*LABEL_FACTS, "target", "category", "confidence")},
        **{name: text.get(name, _NOT_SHARED) for name in ("path", "summary")},
        "worktask_id": record["worktask"],
        "label_id": record["id"],
    }

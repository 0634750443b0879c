"""Choose the records for an export: those made here, and those imported, which are passed on as they came."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from abstract import clock, redaction, skill_names, store, terminal
from abstract.changes import ledger
from abstract.improve.verdicts.model import can_affect_runs
from abstract.loose_json import Record
from abstract.markup import one_line
from abstract.retro.datasets import labels
from abstract.runs.stored import history, ratings
from abstract.team import bundle, merging, outgoing, validation

_WHEN = {"run": "started", "rating": "rated", "change": "applied", "label": "ts"}


class ExportChoice(NamedTuple):
    days: int = 0
    skill: str | None = None
    with_text: bool = False
    own_only: bool = False


def records(db: sqlite3.Connection, wanted: ExportChoice) -> list[Record]:
    """By type, and then oldest first. Changes of any age are included, since later runs are judged against them."""
    with store.transaction(db):
        found = {kind: _of_type(db, kind, own, wanted) for kind, own in _own(db, wanted).items()}
    since, skill = clock.window_start(wanted.days), wanted.skill
    runs = [run for run in found["run"] if run["started"] >= since and skill in (None, run["skill"])]
    ids, name = {run["id"] for run in runs}, skill_names.bare(skill or "")
    targets = (f"{name}/SKILL.md", f"{name}.md")
    return [
        *runs,
        *(rating for rating in found["rating"] if rating["id"] in ids),
        *(change for change in found["change"] if skill in (None, change["skill"])),
        *(label for label in found["label"] if label["ts"] >= since and (not skill or label["target"] in targets)),
    ]


def happened(record: Record) -> str:
    return str(record[_WHEN[record["type"]]])


def _own(db: sqlite3.Connection, wanted: ExportChoice) -> dict[str, Iterable[Record]]:
    ids, text = {kind: merging.own_ids(db, kind) for kind in bundle.TYPES}, wanted.with_text
    runs = [run for run in history.load(db, days=wanted.days, skill=wanted.skill) if run.id in ids["run"]]
    changes = filter(can_affect_runs, ledger.load(db))  # without its context, any other would get a verdict
    return {
        "run": (outgoing.of_run(run, text) for run in terminal.progress(runs, "Exporting runs", len(runs))),
        "rating": (outgoing.of_rating(each, text) for each in ratings.load(db) if each.run in ids["rating"]),
        "change": (outgoing.of_change(each, text) for each in changes if each.id in ids["change"]),
        "label": (outgoing.of_label(row, text) for row in labels.load(db) if row["label_id"] in ids["label"]),
    }


def _of_type(db: sqlite3.Connection, kind: str, own: Iterable[Record], wanted: ExportChoice) -> list[Record]:
    found, faults = {}, []
    for record in own:
        if kind == "change" and "text" in record:  # a change's own lines may repeat what its evidence gave away
            record["text"] = redaction.redact_all(record["text"])
        if fault := validation.problem(record):  # one odd record must not make the whole bundle useless
            faults.append(f"{one_line(record['id'])}: {fault}")
        else:
            found[record["id"]] = record
    if faults:
        terminal.notice(f"left out {terminal.plural(len(faults), kind)} that the format cannot hold ({faults[0]}).")
    for key, held in () if wanted.own_only else merging.imported(db, kind).items():
        if key not in found:
            found[key] = held.record(wanted.with_text)
    return sorted(found.values(), key=lambda record: (happened(record), record["id"]))


Selection = ExportChoice  # its name in 0.1.0

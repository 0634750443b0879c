"""Merge records by id, with one result whatever the order and however often.

The newest facts win. The newest text is kept apart from them, and is used while it is about those same facts, so a
later bundle without text takes nothing away. What was recorded here is never replaced.
"""

from __future__ import annotations

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from abstract import store, terminal
from abstract.evidence import digest
from abstract.loose_json import Record
from abstract.team import bundle, incoming

NEW, UPDATED, KNOWN = "new", "updated", "known"

_CACHE_KB = 64_000  # or a large import writes each page of the indexes many times
_OWN = {
    "run": "SELECT id FROM runs WHERE origin != 'team'",
    "change": "SELECT id FROM changes WHERE origin != 'team'",
    "label": "SELECT id FROM retro_labels WHERE project != ''",
    "rating": """SELECT run FROM ratings LEFT JOIN team_records ON type = 'rating' AND id = run
                 WHERE facts IS NULL OR NOT instr(facts, '"' || rated || '"')""",
}


class Held(NamedTuple):
    """`facts` and `text` are JSON. `text_of` is a digest of the facts that the text came with."""

    as_of: str
    facts: str
    text_as_of: str = ""
    text_of: str = ""
    text: str = ""

    @property
    def content(self) -> tuple[str, str]:
        return self.facts, self.text if self.text and self.text_of == digest(self.facts) else ""

    def record(self, with_text: bool = True) -> Record:
        facts, text = self.content
        return {**json.loads(facts), "as_of": self.as_of, **({"text": json.loads(text)} if text and with_text else {})}


Offer = dict[str, dict[str, Held]]  # by type, then by id


def collect(records: Iterable[Record]) -> Offer:
    """Join valid records that have one id. Nothing is stored."""
    offer: Offer = {kind: {} for kind in bundle.TYPES}
    for record in records:
        as_of, text = record.pop("as_of"), record.pop("text", None)
        held = Held(as_of, bundle.encode(record))
        if text:
            held = held._replace(
                text_as_of=as_of, text_of=digest(held.facts), text=bundle.encode(incoming.cleaned(text))
            )
        offer[record["type"]][record["id"]] = _joined(offer[record["type"]].get(record["id"]), held)
    return offer


def merge(db: sqlite3.Connection, offer: Offer) -> dict[str, Counter[str]]:
    """All or nothing. Counts, by type, the records that were new, updated and already known."""
    db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
    with store.transaction(db):
        return {kind: _merge_type(db, kind, offer[kind]) for kind in bundle.TYPES}


def own_ids(db: sqlite3.Connection, kind: str) -> set[str]:
    return {row[0] for row in db.execute(_OWN[kind])}


def imported(db: sqlite3.Connection, kind: str) -> dict[str, Held]:
    rows = db.execute(f"SELECT id, {', '.join(Held._fields)} FROM team_records WHERE type = ?", [kind])
    return {row[0]: Held(*row[1:]) for row in rows}


def _merge_type(db: sqlite3.Connection, kind: str, offered: dict[str, Held]) -> Counter[str]:
    own, before = own_ids(db, kind), imported(db, kind)
    after = {key: _joined(before.get(key), offered[key]) for key in sorted(offered.keys() - own)}
    rows = ((kind, key, *held) for key, held in after.items() if held != before.get(key))
    db.executemany("REPLACE INTO team_records VALUES (?, ?, ?, ?, ?, ?, ?, '')", rows)
    changed = [key for key, held in after.items() if key not in before or held.content != before[key].content]
    due = list(after) if kind == "rating" else changed  # a rating's run may have come only now
    incoming.save(db, kind, (after[key].record() for key in terminal.progress(due, f"Storing {kind}s", len(due))))
    return Counter([UPDATED if key in before else NEW for key in changed] + [KNOWN] * (len(offered) - len(changed)))


def _joined(one: Held | None, other: Held) -> Held:
    return Held(*max(one[:2], other[:2]), *max(one[2:], other[2:])) if one else other

"""The stored runs."""

from __future__ import annotations

import functools
import json
import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from abstract import clock, store
from abstract.errors import AbstractError
from abstract.runs import facts as run_facts
from abstract.runs import team_marks
from abstract.runs.facts import Facts
from abstract.runs.marks import upgraded
from abstract.runs.records import Mark, Run
from abstract.runs.stored import answers, ratings
from abstract.runs.stored.revision import revised

_MARKS = Run._fields.index("marks")
_FIELDS_IN_STORE_1 = 10
_DISTINCT = 8  # characters; shorter arguments may well be words of the text itself
_COLUMNS = ", ".join(Run._fields)
_REPLACED = ", ".join(f"{name} = excluded.{name}" for name in (*Run._fields, "rank", "facts") if name != "version")
_SAVE = f"""
    INSERT INTO runs ({_COLUMNS}, rank, facts) VALUES ({"?, " * len(Run._fields)} ?, ?)
    ON CONFLICT (id) DO UPDATE SET {_REPLACED}, version = coalesce(nullif(excluded.version, ''), version)
    WHERE excluded.rank > rank OR excluded.rank = rank AND (excluded.session = session OR origin = 'team')
"""


def load(db: sqlite3.Connection, *, days: int = 0, skill: str | None = None) -> list[Run]:
    """Oldest first, with ratings and settled corrections in the outcome. `skill` is a canonical name."""
    runs = as_judged(db, days=days, skill=skill)
    rated, settled = {rating.run: rating for rating in ratings.load(db)}, answers.load(db)
    if not rated and not settled:
        return runs
    return [
        revised(run, rated.get(run.id), settled.get(run.id, {})) if run.id in rated or run.id in settled else run
        for run in runs
    ]


def as_judged(db: sqlite3.Connection, *, days: int = 0, skill: str | None = None) -> list[Run]:
    """As `load`, but before any rating or answer is applied."""
    cursor = db.cursor()
    cursor.row_factory = None
    query = f"SELECT {_COLUMNS} FROM runs WHERE started >= ? {'AND skill = ?' if skill else ''} ORDER BY started, id"
    rows = cursor.execute(query, [clock.window_start(days), *([skill] if skill else [])])
    decoded: dict[str, tuple[Mark, ...]] = {}  # the same fault recurs, word for word
    runs = []
    for row in rows:
        if (marks := decoded.get(row[_MARKS])) is None:
            marks = decoded[row[_MARKS]] = tuple(map(_mark, json.loads(row[_MARKS])))
        runs.append(Run._make((*row[:_MARKS], marks, *row[_MARKS + 1 :])))
    return team_marks.recognised(runs)


def save(
    db: sqlite3.Connection,
    runs: Iterable[Run],
    ranks: Mapping[str, int] | None = None,
    facts: Mapping[str, str] | None = None,
) -> int:
    """Store runs, and return how many are new. A teammate's copy never replaces a run that was read here."""
    new = 0
    with store.transaction(db):
        for run in runs:
            new += db.execute("SELECT 1 FROM runs WHERE id = ?", [run.id]).fetchone() is None
            rank = -1 if run.origin == "team" else (ranks or {}).get(run.id, 0)
            db.execute(
                _SAVE, (*run[:_MARKS], json.dumps(run.marks), *run[_MARKS + 1 :], rank, (facts or {}).get(run.id, ""))
            )
    return new


def facts_of(db: sqlite3.Connection, runs: Sequence[Run]) -> dict[str, Facts]:
    """By run id, for those of the runs that have them."""
    wanted = {run.id for run in runs}
    query = "SELECT id, facts FROM runs WHERE skill = ? AND started >= ? AND facts != ''"
    since = min((run.started for run in runs), default="")
    rows = (row for skill in {run.skill for run in runs} for row in db.execute(query, (skill, since)))
    loads = functools.cache(run_facts.loads)  # most runs of a skill go the same way
    return {row[0]: loads(row[1]) for row in rows if row[0] in wanted}


def drop_merged(db: sqlite3.Connection, session: str, kept: Collection[str], below_rank: int) -> None:
    """Delete what an earlier release took for runs of their own in this session, unless the person spoke of them."""
    query = """SELECT id FROM runs WHERE session = ? AND origin = 'transcript' AND rank < ? AND route = 'model'
               AND kind != 'agent' AND id NOT IN (SELECT run FROM ratings UNION SELECT run FROM corrections)"""
    gone = [(row[0],) for row in db.execute(query, (session, below_rank)) if row[0] not in kept]
    db.executemany("DELETE FROM runs WHERE id = ?", gone)


def recorded_text(db: sqlite3.Connection, version: str) -> str:
    """A version's text, redacted, without frontmatter or one run's arguments; empty if it was never recorded."""
    query = "SELECT text, inserted FROM texts WHERE version = ? ORDER BY from_file DESC"
    text, inserted = db.execute(query, [version]).fetchone() or ("", "")
    return str(text.replace(inserted, "$ARGUMENTS") if len(inserted) >= _DISTINCT else text)


def names(db: sqlite3.Connection) -> list[str]:
    return [row[0] for row in db.execute("SELECT DISTINCT skill FROM runs")]


def canonical_name(db: sqlite3.Connection, given: str) -> str:
    """The name among the stored runs that a person means."""
    return meant_name(given, names(db))


def meant_name(given: str, known: Sequence[str]) -> str:
    """`/x` is `x`, and a bare name finds a plugin's if only one has it. An unknown name comes back as it is."""
    name = given.strip().removeprefix("/")
    if name in known:
        return name
    matches = sorted({skill for skill in known if f":{skill.lower()}".endswith(f":{name.lower()}")})
    if len(matches) > 1:
        raise AbstractError(f"{name} could be {' or '.join(matches)}", "Give the full name.")
    return matches[0] if matches else name


def _mark(fields: list[Any]) -> Mark:
    mark = Mark(*fields)
    return upgraded(mark) if len(fields) <= _FIELDS_IN_STORE_1 else mark._replace(line_digests=tuple(mark.line_digests))

"""The user's edits, kept as evidence against the skill that wrote the lines."""

from __future__ import annotations

import contextlib
import json
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import clock, files, markup, store, terminal
from abstract.changes import ledger
from abstract.errors import UnreadableFile
from abstract.evidence import Evidence, digest
from abstract.retro.owners.assign import OwnedHunk
from abstract.retro.same_edit import Trait, traits

_SHOWN_PATHS, _SHORTEST_QUOTED = 3, 8


class StoredEdit(NamedTuple):
    """`target` is the owner's file, or empty if it was not found. `run` is empty where a path rule named the owner."""

    id: str
    skill: str
    target: str
    path: str
    start: int
    end: int
    category: str
    summary: str
    seen: str
    run: str
    confidence: str = "unknown"
    project: str = ""
    traits: str = "[]"

    @property
    def kinds(self) -> dict[str, Trait | None]:
        """Each name under which it may recur: its traits, then what the model said of it."""
        named: dict[str, Trait | None] = {t.key: t for t in (Trait(*each) for each in json.loads(self.traits))}
        return named if self.category == "unclassified" else {**named, digest(self.category + self.summary): None}

    def as_evidence(self) -> Evidence:
        what = f" ({self.category}): {self.summary}" if self.category != "unclassified" else ""
        told = what or next((f": {trait}" for trait in self.kinds.values()), "")
        return Evidence(
            kind="user-edit",
            summary=f"The person changed what it wrote in {self.path} at line {self.start}{told}",
            signature=f"user-edit:{self.id}",
            runs=(self.run,) if self.run else (),
            file=self.target or None,
            cure=None if what else "Run /improve-yourself in that project, which reads the edit itself.",
            seen=self.seen,
            skill=self.skill,
        )


_COLUMNS = ", ".join(StoredEdit._fields)


def of_hunk(project: Path, finding: OwnedHunk) -> StoredEdit:
    lines = f"{terminal.plural(finding.added, 'line')} added, {finding.removed:,} removed"
    summary = f"{finding.change} after delivery" + ("" if finding.change == "renamed" else f": {lines}")
    place = (markup.printable(finding.path), finding.start, finding.end)
    found = traits(finding.diff.split("\n")) if finding.change == "edited" else []
    seen = (clock.stamp(), finding.run, "unknown", str(project), json.dumps(found))
    skill, file = ("", "") if finding.stands_in_for else (finding.skill, finding.file)  # a stand-in did not do the work
    return StoredEdit(finding.id, skill, file, *place, "unclassified", summary, *seen)


def kept_edits(db: sqlite3.Connection, days: int = 0) -> list[StoredEdit]:
    """Oldest first. An edit whose proposal is in force has had its answer, and is left out."""
    ledger.load(db)  # which notices a change that git has taken back
    query = f"""SELECT {_COLUMNS} FROM retro_edits
        WHERE seen >= ? AND id || run NOT IN (SELECT id || run FROM retro_edits WHERE change IN
        (SELECT id FROM changes WHERE undone = '')) ORDER BY seen, path, start"""
    return [StoredEdit(*row) for row in db.execute(query, (clock.window_start(days),))]


def evidence(db: sqlite3.Connection, days: int = 0) -> list[Evidence]:
    """The same edit after several runs is one piece of evidence."""
    edits = list({(edit.id, edit.run): edit for edit in kept_edits(db, days)}.values())  # a project may have two names
    groups: dict[tuple[str, str, str], list[StoredEdit]] = {}
    for edit in (edit for edit in edits if edit.run):
        for key in edit.kinds:
            groups.setdefault((edit.skill, edit.target, key), []).append(edit)
    found, taken = [], set[StoredEdit]()
    for (_, _, key), group in sorted(groups.items(), key=lambda each: -len({edit.run for edit in each[1]})):
        alike = [edit for edit in group if edit not in taken]
        if len({edit.run for edit in alike}) > 1:
            found.append(_recurring(key, alike))
            taken.update(alike)
    return found + [edit.as_evidence() for edit in edits if edit not in taken]


def _recurring(key: str, alike: list[StoredEdit]) -> Evidence:
    last, runs = alike[-1], tuple(dict.fromkeys(edit.run for edit in alike))
    trait, paths = last.kinds[key], list(dict.fromkeys(edit.path for edit in alike))
    where = ", ".join(paths[:_SHOWN_PATHS]) + (", …" if len(paths) > _SHOWN_PATHS else "")
    what = trait or f"made one change ({last.summary})"
    summary = f"The person {what} after {len(runs)} runs, in {where}"
    found = Evidence("user-edit", summary, f"user-edit:{key}", runs, last.target or None, seen=last.seen)
    line, quote = _source_line(last.target, trait.old if trait else "")
    return found._replace(skill=last.skill, line=line, quote=quote, culprit=trait.old if trait and line else "")


def _source_line(file: str, unwanted: str) -> tuple[int | None, str | None]:
    """Where the owner's own text has the words that the person keeps taking out."""
    with contextlib.suppress(UnreadableFile):
        lines = files.read_text(Path(file)).split("\n") if file and len(unwanted) >= _SHORTEST_QUOTED else []
        return next(((number, line) for number, line in enumerate(lines, 1) if unwanted in line), (None, None))
    return None, None


def deferred(db: sqlite3.Connection) -> list[StoredEdit]:
    """In any project, since the same skill may serve several."""
    return [StoredEdit(*row) for row in db.execute(f"SELECT {_COLUMNS} FROM retro_edits WHERE confidence = 'low'")]


def learned(db: sqlite3.Connection, project: str) -> set[str]:
    """The ids of the edits that have been classified."""
    return {row[0] for row in db.execute("SELECT id FROM retro_edits WHERE project = ? AND learned != ''", (project,))}


def learned_in(db: sqlite3.Connection, folders: Iterable[Path]) -> set[str]:
    return {id_ for folder in folders for id_ in learned(db, str(folder))}


def keep(
    db: sqlite3.Connection, project: str, edits: Sequence[StoredEdit], complete: bool, compared: Collection[str] = ()
) -> None:
    """Store edits as they are found, and drop the unclassified ones that are no longer there.

    A `complete` search shows that of every edit; another, only of a run's lines in the files that it `compared`.
    """
    with store.transaction(db):
        waiting = db.execute("SELECT id, path, run FROM retro_edits WHERE project = ? AND learned = ''", (project,))
        gone = {id_ for id_, path, run in waiting if complete or (run and path in compared)} - {e.id for e in edits}
        db.executemany("DELETE FROM retro_edits WHERE project = ? AND id = ?", [(project, id_) for id_ in gone])
        _upsert(db, edits, "", ", ".join(f"{field} = excluded.{field}" for field in ("start", "end", "run", "traits")))


def mark_learned(db: sqlite3.Connection, edits: Sequence[StoredEdit]) -> None:
    fields = ("category", "confidence", "summary", "learned")
    _upsert(db, edits, clock.stamp(), ", ".join(f"{field} = excluded.{field}" for field in fields))


def mark_applied(db: sqlite3.Connection, project: str, ids: Iterable[str], change: str) -> None:
    db.executemany(
        "UPDATE retro_edits SET change = ? WHERE project = ? AND id = ?", [(change, project, i) for i in ids]
    )


def _upsert(db: sqlite3.Connection, edits: Sequence[StoredEdit], learned: str, update: str) -> None:
    blanks = ", ".join("?" * (len(StoredEdit._fields) + 1))
    db.executemany(
        f"INSERT INTO retro_edits ({_COLUMNS}, learned) VALUES ({blanks}) "
        f"ON CONFLICT (project, id) DO UPDATE SET {update}",
        [(*edit, learned) for edit in edits],
    )

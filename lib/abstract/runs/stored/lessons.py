"""What a reader learnt from a skill's runs, or the user said of it, and the runs that showed it. All is redacted."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from abstract import evidence

KIND = "lesson"


class Lesson(NamedTuple):
    id: str
    skill: str
    path: str  # the skill's own file; empty if it has none here
    summary: str
    file: str = ""  # the bundled file that `line` is in, as a path from the skill's folder
    line: int = 0  # when it was recorded
    quote: str = ""  # that line, by which it is found again
    cure: str = ""
    signal: str = ""  # the signature of other evidence that has the same cause
    requested: bool = False  # these are the user's own words
    recorded: str = ""

    @property
    def signature(self) -> str:
        return f"{KIND}:{self.id}"


class LessonSighting(NamedTuple):
    lesson: str
    run: str
    showed: bool
    was_read: bool  # or else it was only counted
    quote: str
    project: str


_COLUMNS = ", ".join(Lesson._fields)


def id_of(skill: str, path: str, summary: str) -> str:
    return evidence.digest(f"{skill} {path} {summary.casefold()}")[:10]


def load(db: sqlite3.Connection, skill: str | None = None) -> list[Lesson]:
    """Oldest first."""
    rows = db.execute(f"SELECT {_COLUMNS} FROM lessons WHERE skill = ifnull(?, skill) ORDER BY recorded, id", [skill])
    return list({row["id"]: Lesson(*row)._replace(requested=bool(row["requested"])) for row in rows}.values())


def save(db: sqlite3.Connection, lesson: Lesson, projects: Iterable[str]) -> None:
    held = [row[0] for row in db.execute("SELECT project FROM lessons WHERE id = ?", [lesson.id])]
    rows = [(*lesson, project) for project in {*held, *projects}]
    db.executemany(f"REPLACE INTO lessons ({_COLUMNS}, project) VALUES ({'?, ' * len(lesson)} ?)", rows)


def save_sightings(db: sqlite3.Connection, found: Iterable[LessonSighting]) -> None:
    """A count never overrules a reading."""
    query = """INSERT INTO lesson_sightings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (lesson, run) DO UPDATE
               SET showed = excluded.showed, was_read = excluded.was_read, quote = excluded.quote
               WHERE excluded.was_read >= was_read"""
    db.executemany(query, found)


def sightings_of(db: sqlite3.Connection, lesson: Lesson) -> list[LessonSighting]:
    rows = db.execute("SELECT * FROM lesson_sightings WHERE lesson = ? ORDER BY rowid", [lesson.id])
    return [LessonSighting(row[0], row[1], bool(row[2]), bool(row[3]), row[4], row[5]) for row in rows]


def sightings(db: sqlite3.Connection, skill: str) -> dict[str, dict[str, bool]]:
    """By each lesson's signature and then by run: whether the fault showed, for the runs that were read for it."""
    return {
        lesson.signature: {each.run: each.showed for each in sightings_of(db, lesson) if each.was_read}
        for lesson in load(db, skill)
    }

"""Take what the user says of a skill as evidence."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Collection, Sequence

from abstract import clock, paths, skill_names, store
from abstract.improve.skill_runs import SkillRuns
from abstract.runs import marks
from abstract.runs.records import Run
from abstract.runs.stored import lessons
from abstract.runs.stored.lessons import Lesson, LessonSighting
from abstract.skill import own_plugin

_LONGEST = 1000


def subject_of(words: str, subjects: Sequence[SkillRuns], session: str | None, is_given: bool) -> SkillRuns | None:
    """The skill that the words are about. One that ran in the session comes first, since a name may be a plain word."""
    if not is_given:
        subjects = [each for each in subjects if not own_plugin.has(each.name)]
        here = [each for each in subjects if any(run.session == session for run in each.runs)]
        name = _named(words, {each.name for each in here}, {each.name for each in subjects})
        subjects = [each for each in subjects if each.name == name] if name else here

    def likelihood(subject: SkillRuns) -> tuple[bool, bool, str]:
        run = likeliest_run(subject, session)
        return bool(subject.path), bool(run and run.session == session), run.started if run else ""

    return max(subjects, key=likelihood, default=None)


def likeliest_run(subject: SkillRuns, session: str | None) -> Run | None:
    own = [run for run in subject.runs if run.origin != "team"]
    return max(own, key=lambda run: (run.session == session, run.started), default=None)


def record(db: sqlite3.Connection, subject: SkillRuns, words: str, run: Run | None) -> None:
    """`run` is the one that they most likely mean. Nobody has read it, so it says nothing yet of how often."""
    summary, path = marks.excerpt(words, _LONGEST), str(subject.path or "")
    name = lessons.id_of(subject.name, path, summary)
    project = run.project if run else str(paths.main_project())
    with store.transaction(db):
        lessons.save(db, Lesson(name, subject.name, path, summary, requested=True, recorded=clock.stamp()), [project])
        lessons.save_sightings(db, [LessonSighting(name, run.id, True, False, "", project)] if run else [])


def _named(words: str, likely: Collection[str], names: Collection[str]) -> str | None:
    """In full or without its plugin. A name with a slash wins, then a likely one, and then the first."""
    found = []
    for name in names:
        for form in (name, skill_names.bare(name)):
            spelt = r"[-_ ]".join(map(re.escape, re.split("[-_]", form)))
            if match := re.search(rf"(?i)(?<![a-z0-9_:-])(/?){spelt}(?![a-z0-9_-])", words):
                found.append((not match[1], name not in likely, match.start(), -len(match[0]), form != name, name))
    return min(found)[-1] if found else None

"""What a packet asks of its reader besides lessons."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from abstract.audit.story import Story, comparable
from abstract.changes import ledger
from abstract.improve.ranking.sources import learnt
from abstract.improve.skill_runs import SkillRuns
from abstract.improve.verdicts.model import addressed
from abstract.runs.records import Run
from abstract.runs.stored import questions
from abstract.runs.stored.lessons import Lesson
from abstract.runs.stored.questions import Remark

_MOST_FOLLOWED = 6
_OPENING = 40  # characters by which a remark is known again


class FollowUp(NamedTuple):
    """Did the fault of a lesson show in the runs since a change was made for it?"""

    lesson: Lesson
    changed: str
    runs: list[Run]


def after_changes(db: sqlite3.Connection, subject: SkillRuns, runs: Sequence[Run]) -> list[FollowUp]:
    known = learnt.lessons_of(db, subject)
    changes = [change for change in ledger.load(db, subject.name) if not change.undone] if known else []
    changed = {address: change.applied for change in changes for address in addressed(change.context)}
    found = [
        FollowUp(lesson, when, [run for run in runs if run.started > when])
        for lesson in known
        if (when := changed.get(lesson.signature))
    ]
    return sorted((each for each in found if each.runs), key=lambda each: each.changed)[-_MOST_FOLLOWED:]


def remarks(db: sqlite3.Connection, subject: SkillRuns) -> list[Remark]:
    """Its doubtful corrections, newest first."""
    own = {run.id for run in subject.runs}
    names = sorted({run.skill for run in subject.runs})
    return [each for name in names for each in questions.doubtful(db, skill=name) if each.run in own]


def tagged(story: Story, doubts: Sequence[Remark]) -> Story:
    """With the id of each doubtful correction in its label."""
    moments = list(story.moments)
    for doubt in (each for each in doubts if each.run == story.run.id):
        opening = comparable(doubt.words.rstrip("…"), story.cwd)[:_OPENING]
        for index, moment in enumerate(moments):
            is_free = moment.label.startswith("person, ") and not moment.label.endswith(("]", "earlier"))
            if is_free and comparable(moment.text, story.cwd).startswith(opening):
                moments[index] = moment._replace(label=f"{moment.label} [{doubt.id}]")
                break
    return story._replace(moments=moments)

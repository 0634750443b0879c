"""Which skills are most worth a reader's time."""

from __future__ import annotations

import math
import sqlite3
from collections.abc import Collection
from typing import NamedTuple

from abstract.audit import questions
from abstract.audit.transcripts import Transcripts
from abstract.improve.opportunity import REQUEST, Opportunity
from abstract.improve.ranking import deferral
from abstract.improve.ranking.rank import Ranking
from abstract.improve.skill_runs import SkillRuns
from abstract.runs import marks
from abstract.runs.records import Run
from abstract.runs.stored import audits
from abstract.skill import own_plugin, source

_AWAITED = 4  # what an earlier change that later runs can now judge is worth


class Candidate(NamedTuple):
    subject: SkillRuns  # with its runs in the period
    unread: list[Run]  # those that no audit has covered, and whose transcripts are still here
    found: list[Opportunity]  # waiting ones too
    plan: str | None
    worth: float
    has_namesake: bool  # so that only its path tells it from another project's

    @property
    def is_the_users(self) -> bool:
        """Whether it has a file that is not locked, and in which an edit would last."""
        component = self.subject.component
        return bool(component and source.locate(component.path).editable and not deferral.is_locked(component))


def most_worth_reading(
    db: sqlite3.Connection, ranking: Ranking, transcripts: Transcripts, again: bool = False
) -> list[Candidate]:
    """Every skill that has unread runs or a plan, best first. This plugin's own parts come only when named."""
    covered = set() if again else audits.covered(db)
    subjects = [each for each in ranking.subjects if len(ranking.subjects) == 1 or not own_plugin.has(each.name)]
    entered = {each.skill for each in ranking.opportunities}
    found = [of(db, ranking, each, transcripts, covered) for each in subjects if each.runs or each.name in entered]
    # An anecdote that a reader has already seen is not worth another, unless this skill alone was asked for.
    found = [each for each in found if each.unread or (each.plan and (each.worth or len(subjects) == 1))]
    return sorted(found, key=lambda each: (-each.worth, each.subject.name))


def of(
    db: sqlite3.Connection, ranking: Ranking, subject: SkillRuns, transcripts: Transcripts, covered: Collection[str]
) -> Candidate:
    own, has_text = ranking.of(subject), subject.path or subject.last_version
    unread = [run for run in subject.runs if has_text and run.id not in covered and transcripts.holds(run)]
    awaited = bool(unread and questions.after_changes(db, subject, unread))
    worth = _of_findings(own.opportunities) + _of_runs(unread) + _AWAITED * awaited
    plan = next((each.plan for each in own.opportunities if each.plan), None)
    has_namesake = sum(each.name == subject.name for each in ranking.subjects) > 1
    return Candidate(subject, unread, [*own.opportunities, *own.deferred], plan, worth, has_namesake)


def _of_findings(found: list[Opportunity]) -> float:
    """A skill that is broken comes before any that may merely have something to teach."""
    proven = [each for each in found if not each.anecdote]
    return 2 * math.log2(1 + sum(each.priority for each in proven)) + 10 * any(
        each.broken or each.type == REQUEST for each in proven
    )


def _of_runs(runs: list[Run]) -> float:
    """Use, cost and what the person said. Each counts by its logarithm, since a sample is all that is read."""
    sessions = len({run.session for run in runs})
    remarks = sum(any(mark.counts or mark.kind == marks.DOUBTFUL for mark in run.marks) for run in runs)
    return math.log2(1 + sessions) + math.log2(1 + remarks) + math.log10(1 + sum(run.tokens for run in runs)) / 4

"""Gather all that the page shows. Times are seconds since 1970."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from abstract import __version__, clock, paths, terminal
from abstract.changes import kept
from abstract.improve.opportunity import Opportunity
from abstract.improve.ranking import deferral, rank
from abstract.improve.ranking.rank import Query
from abstract.improve.skill_runs import SkillRuns
from abstract.improve.stored_facts import StoredFacts
from abstract.improve.verdicts import regressions
from abstract.improve.verdicts.model import Verdict
from abstract.improve.verdicts.periods import UNDONE
from abstract.report import advice, library
from abstract.report.fitting import Favoured, Some
from abstract.report.profiles import Profiles
from abstract.retro import stored_edits
from abstract.runs import catch_up
from abstract.skill import listing

_MOST_URGENT, _MOST_RESULTS, _MOST_DECLINED = 10, 200, 50


def gather(db: sqlite3.Connection, days: int, read: catch_up.Summary) -> dict[str, Any]:
    """Reads the store as it is: `read` is what catching up found."""
    facts = StoredFacts(db)
    found = rank.survey(db, Query(days=days), stored_edits.evidence(db, days), facts)
    now = clock.now().astimezone()
    offset = int((now.utcoffset() or timedelta()).total_seconds())
    owner, profiles = _Owners(found.worth_showing), Profiles(facts, found, days, offset)
    opportunities_of: dict[int, list[Opportunity]] = defaultdict(list)
    for each in (*found.opportunities, *found.deferred):
        opportunities_of[owner.of(each.skill, each.path)].append(each)
    changes_of: dict[int, list[Verdict]] = defaultdict(list)
    for verdict in found.verdicts:
        changes_of[owner.of_change(verdict)].append(verdict)
    urgent = list(dict.fromkeys(owner.of(each.skill, each.path) for each in found.opportunities))[:_MOST_URGENT]
    skills = [
        profiles.of(subject, opportunities_of[index], changes_of[index])
        for index, subject in enumerate(terminal.progress(owner.subjects, "Describing skills", len(owner.subjects)))
    ]

    for index in urgent:
        skills[index].update({key: Favoured(skills[index][key]) for key in ("text", "opportunities")})

    def shown(each: Opportunity) -> dict[str, Any]:
        index = owner.of(each.skill, each.path)
        return {"skill": index, **profiles.opportunity(owner.subjects[index], each)}

    declined = [each for each in found.deferred if each.held == deferral.TURNED_DOWN]
    return {
        "version": __version__,
        "made": int(now.timestamp()),
        "offset": offset,
        "days": days,
        "config": paths.shorten(paths.config_dir()),
        "collecting": read.collecting,
        "skipped": read.skipped,
        "lost": kept.notice(db),
        "older": found.older_runs,
        "budget": listing.rules().room,
        "regressions": [
            {"skill": owner.of_change(each), **advice.of_regression(each)}
            for each in regressions.standing(found.verdicts)[::-1]
        ],
        "next": list(map(shown, found.opportunities)),
        "declined": Some(declined, _MOST_DECLINED, shown),
        "deferred": len(found.deferred) - len(declined),
        "results": Some(
            _results(found.verdicts), _MOST_RESULTS, lambda v: {"skill": owner.of_change(v), **advice.of_result(v)}
        ),
        "library": library.suggestions(db, days),
        "sequels": library.sequels(db),
        "skills": skills,
    }


def _results(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Our changes, and the edits that runs have decided. Clear results come first, and then the newest."""
    told = [each for each in verdicts if each.state != UNDONE and (each.source == "plan" or each.is_clear)]
    return sorted(told, key=lambda each: (each.is_clear, each.applied), reverse=True)


class _Owners:
    """Finds a subject's place in the list. Two projects may each have a skill of one name."""

    def __init__(self, subjects: Sequence[SkillRuns]) -> None:
        self.subjects = list(subjects)
        self._named: dict[str, list[int]] = defaultdict(list)
        for index, subject in enumerate(subjects):
            self._named[subject.name].append(index)

    def of(self, name: str, path: str | None, version: str = "") -> int:
        namesakes = self._named[name]
        if not namesakes:  # it was changed, never ran, and is not installed here
            namesakes.append(len(self.subjects))
            self.subjects.append(SkillRuns(name, "skill", None, []))
        if len(namesakes) == 1:
            return namesakes[0]
        by_file = [i for i in namesakes if str(self.subjects[i].path) == str(path or None)]
        by_text = [i for i in namesakes if version and any(run.version == version for run in self.subjects[i].runs)]
        return ((by_file + by_text if path else by_text + by_file) or namesakes)[0]

    def of_change(self, verdict: Verdict) -> int:
        return self.of(verdict.skill, verdict.record.path, verdict.record.version_after)

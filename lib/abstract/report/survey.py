"""Gather all that the page shows. Times are seconds since 1970."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from abstract import __version__, clock, files, paths, terminal
from abstract.changes import kept
from abstract.errors import UnreadableFile
from abstract.improve.opportunity import ACT, DISCUSS, Opportunity
from abstract.improve.ranking import rank
from abstract.improve.ranking.rank import Query, Ranking
from abstract.improve.skill_runs import SkillRuns
from abstract.improve.verdicts import regressions
from abstract.improve.verdicts.model import Verdict
from abstract.redaction import redact
from abstract.report import advice, chart, details
from abstract.report.fitting import Quote, Some
from abstract.retro import stored_edits
from abstract.review import score
from abstract.runs import catch_up
from abstract.runs.stored import ratings
from abstract.skill import frontmatter, listing, tokens
from abstract.skill.discovery import Component

_MOST_CHANGES, _MOST_OPPORTUNITIES = 20, 12


def gather(db: sqlite3.Connection, days: int, read: catch_up.Summary) -> dict[str, Any]:
    """Reads the store as it is: `read` is what catching up found."""
    found = rank.survey(db, Query(days=days), stored_edits.evidence(db, days))
    now = clock.now().astimezone()
    offset = int((now.utcoffset() or timedelta()).total_seconds())
    last_runs = {subject.path or subject.name: last for subject, last in zip(found.subjects, found.last_runs)}
    owner = _Owners(found.worth_showing)
    opportunities_of: dict[int, list[Opportunity]] = defaultdict(list)
    for each in (*found.opportunities, *found.deferred):
        opportunities_of[owner.of(each.skill, each.path)].append(each)
    changes_of: dict[int, list[Verdict]] = defaultdict(list)
    for verdict in found.verdicts:
        changes_of[owner.of_change(verdict)].append(verdict)
    rated = {rating.run: rating for rating in ratings.load(db)}
    shown = partial(advice.of_opportunity, days=days)
    skills = [
        {
            **_identity(subject),
            **_reviewed(subject, found),
            **details.of_runs(subject, rated),
            "last": chart.seconds(last) if (last := last_runs.get(subject.path or subject.name)) else None,
            "chart": chart.bars(subject.runs, _events(changes_of[index], clock.window_start(days)), offset),
            "action": _action(opportunities_of[index]),
            "opportunities": Some(opportunities_of[index], _MOST_OPPORTUNITIES, shown),
            "changes": Some(changes_of[index][::-1], _MOST_CHANGES, partial(advice.of_change, db)),
        }
        for index, subject in enumerate(terminal.progress(owner.subjects, "Describing skills", len(owner.subjects)))
    ]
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
        "next": [{"skill": owner.of(each.skill, each.path), **shown(each)} for each in found.opportunities],
        "deferred": len(found.deferred),
        "skills": skills,
    }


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


def _identity(subject: SkillRuns) -> dict[str, Any]:
    component = subject.component
    entry, description = _listed(component) if component else ("", "")
    return {
        "name": subject.name,
        "kind": subject.kind,
        "scope": component.scope if component else None,
        "path": advice.place(subject.path, None),
        "description": Quote(redact(description)),
        "listing": {"characters": len(entry), "tokens": tokens.estimate(entry)} if entry else None,
    }


def _listed(component: Component) -> tuple[str, str]:
    try:
        parsed = frontmatter.parse(files.read_text(component.path))
    except UnreadableFile:  # the review has a finding for it
        return "", ""
    return listing.entry(component, parsed), listing.description(component, parsed)


def _reviewed(subject: SkillRuns, found: Ranking) -> dict[str, Any]:
    review = found.reviews.get(subject.path) if subject.path else None
    return {
        "score": review.score if review else None,
        "tier": score.tier(review.score) if review else None,
        "findings": details.of_findings(found.findings.get(str(subject.path), [])),
    }


def _events(changes: Sequence[Verdict], since: str) -> list[str]:
    return [stamp for each in changes for stamp in (each.applied, each.record.undone) if stamp and stamp >= since]


def _action(found: Sequence[Opportunity]) -> str | None:
    return next((action for action in (ACT, DISCUSS) if any(each.action == action for each in found)), None)

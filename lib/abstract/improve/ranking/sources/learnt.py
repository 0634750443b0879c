"""Opportunities in the lessons that audits stored, and what those audits made of the other evidence."""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping, Sequence

from abstract.evidence import Evidence, Signature
from abstract.improve import skill_text
from abstract.improve.opportunity import REQUEST, Opportunity
from abstract.improve.ranking.sources import fixed
from abstract.improve.skill_runs import SkillRuns
from abstract.runs import marks
from abstract.runs.stored import audits, lessons
from abstract.runs.stored.lessons import Lesson
from abstract.terminal import plural

_FACTORS, _FACTORS_OF_A_REQUEST = (7, 2), (8, 1)
_QUOTED = 2
_OBJECTIONS = (marks.CORRECTION, marks.REJECTED, marks.INTERRUPTED)
_REWRITTEN = "its line has been rewritten since, and no later run has shown it"


def lessons_of(db: sqlite3.Connection, subject: SkillRuns) -> list[Lesson]:
    """Two projects may each have a skill of this name, and a skill's file may move."""
    named, path = lessons.load(db, subject.name), str(subject.path or "")
    own = {run.id for run in subject.runs} if named else set()
    return [e for e in named if e.path == path or any(seen.run in own for seen in lessons.sightings_of(db, e))]


def merged(
    db: sqlite3.Connection, ever: SkillRuns, start: str, found: Sequence[Opportunity], answered: Mapping[str, str]
) -> list[Opportunity]:
    """`found` with its noise held back, and with each lesson, alone or in the entry that has the same cause.

    `ever` has all the skill's runs, of which those from `start` on count.
    """
    subject = ever._replace(runs=[run for run in ever.runs if run.started >= start])
    noise = audits.noise(db, subject.name) if subject.runs else {}
    entries = list(found)
    for lesson in lessons_of(db, ever):
        seen = lessons.sightings_of(db, lesson)
        runs = {each.run for each in seen if each.showed}
        same = [each for each in entries if _has_its_cause(each, lesson, runs)]
        entries = [each for each in entries if each not in same]
        own = _opportunity(lesson, seen, subject, answered.get(Signature(lesson.signature).id, ""))
        entries += [_joined(own, same)] if own else [each for each in same if each.type not in _OBJECTIONS]
    return [_without_noise(each, noise) for each in entries] if noise else entries


def _has_its_cause(entry: Opportunity, lesson: Lesson, runs: set[str]) -> bool:
    """The objections in a lesson's own runs are as a rule what it was learnt from."""
    if entry.type in _OBJECTIONS and all(runs.issuperset(each.runs) for each in entry.evidence):
        return True
    return any(each.signature == lesson.signal for each in entry.evidence)


def _joined(own: Opportunity, same: Sequence[Opportunity]) -> Opportunity:
    """A signal keeps its type and its count, which a script made over all runs. Objections add nothing to it."""
    signal = next((each for each in same if each.type not in _OBJECTIONS), None)
    evidence = (*own.evidence, *(signal.evidence if signal else ()))
    if not signal or own.type == REQUEST:
        return own._replace(evidence=evidence)
    count = own if own.frequency > signal.frequency else signal
    return signal._replace(evidence=evidence, frequency=count.frequency, metric=count.metric)


def _opportunity(
    lesson: Lesson, seen: Sequence[lessons.LessonSighting], subject: SkillRuns, since: str
) -> Opportunity | None:
    """After a change that was made for it, only later runs count, or the user's saying it again."""
    runs, by_run = [run for run in subject.runs if run.started > since], {each.run: each for each in seen}
    shown = [run for run in runs if run.id in by_run and by_run[run.id].showed]
    requested = lesson.requested and lesson.recorded > since
    if not shown and not requested:
        return None
    file, line = _place(lesson, subject)
    quotes = list(dict.fromkeys(by_run[run.id].quote for run in reversed(shown) if by_run[run.id].quote))
    read = [run for run in runs if run.id in by_run and by_run[run.id].was_read]
    was_counted = any(not by_run[run.id].was_read for run in shown)
    evidence = Evidence(
        kind=lessons.KIND,
        summary=f'The user said: "{lesson.summary}"' if lesson.requested else lesson.summary,
        signature=lesson.signature,
        runs=tuple(run.id for run in shown),
        file=file,
        line=line,
        quote=lesson.quote if lesson.quote.strip() and (line or not file) else None,
        cure=lesson.cure or None,
        seen=lesson.recorded if requested else shown[-1].started,
        skill=subject.name,
        of=len(runs if was_counted else read),
        sessions=len({run.session for run in shown}),
        excerpts=tuple(quotes[:_QUOTED]),
    )
    if requested:
        return Opportunity(subject.name, REQUEST, "in your words", len(shown) or 1, *_FACTORS_OF_A_REQUEST, (evidence,))
    metric = f"in {len(shown)} of {plural(evidence.of, 'run')}" + " read" * (evidence.of < len(runs))
    is_gone = file and not line and not since
    held = _REWRITTEN if is_gone else fixed.why(subject, [evidence], [r for r in read if r.started > evidence.seen])
    return Opportunity(subject.name, lessons.KIND, metric, len(shown), *_FACTORS, (evidence,), held=held)


def _place(lesson: Lesson, subject: SkillRuns) -> tuple[str | None, int | None]:
    """Where its line is now."""
    if not subject.path:
        return None, None
    file = subject.path.parent / lesson.file if lesson.file else subject.path
    lines = skill_text.lines_in(file) if lesson.line else []
    found = [number for number, line in enumerate(lines, 1) if line.strip() == lesson.quote.strip()]
    return str(file), min(found, key=lambda number: abs(number - lesson.line), default=None)


def _without_noise(entry: Opportunity, noise: Mapping[str, audits.Noise]) -> Opportunity:
    lead = entry.evidence[0]
    if (known := noise.get(lead.signature)) and known.runs.issuperset(lead.runs):
        return entry._replace(held=f"an audit found it to be noise: {known.why}")
    return entry

"""Check a reader's answer to a packet, and store all of it or none."""

from __future__ import annotations

import contextlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from abstract import clock, redaction, store
from abstract.audit import checking, closer_look, questions, texts
from abstract.audit.story import comparable
from abstract.audit.transcripts import Transcripts
from abstract.errors import AbstractError, Refused
from abstract.evidence import Evidence, Signature
from abstract.improve import rates
from abstract.improve.opportunity import Opportunity, runs_showing
from abstract.improve.ranking.sources import learnt
from abstract.improve.skill_runs import SkillRuns
from abstract.markup import one_line
from abstract.runs import marks
from abstract.runs.records import Run
from abstract.runs.stored import audits, lessons
from abstract.runs.stored import questions as doubts
from abstract.runs.stored.lessons import Lesson, LessonSighting

_LONGEST, _LONGEST_QUOTE = 500, 300
_Answer = Mapping[str, Any]


class Recorded(NamedTuple):
    lessons: list[Lesson]
    runs: int
    noise: int
    confirmed: int
    dismissed: int
    follow_ups: int


def record(
    db: sqlite3.Connection, answer: _Answer, subject: SkillRuns, found: Sequence[Opportunity], since: str
) -> Recorded:
    """`subject` has all its runs, and `found` is its part of the ranking. The runs from `since` on are covered."""
    work = _Work(db, answer, subject, found)
    learned = [each for number, given in enumerate(answer["lessons"], 1) for each in work.lesson(number, given)]
    followed = [each for given in answer.get("follow_ups", ()) for each in work.follow_up(given)]
    noise = [each for given in answer.get("noise", ()) for each in work.noise(given)]
    settled = work.corrections(answer.get("corrections"), [each for _, seen in learned for each in seen])
    if work.problems:
        raise Refused(f"nothing was stored: {'; '.join(work.problems)}", "Correct these, and hand it all in again.")
    since = min([since, *(run.started for run in work.read)])
    with store.transaction(db):
        for lesson, seen in learned:
            lessons.save(db, lesson, {each.project for each in seen if each.showed})
            lessons.save_sightings(db, seen)
        lessons.save_sightings(db, followed)
        for signal, why in noise:
            audits.dismiss(db, subject.name, signal.signature, why, [r for r in subject.runs if r.id in signal.runs])
        doubts.settle(db, settled)
        audits.cover(db, [run for run in subject.runs if run.started >= since])
    confirmed, kept = sum(settled.values()), [lesson for lesson, _ in learned]
    return Recorded(kept, len(work.read), len(noise), confirmed, len(settled) - confirmed, len(followed))


class _Work:
    """Gathers every problem, so that the reader can correct them all at once."""

    def __init__(self, db: sqlite3.Connection, answer: _Answer, subject: SkillRuns, found: Sequence[Opportunity]):
        self.problems: list[str] = []
        self.read: list[Run] = []
        for given in dict.fromkeys(answer["runs"]):
            with self._noting("runs"):
                self.read.append(closer_look.named(given, subject.runs))
        self._db, self._subject, self._transcripts = db, subject, Transcripts()
        self._text, self._shown = texts.of(db, subject), audits.shown(db, texts.key(subject))
        self._evidence = {each.id: each for entry in found for each in entry.evidence}
        self._known = {Signature(each.signature).id: each for each in learnt.lessons_of(db, subject)}
        cited = [each["run"] for entry in answer["lessons"] for each in entry["citations"]]
        cited += [each["run"] for entry in answer.get("follow_ups", ()) for each in entry.get("showed", ())]
        self._stories = self._transcripts.stories(run for run in subject.runs if run.id.startswith(tuple(cited)))
        counts = any(each.get("pattern") for each in answer["lessons"])
        self._counted = closer_look.countable(subject.runs, self._transcripts) if counts else []

    def lesson(self, number: int, given: _Answer) -> Iterator[tuple[Lesson, list[LessonSighting]]]:
        quotes = self._quotes(f"lesson {number}", given["citations"])
        with self._noting(f"lesson {number}"):
            file, line = checking.place(given, self._subject, self._text, self._shown)
            summary, cure = (marks.excerpt(given.get(key) or "", _LONGEST) for key in ("lesson", "fix"))
            same = given.get("same_as") or self._same_cause(line, quotes)
            if same and same not in self._known and same not in self._evidence:
                raise AbstractError(f"`same_as` is {same[:20]!r}, which is no id in the packet")
            signal = self._evidence[same].signature if same and same not in self._known else ""
            earlier = self._known.get(same) or next((e for e in self._known.values() if e.signal == signal != ""), None)
            name, path = self._subject.name, str(self._subject.path or "")
            new = Lesson(lessons.id_of(name, path, summary), name, path, summary, signal=signal)
            lesson = (earlier or new)._replace(file=file, line=given["line"], quote=line, cure=cure)
            lesson = lesson._replace(summary=lesson.summary if lesson.requested else summary, recorded=clock.stamp())
            yield lesson, self._sightings(lesson, quotes, given.get("pattern"))

    def follow_up(self, given: _Answer) -> Iterator[LessonSighting]:
        label = f"follow-up {one_line(given['id'], 20)}"
        quotes = self._quotes(label, given.get("showed", ()))
        with self._noting(label):
            if given["id"] not in self._known:
                raise AbstractError("this skill has no lesson with that id")
            absent = [closer_look.named(each, self._subject.runs) for each in given.get("absent", ())]
            if both := [run for run in absent if run in quotes]:
                raise AbstractError(f"run {both[0].id[:8]} is under both `showed` and `absent`")
            for run in (*quotes, *absent):
                lesson = self._known[given["id"]].id
                yield LessonSighting(lesson, run.id, run in quotes, True, quotes.get(run, ""), run.project)

    def noise(self, given: _Answer) -> Iterator[tuple[Evidence, str]]:
        with self._noting("noise"):
            if given["id"] not in self._evidence or not self._evidence[given["id"]].runs:
                raise AbstractError(f"{given['id'][:20]!r} is not the id of something that runs showed")
            yield self._evidence[given["id"]], marks.excerpt(given["why"], _LONGEST_QUOTE)

    def corrections(self, confirmed: Sequence[str] | None, seen: Sequence[LessonSighting]) -> dict[str, bool]:
        """Every remark that was shown is settled. With no list of its own, a lesson confirms those that it quotes."""
        waiting, read = questions.remarks(self._db, self._subject), {run.id for run in self.read}
        shown = [each for each in waiting if each.run in read or (self._shown and each.id in self._shown.remarks)]
        if confirmed is None:
            quoted = [(each.run, comparable(each.quote, "")) for each in seen if each.quote]
            confirmed = [e.id for e in shown if any(r == e.run and q in comparable(e.words, "") for r, q in quoted)]
        known = {*(each.id for each in waiting), *(self._shown.remarks if self._shown else ())}
        self.problems += [f"corrections: {each[:20]!r} is no remark's id" for each in confirmed if each not in known]
        return {**dict.fromkeys((each.id for each in shown), False), **dict.fromkeys(confirmed, True)}

    def _quotes(self, label: str, citations: Sequence[_Answer]) -> dict[Run, str]:
        quotes = {}
        for citation in citations:
            with self._noting(label):
                run = closer_look.named(citation["run"], self._subject.runs)
                words = checking.quoted(citation["quote"], self._stories.get(run.id), run.id)
                quotes[run] = one_line(words, _LONGEST_QUOTE)
        return quotes

    def _same_cause(self, line: str, quotes: Mapping[Run, str]) -> str:
        """Evidence that most of the cited runs showed, and that has the quoted words or stands on the same line."""
        said = [comparable(quote, "") for quote in quotes.values()]
        for each in (each for each in self._evidence.values() if each.kind not in rates.ISSUES):
            words = comparable(f"{each.summary} {each.call}", "")
            on_its_line = (
                each.kind in ("skipped-step", *marks.IN_THE_TEXT) and line.strip() and line in (each.quote or "")
            )
            in_its_runs = 2 * sum(run.id in each.runs for run in quotes) > len(quotes)
            if in_its_runs and each.kind != lessons.KIND and (on_its_line or any(quote in words for quote in said)):
                return each.id
        return ""

    def _sightings(self, lesson: Lesson, quotes: Mapping[Run, str], pattern: str | None) -> list[LessonSighting]:
        counted = runs_showing(each for each in self._evidence.values() if each.signature == lesson.signal)
        if pattern:
            expression = closer_look.compiled(pattern)
            matched = {story.run.id for story in self._counted if closer_look.matches(expression, story)}
            if quotes and matched.isdisjoint(run.id for run in quotes):
                raise AbstractError("its `pattern` matches none of the runs that it cites")
            counted |= matched
        return [
            LessonSighting(lesson.id, run.id, showed, was_read, quotes.get(run, ""), run.project)
            for run in self._subject.runs
            for showed, was_read in [(run in quotes or run.id in counted, run in quotes or run in self.read)]
            if showed or was_read
        ]

    @contextlib.contextmanager
    def _noting(self, label: str) -> Iterator[None]:
        try:
            yield
        except AbstractError as error:
            self.problems.append(f"{label}: {redaction.redact(error.problem)}")

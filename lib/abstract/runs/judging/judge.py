"""A run's outcome, and the marks behind it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from abstract import files
from abstract.runs import marks
from abstract.runs.judging import gather_marks
from abstract.runs.records import Mark, Rating, Run, Trace

_LOW_RATING = 2


class Judgement(NamedTuple):
    outcome: str
    marks: tuple[Mark, ...]
    prescribed_ms: int


def judge(trace: Trace) -> Judgement:
    if "\r" in trace.text:
        trace = trace._replace(text=files.unix_newlines(trace.text))
    prescribed_ms, slow = gather_marks.timing(trace)
    found = (*gather_marks.find(trace), *slow)
    return Judgement(outcome(found), found, prescribed_ms)


def outcome(found: Sequence[Mark]) -> str:
    """A fault that the run got past makes it partial. What counts is not undone by a later API error or denial."""
    against = [mark for mark in found if mark.counts]
    if against:
        return "partial" if all(mark.fix or mark.kind == marks.MISSING_FILE for mark in against) else "failure"
    return "unknown" if any(mark.kind in marks.UNDECIDED for mark in found) else "success"


def revised(run: Run, rating: Rating | None, answers: Mapping[str, bool]) -> Run:
    """The run with what was learnt later: its rating, and the answers (by signature) on its doubtful corrections."""
    found = []
    for mark in run.marks:
        if mark.kind != marks.DOUBTFUL or mark.signature not in answers:
            found.append(mark)
        elif answers[mark.signature]:
            found.append(mark._replace(kind=marks.CORRECTION, counts=True, signature=marks.CORRECTION))
    if rating and rating.rating <= _LOW_RATING:
        friction = f": {'; '.join(rating.friction)}" if rating.friction else ""
        found.append(marks.make(marks.LOW_RATING, "", f"Rated {rating.rating} of 5{friction}"))
    worse = sum(mark.counts for mark in found) > sum(mark.counts for mark in run.marks)
    return run._replace(marks=tuple(found), outcome=outcome(found) if worse else run.outcome)

"""A run's outcome, and the marks behind it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from abstract.runs import marks
from abstract.runs.records import Mark, Rating, Run, Trace

_LOW_RATING = 2


class Judgement(NamedTuple):
    outcome: str
    marks: tuple[Mark, ...]
    prescribed_ms: int


def judge(trace: Trace) -> Judgement:
    found = []
    if trace.ending == "load-error":
        found.append(marks.make(marks.LOAD_ERROR, "", trace.error))
    if trace.ending == "api-error":
        found.append(marks.make(marks.API_ERROR, "", trace.error))
    if trace.ending in ("interrupted", "no-reply"):
        found.append(marks.make(marks.INTERRUPTED, "", "The person interrupted it"))
    kinds = {"error": marks.TOOL_ERROR, "denied": marks.DENIED, "rejected": marks.REJECTED}
    found += [marks.make(kinds[call.status], "", call.output) for call in trace.calls if call.status in kinds]
    return Judgement(outcome(found), tuple(found), 0)


def outcome(found: Sequence[Mark]) -> str:
    against = [mark for mark in found if mark.counts]
    if against:
        return "partial" if all(mark.fix for mark in against) else "failure"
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

"""Apply to a stored run what was learnt later: its rating, and the answers on its doubtful corrections."""

from __future__ import annotations

from collections.abc import Mapping

from abstract.runs import marks
from abstract.runs.records import Rating, Run

_LOW_RATING = 2


def revised(run: Run, rating: Rating | None, answers: Mapping[str, bool]) -> Run:
    """`answers` are by signature."""
    found = []
    for mark in run.marks:
        if mark.kind != marks.DOUBTFUL or mark.signature not in answers:
            found.append(mark)
        elif answers[mark.signature]:
            found.append(
                mark._replace(kind=marks.CORRECTION, counts=True, signature=marks.CORRECTION, judged_by="model")
            )
    if rating and rating.rating <= _LOW_RATING:
        friction = f": {'; '.join(rating.friction)}" if rating.friction else ""
        found.append(
            marks.make(marks.LOW_RATING, "", f"Rated {rating.rating} of 5{friction}", words="; ".join(rating.friction))
        )
    worse = sum(mark.counts for mark in found) > sum(mark.counts for mark in run.marks)
    return run._replace(marks=tuple(found), outcome=marks.outcome(found) if worse else run.outcome)

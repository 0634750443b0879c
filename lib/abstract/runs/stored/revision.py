"""Apply to a stored run what was learnt later: its rating, and which of the person's words were corrections."""

from __future__ import annotations

from collections.abc import Mapping

from abstract.runs import marks
from abstract.runs.records import Rating, Run
from abstract.runs.stored.answers import key

_LOW_RATING = 2


def revised(run: Run, rating: Rating | None, answers: Mapping[str, bool]) -> Run:
    """`answers` are by `key`."""
    found = []
    for mark in run.marks:
        confirmed = answers.get(key(mark))
        if confirmed is None or (confirmed and mark.counts):
            found.append(mark)
        elif confirmed:
            found.append(
                mark._replace(kind=marks.CORRECTION, counts=True, signature=marks.CORRECTION, judged_by="model")
            )
        elif mark.kind in (marks.INTERRUPTED, marks.REJECTED):  # no complaint, but the run was still stopped
            found.append(marks.make(marks.UNFINISHED, "", mark.summary))
    if rating and rating.rating <= _LOW_RATING:
        friction = f": {'; '.join(rating.friction)}" if rating.friction else ""
        found.append(
            marks.make(marks.LOW_RATING, "", f"Rated {rating.rating} of 5{friction}", words="; ".join(rating.friction))
        )
    # An imported run's outcome does not come from its marks, so it stands unless what counts has changed.
    changed = [mark for mark in found if mark.counts] != [mark for mark in run.marks if mark.counts]
    return run._replace(marks=tuple(found), outcome=marks.outcome(found) if changed else run.outcome)

"""Which session a person means by "this one"."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from abstract.errors import AbstractError
from abstract.runs.records import Run

_ASKING = "abstract:fix-workflow"


def choose(runs: Sequence[Run], given: str | None, current: str, project: Path) -> str | None:
    """The one given; else the current one, this project's latest or the latest, of those in which a skill ran."""
    runs = [run for run in reversed(runs) if run.session and run.skill != _ASKING and run.origin != "team"]
    if given:
        matches = {run.session for run in runs if run.session.startswith(given)}
        if len(matches) != 1:
            problem = (
                f"{len(matches)} sessions start with {given!r}" if matches else f"no skill ran in session {given!r}"
            )
            raise AbstractError(problem, "The `runs` job lists each run's session with --json.")
        return matches.pop()
    if any(run.session == current for run in runs):
        return current
    here = (run for run in runs if run.project and Path(run.project).is_relative_to(project))
    return next((run.session for run in here), runs[0].session if runs else None)

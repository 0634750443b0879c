"""The facts of runs, decoded once for the verdicts, the signals and the step counts."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence

from abstract.runs.facts import Facts
from abstract.runs.patterns.counting import Seen
from abstract.runs.records import Run
from abstract.runs.stored import history


class StoredFacts:
    """Each run's are read when first asked for, so that a question about one skill reads no other's."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._known: dict[str, Facts | None] = {}

    def seen(self, runs: Sequence[Run]) -> list[Seen]:
        """Those of the runs that have facts, in their order."""
        if new := [run for run in runs if run.id not in self._known]:
            found = history.facts_of(self.db, new)
            self._known.update({run.id: found.get(run.id) for run in new})
        return [Seen(run, facts) for run in runs if (facts := self._known[run.id])]

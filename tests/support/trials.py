"""Histories of runs and changes, for tests of verdicts."""

import itertools
from datetime import timedelta

from abstract import clock
from abstract.changes import ledger
from abstract.improve.verdicts import comparison
from abstract.runs.records import Mark, Run
from abstract.runs.stored import history

FAULT = Mark("broken-command", True, "broken-command:make ship", "make: No rule to make target 'ship'")
OUTCOMES = {"+": "success", "-": "failure", "~": "partial", "?": "unknown"}
_IDS = itertools.count(1)


class Trial:
    """One skill's history, an hour to a step."""

    def __init__(self, skill="deploy", days_ago=10):
        self.skill, self.runs, self.changes = skill, [], []
        self._now = clock.now() - timedelta(days=days_ago)

    def tick(self):
        self._now += timedelta(hours=1)
        return clock.stamp(self._now)

    def ran(self, version, outcomes, **fields):
        """`outcomes` has a sign from OUTCOMES for each run."""
        for sign in outcomes:
            run = Run(
                f"r{next(_IDS)}", self.skill, "skill", "typed", version, self.tick(), 4000, 2, 0, 900, OUTCOMES[sign]
            )
            self.runs.append(run._replace(**{"marks": (FAULT,) if sign == "-" else (), **fields}))
        return self

    def applied(self, before, after, context=(), **fields):
        change = ledger.Change(f"c{next(_IDS)}", self.skill, "", self.tick(), "Name the right target", ("Fix make",))
        self.changes.append(
            change._replace(version_before=before, version_after=after, context=dict(context), **fields)
        )
        return self

    def undone(self, index=-1):
        self.changes[index] = self.changes[index]._replace(undone=self.tick())
        return self

    def verdicts(self):
        return comparison.compare(self.runs, self.changes)

    def save(self, db):
        history.save(db, self.runs)
        for change in self.changes:
            ledger.save(db, change)
        return self

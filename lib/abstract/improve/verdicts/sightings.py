"""In which runs a fault showed, and in which it could have and did not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from abstract.evidence import Signature
from abstract.improve.stored_facts import StoredFacts
from abstract.runs import faults
from abstract.runs.patterns import counting, recurring_error, signals
from abstract.runs.patterns.counting import Seen, SkillText
from abstract.runs.records import Run
from abstract.runs.stored import history, lessons


class Watched(NamedTuple):
    """A fault over some runs. `shown` is by run id, and lacks the runs in which it could not have happened."""

    signature: str
    summary: str
    shown: Mapping[str, bool]

    def passes(self, runs: Sequence[Run]) -> list[bool]:
        return [not self.shown[run.id] for run in runs if run.id in self.shown]


class Sightings:
    """For one skill. Without a store it knows only the runs' marks."""

    def __init__(self, runs: Sequence[Run], stored: StoredFacts | None = None) -> None:
        self._db = stored.db if stored else None
        self._facts = {each.run.id: each.facts for each in stored.seen(runs)} if stored else {}

    def aimed_at(self, addresses: frozenset[str], before: Sequence[Run], since: Sequence[Run]) -> list[Watched]:
        """Those that runs can show. A teammate's change or run has only the sealed form."""
        runs = [*before, *since]
        marked = {Signature(fault.signature).sealed: fault for fault in self.marked(runs, addresses)}
        kinds = {Signature(address).kind for address in addresses}.intersection(signals.KINDS)
        titles = {Signature(each.signature).address: each.summary for each in self.signalled(before, (), kinds)}
        found = []
        for address in sorted(addresses):
            kind = Signature(address).kind
            if kind in signals.KINDS:
                found.append(self._signal(address, titles.get(address, ""), runs))
            elif kind == lessons.KIND:
                found += [] if kinds else self._lesson(address, runs)  # a signal of the same cause counts all runs
            elif Signature(address).sealed in marked:
                found.append(marked[Signature(address).sealed])
            elif said := {run.id: mark for run in runs for mark in run.marks if faults.is_about(address, mark)}:
                found.append(
                    Watched(address, next(iter(said.values())).summary, {run.id: run.id in said for run in runs})
                )
        return [fault for fault in found if not all(fault.passes(before))]

    def marked(self, runs: Sequence[Run], addresses: frozenset[str] = frozenset()) -> list[Watched]:
        """Every fault that counts against one of the runs, and any other mark that is addressed."""
        aims = {Signature(address).sealed for address in addresses}
        shown: dict[str, tuple[str, set[str]]] = {}
        marks = [(run, mark) for run in runs for mark in run.marks]
        for run, mark in marks:
            if mark.counts or (aims and Signature(mark.signature).sealed in aims):
                shown.setdefault(mark.signature, (mark.summary, set()))[1].add(run.id)
        return [Watched(key, summary, {run.id: run.id in ids for run in runs}) for key, (summary, ids) in shown.items()]

    def signalled(
        self, runs: Sequence[Run], others: Sequence[Run], kinds: Collection[str] = signals.KINDS
    ) -> list[Watched]:
        """The signals in `runs`, looked for in `others` too."""
        seen = [Seen(run, self._facts[run.id]) for run in runs if run.id in self._facts]
        if not self._db or not kinds or counting.sessions(seen) < counting.FEWEST_SESSIONS:
            return []
        found = signals.find(seen, SkillText(history.recorded_text(self._db, seen[-1].run.version)), kinds)
        return [self._signal(each.signature, each.summary, [*runs, *others]) for each in found]

    def brought(self, before: Sequence[Run], since: Sequence[Run]) -> list[Watched]:
        """The errors that recur since and were never seen before, if only because the old text never led there."""
        errors = self.signalled(since, before, [recurring_error.KIND])
        unseen = {run.id: False for run in before if run.id in self._facts}
        found = [
            *self.marked([*before, *since]),
            *(fault._replace(shown={**unseen, **fault.shown}) for fault in errors),
        ]
        return [fault for fault in found if all(fault.passes(before)) and fault.passes(since).count(False) > 1]

    def rivals(self, runs: Sequence[Run]) -> int:
        """How many faults there were to choose from."""
        keys = Counter(mark.signature for run in runs for mark in run.marks if mark.counts)
        errors = (error for run in runs if run.id in self._facts for error in self._facts[run.id].errors)
        return len(keys) + len({error.key for error in errors if not error.blamed})

    def _lesson(self, signature: str, runs: Sequence[Run]) -> list[Watched]:
        if not self._db or not runs:
            return []
        told = (each.summary for each in lessons.load(self._db, runs[0].skill) if signature.endswith(f":{each.id}"))
        return [Watched(signature, next(told, ""), lessons.sightings(self._db, runs[0].skill).get(signature, {}))]

    def _signal(self, signature: str, summary: str, runs: Sequence[Run]) -> Watched:
        known = {run.id: self._facts[run.id] for run in runs if run.id in self._facts}
        states = zip(known, signals.shown_in(signature, list(known.values())))
        return Watched(signature, summary, {run: state for run, state in states if state is not None})

"""Choose the runs that will tell a reader most."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from abstract.evidence import Evidence
from abstract.runs import marks
from abstract.runs.records import Run

_PLAIN_EVERY = 3  # so many of the places go to runs in which nothing stood out


def ordered(runs: Sequence[Run], signals: Sequence[Evidence], version: str, most: int) -> list[Run]:
    """Best first: recent runs of the present text, from many sessions, that between them show each kind of trouble."""
    shown_by = [(each.signature, set(each.runs)) for each in signals]
    traits = {run.id: _traits(run, shown_by) for run in runs}
    age = {run.id: index / len(runs) for index, run in enumerate(reversed(runs))}
    seen, chosen, left = Counter[str](), list[Run](), list(runs)

    def worth(run: Run) -> float:
        novelty = sum(0.5 ** seen[trait] for trait in traits[run.id])
        wants_plain = len(chosen) % _PLAIN_EVERY == _PLAIN_EVERY - 1
        trouble = 2.0 * (not traits[run.id]) if wants_plain else min(novelty, 2.5)
        is_empty = run.route == "typed" and not run.tool_calls and not run.marks
        return trouble + (run.version == version) - 1.5 * age[run.id] - 1.5 * seen[run.session] - 2 * is_empty

    while left and len(chosen) < most:
        left.remove(best := max(left, key=worth))
        chosen.append(best)
        seen.update([*traits[best.id], best.session])
    return chosen


def _traits(run: Run, shown_by: Sequence[tuple[str, Collection[str]]]) -> set[str]:
    found = {signature for signature, runs in shown_by if run.id in runs}
    if run.route == "model" and run.kind != "agent" and not run.tool_calls:  # it may have loaded for the wrong work
        found.add("idle")
    return found | {mark.kind for mark in run.marks if mark.kind not in (marks.API_ERROR, marks.SLOW_COMMAND)}

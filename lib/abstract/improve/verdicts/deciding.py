"""Judge a change by the fault that it aimed at. A new recurring fault, or a fall in success, outweighs that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from abstract.evidence import Signature
from abstract.improve.verdicts import significance
from abstract.improve.verdicts.model import Recurrence, addressed
from abstract.improve.verdicts.periods import ChangeRuns
from abstract.improve.verdicts.sightings import Sightings, Watched
from abstract.improve.verdicts.significance import IMPROVED, NO_CLEAR_CHANGE, REGRESSED, TOO_FEW_RUNS, Decision
from abstract.runs.stored import lessons

_OTHER_FAULTS, _SAMPLED = 3, 3
_MOST_TELLING = (REGRESSED, IMPROVED, TOO_FEW_RUNS, NO_CLEAR_CHANGE)


class Ruling(NamedTuple):
    decision: Decision
    decided: str  # when the deciding run started
    fault: Recurrence | None
    counts: tuple[Recurrence, ...]  # the faults that it aimed at, then the others whose share of runs moved most
    can_improve: bool
    faulty: frozenset[str]


class _Test(NamedTuple):
    decision: Decision
    fault: Watched | None
    can_improve: bool


def rule(edit: ChangeRuns, sightings: Sightings) -> Ruling:
    """An edit made by hand names no aim, so it is judged by each fault that had recurred before it."""
    before, since = edit.before, edit.since
    marked = sightings.marked([*before, *since])
    if edit.by_hand:
        aims = [fault for fault in marked if fault.passes(before).count(False) > 1] + sightings.signalled(before, since)
    else:
        aims = sightings.aimed_at(addressed(edit.change.context), before, since)
    among = max(sightings.rivals(before), len(aims), 1) if aims else 1
    # The runs that an audit read were picked partly for their trouble.
    tests = [
        _test(fault, edit, _SAMPLED * among if Signature(fault.signature).kind == lessons.KIND else among)
        for fault in aims
    ]
    passed = [[run.outcome == "success" for run in runs] for runs in (before, since)]
    # Beside an aim it is a second test, and the two share the chance of a false verdict.
    success = _Test(
        significance.decide(passed[0], passed[1], 2 if aims and not edit.by_hand else 1),
        None,
        significance.can_improve(passed[0]),
    )
    if not aims or success.decision.verdict == REGRESSED or (edit.by_hand and success.decision.verdict == IMPROVED):
        tests.append(success)
    new = sightings.brought(before, since) if len(before) >= significance.ENOUGH_BEFORE else []
    worse = [
        test for fault in new if (test := _test(fault, edit, sightings.rivals(since) + 1)).decision.verdict == REGRESSED
    ]
    best = min(tests + worse, key=_telling)
    watched = [*aims, *(test.fault for test in worse if test.fault)]
    used = [run for run in since if not best.fault or run.id in best.fault.shown][: best.decision.runs_used]
    return Ruling(
        decision=best.decision,
        decided=used[-1].started if used else "",
        fault=_counted(best.fault, edit, best.fault in aims) if best.fault else None,
        counts=_counts(edit, aims, [*marked, *new]),
        can_improve=any(test.can_improve for test in tests),
        faulty=frozenset(run for fault in watched for run, shown in fault.shown.items() if shown),
    )


def _test(fault: Watched, edit: ChangeRuns, among: int) -> _Test:
    before = fault.passes(edit.before)
    decision = significance.decide(before, fault.passes(edit.since), among)
    return _Test(decision, fault, significance.can_improve(before, among))


def _telling(test: _Test) -> tuple[int, bool, int]:
    """A fault that cannot be shown to be gone does not keep the others waiting."""
    verdict = test.decision.verdict
    idle = verdict == TOO_FEW_RUNS and not test.can_improve
    return len(_MOST_TELLING) if idle else _MOST_TELLING.index(verdict), not test.fault, test.decision.runs_needed or 0


def _counted(fault: Watched, edit: ChangeRuns, aimed: bool) -> Recurrence:
    before, since = fault.passes(edit.before), fault.passes(edit.since)
    aimed = aimed and not edit.by_hand
    return Recurrence(
        fault.signature, fault.summary, aimed, before.count(False), since.count(False), len(before), len(since)
    )


def _counts(edit: ChangeRuns, aims: Sequence[Watched], others: Sequence[Watched]) -> tuple[Recurrence, ...]:
    def moved(each: Recurrence) -> tuple[float, str]:
        return -abs(each.before / max(each.of_before, 1) - each.after / max(each.of_after, 1)), each.signature

    taken = {Signature(fault.signature).address for fault in aims}
    rest = {fault.signature: fault for fault in others if Signature(fault.signature).address not in taken}
    first = sorted((_counted(fault, edit, True) for fault in aims), key=moved)
    return (*first, *sorted((_counted(fault, edit, False) for fault in rest.values()), key=moved)[:_OTHER_FAULTS])

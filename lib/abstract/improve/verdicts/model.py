"""What is known of a change's effect."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from abstract.changes.ledger import Change
from abstract.improve.verdicts.periods import CURRENT, UNDONE
from abstract.improve.verdicts.significance import IMPROVED, REGRESSED, TOO_FEW_RUNS
from abstract.plan.model import field

# The context of a change that only adds eval cases. It alters no run, so it gets no verdict and teaches nothing.
CASES_ONLY: Mapping[str, str] = MappingProxyType({"Kind of change": "eval cases"})
# That of a change to the library as a whole. Its runs have nothing to be compared with, so `curate` follows it.
CURATED: Mapping[str, str] = MappingProxyType({"Data source": "requests and errors that curate read"})


class Side(NamedTuple):
    """The runs before a change, or since. Tokens, time, calls and turns are medians."""

    runs: int = 0
    successes: int = 0
    success_rate: float | None = None
    interval: tuple[float, float] | None = None
    tokens: int | None = None
    duration_ms: int | None = None
    models: tuple[str, ...] = ()
    team_runs: int = 0
    tool_calls: int | None = None
    turns: int | None = None


class Recurrence(NamedTuple):
    """In how many runs on each side a fault showed, of those in which it could have."""

    signature: str
    summary: str
    aimed: bool
    before: int
    after: int
    of_before: int = 0
    of_after: int = 0


class Verdict(NamedTuple):
    skill: str
    change: str
    verdict: str
    before: Side
    after: Side
    runs_needed: int | None  # 0 once decided; None if no later run can decide it
    errors: tuple[Recurrence, ...]
    notes: tuple[str, ...]
    source: str  # plan, or edit for one seen only as a new version
    state: str  # current, superseded or undone
    applied: str
    decided: str  # when the deciding run started; "" until then
    summary: str
    record: Change
    fault: Recurrence | None = None  # the one that the verdict is about; None where it is about success
    can_improve: bool = True  # false where the runs before leave nothing that later runs could show to be better
    faulty: frozenset[str] = frozenset()  # the runs that showed a fault that it aimed at, or brought

    @property
    def pending(self) -> bool:
        return self.verdict == TOO_FEW_RUNS and self.state == CURRENT

    @property
    def is_clear(self) -> bool:
        return self.verdict in (IMPROVED, REGRESSED)

    @property
    def undoable(self) -> bool:
        return self.source == "plan" and self.record.origin != "team" and self.state != UNDONE


def can_affect_runs(change: Change) -> bool:
    return dict(change.context) not in (dict(CASES_ONLY), dict(CURATED))


def addressed(context: Mapping[str, str]) -> frozenset[str]:
    return frozenset(field(context, "Addresses").split())

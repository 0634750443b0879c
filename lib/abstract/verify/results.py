"""Read what `claude plugin eval` reports, keeping apart the runs that say nothing about the skill."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from abstract import markup, redaction

_OUT_OF_TURNS = "Reached maximum number of turns"  # the case's own limit, so its checks stand
_NO_SANDBOX = "sandbox required but unavailable"
COST_CAP = "the cost cap was reached"


class Grade(NamedTuple):
    name: str
    passed: bool
    explanation: str


class Arm(NamedTuple):
    """One case on one text. `lost` has the reason for each run that is no measurement."""

    runs: tuple[tuple[Grade, ...], ...] = ()
    lost: tuple[str, ...] = ()
    cost: float = 0.0

    @property
    def passes(self) -> int:
        return sum(all(check.passed for check in run) for run in self.runs)

    @property
    def measured(self) -> bool:
        """The runs that survive may be the easy ones, so most must."""
        return len(self.runs) > len(self.lost)

    def plus(self, other: Arm) -> Arm:
        return Arm(self.runs + other.runs, self.lost + other.lost, self.cost + other.cost)


def unmeasured(reason: str, cost: float = 0.0) -> Arm:
    return Arm(lost=(_shown(reason),), cost=cost)


def read(report: Any, plugin: Path, wanted: int, complaint: str) -> Arm:
    """`report` holds one case, of `wanted` runs. `complaint` is what the host said on stderr."""
    try:
        cost = float(report["costUsd"])
        if not report["cases"]:
            return unmeasured(complaint or "Claude Code found no case to run", cost)
        if os.path.realpath(plugin) not in [os.path.realpath(each["path"]) for each in report["suite"]["plugins"]]:
            return unmeasured("the case loads other plugins, and not the copy under test", cost)
        runs = report["cases"][0]["arms"]["with"]
        reasons = [_why_lost(run) for run in runs]
        kept = tuple(_checks(run) for run, reason in zip(runs, reasons) if not reason)
        cut_short = COST_CAP if report.get("partialReason") == "cost_ceiling" else "the suite was cut short"
        reasons += [cut_short] * (wanted - len(runs) if report.get("partial") else 0)
    except (LookupError, TypeError, ValueError, AttributeError):
        return unmeasured("Claude Code's report is in a form that this version does not know")
    return Arm(kept, tuple(map(_shown, filter(None, reasons))), cost)


def _why_lost(run: Mapping[str, Any]) -> str:
    """The host can score a run that timed out as passed, and one whose judge was unreachable as failed."""
    error = str(run.get("error") or "")
    if _NO_SANDBOX in error.lower():
        return "it needs Bash, and there is no sandbox to run that in (on Linux, install bubblewrap and socat)"
    if error and _OUT_OF_TURNS not in error:
        return error.removeprefix("exit 1: ")
    if run.get("skippedPaidGraders"):
        return COST_CAP
    checks = _checks(run)
    thrown = (check.explanation for check in checks if check.explanation.startswith("grader threw"))
    return next(thrown, "" if checks else "no grader scored it")


def _checks(run: Mapping[str, Any]) -> tuple[Grade, ...]:
    scored = (grader for grader in run["graders"] if grader.get("scored", True))
    return tuple(Grade(str(g["name"]), g["passed"] is True, _shown(str(g.get("explanation") or ""))) for g in scored)


def _shown(text: str) -> str:
    return markup.one_line(redaction.redact(text[:4000]), 300)


Check = Grade  # its name in 0.1.0


Side = Arm  # its name in 0.1.0

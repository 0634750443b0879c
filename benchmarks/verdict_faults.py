"""How soon a fault that is gone is called so, and how often a change that does nothing gets a verdict.

python benchmarks/verdict_faults.py [HISTORIES]
"""

from __future__ import annotations

import random
import sys
from collections.abc import Sequence

from timing import ROOT

sys.path.insert(0, str(ROOT / "lib"))

from abstract.changes.ledger import Change
from abstract.improve.verdicts import comparison
from abstract.runs.records import Mark, Outcome, Run

FAULTS = [Mark("broken-command", True, f"broken-command:{name}", name) for name in "abcde"]


def run(number: int, version: str, marks: Sequence[Mark], fails: bool) -> Run:
    started = f"2030-01-01T00:{number // 60:02}:{number % 60:02}.000Z"
    outcome: Outcome = "failure" if marks and fails else "success"
    return Run(
        str(number), "s", "skill", "typed", version, started, 1, 1, 0, 1, outcome, tuple(marks), session=str(number)
    )


def first_verdict(before: Sequence[Sequence[Mark]], since: Sequence[Sequence[Mark]], fails: bool) -> tuple[str, int]:
    """With a look after every run, for a change aimed at the most frequent fault before it."""
    aim = max(FAULTS, key=lambda fault: sum(fault in marks for marks in before))
    runs = [run(number, "old", marks, fails) for number, marks in enumerate(before)]
    change = Change("c", "s", "", runs[-1].started.replace(".000", ".500"), "", context={"Addresses": aim.signature})
    for marks in since:
        runs.append(run(len(runs), "new", marks, fails))
        (verdict,) = comparison.compare(runs, [change._replace(version_before="old", version_after="new")])
        if verdict.verdict in ("improved", "regressed"):
            return verdict.verdict, len(runs) - len(before)
    return "", 0


def false_share(rate: float, before: int, histories: int, fails: bool, looks: int = 40) -> float:
    chance, wrong = random.Random(f"{rate} {before}"), 0
    for _ in range(histories):
        runs = [[fault for fault in FAULTS if chance.random() < rate] for _ in range(before + looks)]
        wrong += bool(first_verdict(runs[:before], runs[before:], fails)[0])
    return wrong / histories


def main(histories: int) -> None:
    for shown, of in ((10, 20), (5, 5)):
        rivals = [[FAULTS[0]] * (number < shown) + [FAULTS[1 + number % 4]] for number in range(of)]
        print(f"{shown} of {of}, then gone, among five faults:", *first_verdict(rivals, [[]] * 20, False))
    print("False verdicts, where a run with a fault succeeds and where it fails")
    for before in (5, 10, 20, 40):
        for rate in (0.1, 0.3, 0.5):
            shares = (f"{false_share(rate, before, histories, fails):.1%}" for fails in (False, True))
            print(f"five chance faults at {rate:.0%}, {before} runs before: {' and '.join(shares)}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)

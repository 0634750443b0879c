"""How often a verdict is wrong or missed, and what verdicts cost on a large history.

python benchmarks/verdicts.py            the seeded simulation, and the timings
python benchmarks/verdicts.py --exact    also the exact chance of a false verdict for every size of baseline
"""

from __future__ import annotations

import random
import sys
import time
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from pathlib import Path

from timing import ROOT, Ratio

sys.path.insert(0, str(ROOT / "lib"))

from abstract import clock
from abstract.improve.verdicts import comparison, significance
from abstract.runs.records import Mark, Outcome, Run

BASE_RATES = (0.05, 0.1, 0.3, 0.4, 0.5, 0.6, 0.7, 0.9, 0.95)
_START = datetime(2030, 1, 1, tzinfo=timezone.utc)
_FAULT = Mark("broken-command", True, "broken-command:build", "build: not found")


def simulate(old_rate: float, new_rate: float, histories: int, before: int = 20, looks: int = 40) -> dict[str, float]:
    """The share of histories that ever get each verdict, with a look after every later run."""
    chance = random.Random(f"{old_rate} {new_rate} {before}")
    counts = {significance.IMPROVED: 0, significance.REGRESSED: 0, "either": 0}
    for _ in range(histories):
        old = [chance.random() < old_rate for _ in range(before)]
        new = [chance.random() < new_rate for _ in range(looks)]
        seen = {significance.decide(old, new[:runs]).verdict for runs in range(1, looks + 1)} & counts.keys()
        for verdict in seen | {"either"} if seen else ():
            counts[verdict] += 1
    return {verdict: count / histories for verdict, count in counts.items()}


def exact_false_rate(before: int, looks: int, rates: Sequence[float]) -> float:
    """The highest chance over `rates` of ever calling a change that is not there, by counting every history."""
    wrong = dict.fromkeys(rates, 0.0)
    ways_to_start = 1.0
    for old in range(before + 1):
        ways, low = [ways_to_start], 0  # the undecided histories with `low`, `low` + 1, … successes since
        for runs in range(1, looks + 1):
            ways = [failed + passed for failed, passed in zip([*ways, 0.0], [0.0, *ways])]
            for end in (0, -1):
                while ways and significance.call(old, before, new := low + end % len(ways), runs):
                    count = ways.pop(end)
                    low += end == 0
                    for rate in rates:
                        wrong[rate] += count * rate ** (old + new) * (1 - rate) ** (before + runs - old - new)
        ways_to_start *= (before - old) / (old + 1)
    return max(wrong.values())


def history(skills: int, runs: int, versions: int) -> list[Run]:
    chance = random.Random(0)
    made = []
    for number in range(runs):
        skill, version, passed = f"skill-{number % skills}", f"v{number * versions // runs}", chance.random() < 0.7
        started = clock.stamp(_START + timedelta(minutes=number))
        outcome: Outcome = "success" if passed else "failure"
        marks = () if passed else (_FAULT,)
        made.append(Run(str(number), skill, "skill", "typed", version, started, 9000, 4, 0, 5000, outcome, marks))
    return made


def measure(folder: Path | None) -> list[Ratio]:
    """Verdicts have no peer, so the measure is that their cost is linear. It needs no folder."""
    ratios = []
    for what, small, large in (
        ("500 skills of 20 versions", history(50, 10_000, 20), history(500, 100_000, 20)),
        ("one skill of 10,000 versions", history(1, 10_000, 1000), history(1, 100_000, 10_000)),
    ):
        ours, tenth = (_cpu_seconds(runs) for runs in (large, small))
        ratios.append(Ratio(f"verdicts on 100,000 runs, {what}", ours, "a tenth of the history", tenth, 15))
    return ratios


def _cpu_seconds(runs: list[Run]) -> float:
    costs = []
    for _ in range(3):
        started = time.process_time()
        comparison.compare(runs, [])
        costs.append(time.process_time() - started)
    return min(costs)


def main() -> None:
    print("20 runs before, a look after each of 40 more; 10,000 histories a row")
    for rate in BASE_RATES:
        print(f"  no change at {rate:.0%}: a verdict in {simulate(rate, rate, 10_000)['either']:.1%}")
    for old, new in ((0.4, 0.9), (0.9, 0.4), (0.6, 0.9), (0.7, 0.8)):
        found = simulate(old, new, 10_000)[significance.IMPROVED if new > old else significance.REGRESSED]
        print(f"  {old:.0%} to {new:.0%}: found in {found:.1%}")
    if "--exact" in sys.argv:
        rates = [step / 100 for step in range(1, 51)]  # the test is symmetric, so these stand for 50% to 99% too
        sizes = range(significance.ENOUGH_BEFORE, significance.HORIZON + 1)
        worst, size = max((exact_false_rate(size, significance.HORIZON, rates), size) for size in sizes)
        print(f"exact chance of a false verdict, 20 before and 40 looks: at most {exact_false_rate(20, 40, rates):.2%}")
        print(f"any baseline and {significance.HORIZON} looks: at most {worst:.2%} (with {size} runs before)")
    for ratio in measure(None):
        print(f"{ratio.what}: {ratio.ours:.2f} s, {ratio.ours / ratio.theirs:.1f} times {ratio.peer}")


if __name__ == "__main__":
    main()

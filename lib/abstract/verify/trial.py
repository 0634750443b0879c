"""Put a plan to the test: choose the cases, run each on both texts, and keep within the cost cap."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from abstract import terminal
from abstract.changes.journal import Write
from abstract.changes.preview import Preview, text_of
from abstract.errors import AbstractError
from abstract.skill import frontmatter
from abstract.verify import cases, comparison, results, runner, staging, suite
from abstract.verify.comparison import Pair
from abstract.verify.results import Arm
from abstract.verify.runner import TrialOptions
from abstract.verify.suite import SuiteCase

# Frontmatter that has no bearing on whether the model picks the skill.
_UNSEEN_KEYS = ("version", "metadata", "license")


class CaseResult(NamedTuple):
    entry: SuiteCase
    drafted: bool  # the plan was written from it
    obstacle: str  # why it cannot be run
    before: Arm = Arm()
    after: Arm = Arm()

    @property
    def pair(self) -> Pair:
        return self.before, self.after

    @property
    def reason(self) -> str:
        return next(iter((*self.before.lost, *self.after.lost)), self.obstacle)


class Trial(NamedTuple):
    preview: Preview
    options: TrialOptions
    writes: list[Write]  # those that the copy gets
    rows: list[CaseResult]
    unaffected: list[SuiteCase]  # left out, because the plan cannot change their result
    ran: bool = False

    @property
    def cost(self) -> float:
        return sum(row.before.cost + row.after.cost for row in self.rows)

    @property
    def verdict(self) -> str | None:
        """None until it has run, unless there is nothing that could."""
        waiting = not self.ran and any(not row.obstacle for row in self.rows)
        return None if waiting else comparison.overall([row.pair for row in self.rows])


def prepare(preview: Preview, options: TrialOptions, folder: Path | None = None, everything: bool = False) -> Trial:
    """Spends nothing."""
    if preview.refusals or not preview.writes:
        problems = [*preview.refusals, *(f"item {each.number} is skipped: {each.reason}" for each in preview.skipped)]
        why = problems[0] if problems else "it changes nothing, or has been applied already"
        raise AbstractError(f"the plan cannot be tested: {why}", "Preview it with apply_plan.")
    writes, found = staging.reach(preview.target, preview.writes), suite.find(preview.target, folder)
    if not writes:
        problem = "the plan changes only cases or files outside the skill, so both copies would be the same"
        raise AbstractError(problem, "There is nothing to test.")
    choosing = everything or any(
        _changes_the_listing(w) for w in writes if w.name == preview.target.component.path.name
    )
    unaffected = [] if choosing else [e for e in found if {cases.TRIGGER, cases.NEAR_MISS} & {*e.tags}]
    drafted = suite.drafted_from(preview.plan, found)
    rows = [CaseResult(e, e in drafted, runner.obstacle(e, options)) for e in found if e not in unaffected]
    return Trial(preview, options, writes, sorted(rows, key=lambda row: not row.drafted), unaffected)


def run(trial: Trial) -> Trial:
    """Case by case, so that the cap never leaves one text measured and the other not."""
    claude, done = runner.find_claude(), trial._replace(rows=[], ran=True)
    if not claude:
        return done._replace(rows=[row._replace(obstacle="`claude` is not on the PATH") for row in trial.rows])
    with tempfile.TemporaryDirectory(prefix="abstract-verify-") as scratch:
        sides: dict[str, list[Write]] = {"before": [], "after": trial.writes}
        copies = [staging.copy(trial.preview.target, Path(scratch, name), writes) for name, writes in sides.items()]

        def attempt(entry: SuiteCase, budget: float) -> list[Arm]:
            if budget <= 0:
                return [results.unmeasured(results.COST_CAP)] * len(copies)
            return runner.run(claude, copies, entry, budget, trial.options)

        for row in terminal.progress(trial.rows, "Running cases", len(trial.rows)):
            done.rows.append(row if row.obstacle else measure(row, trial.options.max_cost - done.cost, attempt))
    return done


def measure(row: CaseResult, budget: float, attempt: Callable[[SuiteCase, float], list[Arm]]) -> CaseResult:
    """A move that may be chance gets a second round, and the two are pooled."""
    before, after = attempt(row.entry, budget)
    if comparison.is_doubtful(before, after):
        again = attempt(row.entry, budget - before.cost - after.cost)
        if not all(side.measured for side in again):
            again = [Arm(cost=side.cost) for side in again]
        before, after = before.plus(again[0]), after.plus(again[1])
    return row._replace(before=before, after=after)


def _changes_the_listing(write: Write) -> bool:
    before, after = (frontmatter.parse(text_of(data) or "") for data in (write.before, write.after))
    was, now = ({k: v for k, v in each.values.items() if k not in _UNSEEN_KEYS} for each in (before, after))
    return was != now or not after.text("description")  # without one, the first line is listed


Row = CaseResult  # its name in 0.1.0

"""Score, fix, test and score again, for a bounded number of rounds."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from abstract import settings
from abstract.changes import applier, targets, undo
from abstract.changes.journal import Write
from abstract.changes.ledger import Change
from abstract.changes.preview import Preview, diff_of
from abstract.errors import AbstractError
from abstract.plan.model import Plan
from abstract.quality import proposing, testing
from abstract.quality.fixes import Revision
from abstract.quality.proposing import QualityPlan
from abstract.quality.testing import CommandResult
from abstract.review import engine, score
from abstract.review.finding import Review
from abstract.skill import source
from abstract.skill.discovery import Component

MAX_ROUNDS = 5
THRESHOLD = 8.0
TEST_TIMEOUT = 600.0

_BROKEN = "it broke the tests"
_ALREADY_FAILING = "the tests failed before it and after it, so nothing shows that it is safe"


class LoopOptions(NamedTuple):
    min_score: float = THRESHOLD
    write: bool = False
    test: str = ""  # run only when writing, since it tests the files on disk
    test_timeout: float = TEST_TIMEOUT
    plan: Plan | None = None  # tried as the first round


class Round(NamedTuple):
    number: int
    before: Review
    score: float  # with the fixes, even if they were then reverted
    fixes: list[str]
    state: str  # previewed, kept or reverted
    change: Change | None = None
    trial: CommandResult | None = None


class LoopResult(NamedTuple):
    """`stopped` is threshold, no_gain, test_failed, refused or max_rounds."""

    component: Component
    before: Review
    after: Review
    rounds: list[Round]
    stopped: str
    obstacles: list[str]  # why a fix was not made, or not kept
    diff: str
    trial: CommandResult | None  # of the skill as it is left
    passed: bool

    @property
    def errors(self) -> int:
        """A skill can reach the threshold and still not work."""
        return _errors(self.after)

    @property
    def is_finished(self) -> bool:
        return self.passed and not self.errors


def run(component: Component, options: LoopOptions, on_round: Callable[[Round], None] | None = None) -> LoopResult:
    if source.locate(component.path).cached:
        component = targets.resolve(component.path).component
    loop = _Loop(component, options)
    before, stopped = loop.review, ""
    while not stopped:
        done = len(loop.rounds)
        try:
            stopped = loop.step()
        except AbstractError as error:  # one skill's trouble must not end a library's run
            loop.obstacles.append(str(error))
            stopped = "refused"
        if on_round and len(loop.rounds) > done:
            on_round(loop.rounds[-1])
    passed = stopped == "threshold" and (loop.trial is None or loop.trial.passed)
    obstacles, diff = list(dict.fromkeys(loop.obstacles)), diff_of(loop.writes.values())
    return LoopResult(component, before, loop.review, loop.rounds, stopped, obstacles, diff, loop.trial, passed)


def _errors(review: Review) -> int:
    return sum(finding.severity == "error" for finding in review.findings)


class _Loop:
    def __init__(self, component: Component, options: LoopOptions) -> None:
        self.options = options
        self.draft = Revision(component, {})
        chosen = settings.load(targets.Target(component, source.Source(component.path, False)).project)["review"]
        self.review = engine.review(component, profile=chosen["profile"], rules=chosen["rules"])
        self.trial = self._test()
        self.plan = options.plan
        self.rounds: list[Round] = []
        self.obstacles: list[str] = []
        self.writes: dict[Path, Write] = {}

    def step(self) -> str:
        """Play one round. Returns why the loop stops, or "" if it goes on."""
        met = self.review.score >= self.options.min_score
        if len(self.rounds) == MAX_ROUNDS:
            return "threshold" if met else "max_rounds"
        plan, self.plan = self.plan, None
        if plan:
            proposal = proposing.drafted(self.draft, plan)
        else:
            proposal = proposing.mechanical(self.draft, self.review, only_essential=met)
        self.obstacles += proposal.refusals
        if not proposal.preview or not (after := proposal.preview.review_after):
            if proposal.refusals and (plan or not met):
                return "refused"
            return "" if plan else "threshold" if met else "no_gain"
        if plan and not self._is_worth_trying(after):
            old, new = score.shown(self.review.score), score.shown(after.score)
            self.obstacles.append(f"the plan gains nothing: it would take the score from {old} to {new}")
            return "no_gain"
        return self._play(proposal, proposal.preview, after)

    def _is_worth_trying(self, after: Review) -> bool:
        """A plan that leaves the score as it is may fix an error, or be meant to fix the tests."""
        may_fix_tests = bool(self.options.test) and not (self.trial and self.trial.passed)
        fixes = may_fix_tests or _errors(after) < _errors(self.review)
        return after.score > self.review.score or (after.score == self.review.score and fixes)

    def _play(self, proposal: QualityPlan, preview: Preview, after: Review) -> str:
        change = applier.apply(preview) if self.options.write else None
        played = Round(len(self.rounds) + 1, self.review, after.score, proposal.titles, "previewed", change)
        if change:
            played = played._replace(state="kept", trial=self._test_or_revert(change))
            if played.trial and not played.trial.passed:
                self.rounds.append(played._replace(state="reverted"))
                already = self.trial and not self.trial.passed
                self.obstacles.append(f"round {played.number} was reverted: {_ALREADY_FAILING if already else _BROKEN}")
                return "test_failed"
        self.rounds.append(played)
        self.review, self.trial = after, played.trial
        self.draft = self.draft._replace(texts={} if change else preview.contents)
        for write in preview.writes:
            self.writes[write.path] = self.writes.get(write.path, write)._replace(after=write.after)
        return ""

    def _test_or_revert(self, change: Change) -> CommandResult | None:
        """An interrupted test proves nothing, so that round goes too."""
        passed = False
        try:
            trial = self._test()
            passed = trial is None or trial.passed
        finally:
            if not passed:
                self.obstacles += [f"not reverted: {part}" for part in undo.revert(change.id).left]
        return trial

    def _test(self) -> CommandResult | None:
        if not (self.options.test and self.options.write):
            return None
        return testing.run(self.options.test, self.draft.component.root, self.options.test_timeout)


Options = LoopOptions  # its name in 0.1.0


Result = LoopResult  # its name in 0.1.0

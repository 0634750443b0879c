import json
import random
from pathlib import Path

import pytest

from abstract.verify import comparison, results, trial
from abstract.verify.suite import SuiteCase
from support.cases import side

ROW = trial.CaseResult(SuiteCase("case", Path(), Path()), False, "")


@pytest.mark.parametrize(
    ("pairs", "verdict"),
    [
        ([("-", "+")], "better"),
        ([("+", "-")], "worse"),
        ([("+ + +", "+ + -")], "same"),
        ([("+ + +", "+ - -")], "worse"),
        ([("+-", "--")], "worse"),
        ([("+-", "-+")], "worse"),
        ([("++ ++ ++", "+- -+ ++")], "worse"),
        ([("-", "+"), ("-", "+"), ("+", "-")], "worse"),
        ([("+ + +", "+ + -")] * 4, "same"),
        ([("+ + +", "+ + -")] * 5, "worse"),
        ([("+ + -", "+ + +")] * 5, "better"),
        ([("+ + +", "+ + ?")], "same"),
        ([("+ + +", "- ? ?")], "no_measurement"),
        ([("?", "+")], "no_measurement"),
        ([("-", "+"), ("+", "?")], "no_measurement"),
        ([("+", "-"), ("+", "?")], "worse"),
        ([], "no_measurement"),
    ],
)
def test_verdicts(pairs, verdict):
    assert comparison.overall([(side(before), side(after)) for before, after in pairs]) == verdict


@pytest.mark.parametrize(
    ("second", "verdict", "runs"),
    [(("+ + -", "+ + +"), "same", 6), (("+ + +", "+ - -"), "worse", 6), (("? ? ?", "+ + +"), "worse", 3)],
)
def test_a_doubtful_move_is_run_again_on_what_is_left(second, verdict, runs):
    rounds, budgets = [("+ + +", "+ - -"), second], []

    def attempt(entry, budget):
        budgets.append(budget)
        return [side(signs, cost=1) for signs in rounds.pop(0)]

    row = trial.measure(ROW, 5, attempt)

    assert (comparison.of_case(*row.pair), len(row.after.runs), row.after.cost, budgets) == (verdict, runs, 2, [5, 3])


def share_found_worse(after_rates, histories=400):
    """Five cases of three runs, each of which passed nine times in ten before."""
    chance = random.Random(8)

    def measured(rate):
        def attempt(entry, budget):
            return [side(" ".join(chance.choices("+-", (p, 1 - p), k=3))) for p in (0.9, rate)]

        return trial.measure(ROW, 1, attempt).pair

    return [comparison.overall(list(map(measured, after_rates))) for _ in range(histories)].count("worse") / histories


def test_chance_seldom_refuses_a_plan_and_a_broken_case_mostly_does():
    assert share_found_worse([0.9] * 5) <= 0.05
    assert share_found_worse([0.9] * 4 + [0.1]) >= 0.8


def report(**changes):
    run = {"error": None, "passed": True, "graders": [{"name": "says", "passed": True}], **changes}
    return {"costUsd": 1, "suite": {"plugins": [{"path": "/copy"}]}, "cases": [{"arms": {"with": [run]}}]}


@pytest.mark.parametrize(
    ("given", "lost"),
    [
        (report(), ""),
        (report(error="exit 1: Reached maximum number of turns (3)"), ""),
        (report(error="timed out after 2s"), "timed out"),
        (report(skippedPaidGraders=True), "cost cap"),
        (report(graders=[{"name": "says", "passed": True, "scored": False}]), "no grader"),
        (json.loads(json.dumps(report()).replace("/copy", "/original")), "not the copy"),
        (report(graders=None), "does not know"),
        ([], "does not know"),
    ],
)
def test_only_a_run_that_says_something_is_counted(given, lost):
    found = results.read(given, Path("/copy"), 1, "")
    assert (found.passes, [lost in reason for reason in found.lost]) == ((0, [True]) if lost else (1, []))

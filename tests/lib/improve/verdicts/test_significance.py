import importlib
import itertools

import pytest

from abstract.improve.verdicts import significance
from support import ROOT


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("verdicts")


def decide(before, since):
    return significance.decide(*([sign == "+" for sign in runs] for runs in (before, since)))


@pytest.mark.parametrize("rate", [0.1, 0.4, 0.5, 0.7, 0.9])
def test_no_real_change_is_rarely_called_however_often_we_look(benchmark, rate):
    assert benchmark.simulate(rate, rate, 600)["either"] <= 0.05


@pytest.mark.parametrize(("old", "new", "verdict"), [(0.4, 0.9, "improved"), (0.9, 0.4, "regressed")])
def test_a_large_change_is_found(benchmark, old, new, verdict):
    assert benchmark.simulate(old, new, 600)[verdict] >= 0.9


@pytest.mark.parametrize("before", [3, 6, 16, 30, 100])
def test_each_level_keeps_the_promise_to_the_horizon(benchmark, before):
    assert 0.02 < benchmark.exact_false_rate(before, significance.HORIZON, [0.1, 0.3, 0.4, 0.5]) < 0.05


def test_the_exact_rate_agrees_with_trying_every_history(benchmark):
    called = sum(
        any(significance.decide(runs[:4], runs[4:end]).runs_used for end in range(5, 13))
        for runs in itertools.product([False, True], repeat=12)
    )
    assert benchmark.exact_false_rate(4, 8, [0.5]) == pytest.approx(called / 2**12)


def test_one_look_is_fishers_exact_test():
    # The lady tasting tea: 3 of 4 against 1 of 4 has a one-sided p of 17/70.
    assert significance.call(1, 4, 3, 4, 17 / 70 + 1e-9) == "improved"
    assert significance.call(1, 4, 3, 4, 17 / 70 - 1e-9) == ""
    assert significance.call(3, 4, 1, 4, 17 / 70 + 1e-9) == "regressed"


@pytest.mark.parametrize(
    ("before", "since", "expected"),
    [
        ("----", "++++", ("improved", 0, 4)),
        ("++++", "-----", ("regressed", 0, 4)),
        ("----", "", ("too_few_runs", 4, 0)),
        ("----", "++", ("too_few_runs", 2, 0)),
        ("+-+-", "+-", ("too_few_runs", 18, 0)),
        ("+-" * 10, "+-" * 10, ("no_clear_change", 0, 20)),
        ("--", "+" * 50, ("too_few_runs", None, 0)),
        ("----", "++++-", ("improved", 0, 4)),
        ("----", "++++" + "-" * 16, ("no_clear_change", 0, 20)),
        ("-" * 30, "+--------" * 3 + "+" * 9, ("improved", 0, 31)),
    ],
)
def test_decisions(before, since, expected):
    assert decide(before, since) == expected


@pytest.mark.parametrize("before", ["---", "---+", "+-" * 4, "--+" * 7])
def test_the_runs_said_to_be_needed_are_just_enough(before):
    needed = decide(before, "+").runs_needed

    assert decide(before, "+" * needed).verdict == "too_few_runs"
    assert decide(before, "+" * (needed + 1)).verdict != "too_few_runs"


def test_the_interval_is_wilsons():
    assert significance.interval(81, 263) == (0.2553, 0.3662)  # Newcombe's worked example
    assert significance.interval(0, 20) == (0, 0.1611)

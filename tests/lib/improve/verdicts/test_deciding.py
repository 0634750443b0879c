"""A change is judged by the fault that it aimed at, in runs that may all count as successes."""

import random

import pytest

from abstract import schemas
from abstract.improve.learnings import recording
from abstract.improve.verdicts import display
from abstract.runs.records import Mark
from support.histories import History
from support.trials import Trial

FAULTS = [Mark("broken-command", True, f"broken-command:{name}", name) for name in "abcde"]
AIM = {"Addresses": FAULTS[0].signature}
STEPS = "# Ship\n\n1. Stage the pages with `git add`.\n2. Run `deployer push --env staging`.\n"


def verdict_after(trial, runs):
    """The first verdict, with a look after every run, and the runs that it took."""
    for count, marks in enumerate(runs, 1):
        (verdict,) = trial.ran("b", "+", marks=tuple(marks)).verdicts()
        if verdict.verdict in ("improved", "regressed"):
            return verdict.verdict, count
    return None


@pytest.mark.parametrize(("shown", "of", "within"), [(10, 20, 12), (5, 5, 6)])
def test_a_fault_that_is_gone_is_called_so_soon_even_among_others(shown, of, within):
    trial = Trial()
    for number in range(of):
        trial.ran("a", "+", marks=(*FAULTS[: number < shown], FAULTS[1 + number % 4]))

    verdict, runs = verdict_after(trial.applied("a", "b", AIM), [()] * 20)

    assert (verdict, runs <= within) == ("improved", True)


def test_a_change_that_does_nothing_to_the_most_frequent_of_five_chance_faults_seldom_gets_a_verdict():
    chance, called = random.Random(1), 0
    for _ in range(100):
        runs, trial = [[fault for fault in FAULTS if chance.random() < 0.3] for _ in range(40)], Trial()
        for marks in runs[:20]:
            trial.ran("a", "+", marks=tuple(marks))
        aim = max(FAULTS, key=lambda fault: sum(fault in marks for marks in runs[:20]))
        called += bool(verdict_after(trial.applied("a", "b", {"Addresses": aim.signature}), runs[20:]))

    assert called <= 5


def test_a_new_recurring_fault_outweighs_the_gain():
    trial = Trial().ran("a", "+" * 8, marks=(FAULTS[0],)).applied("a", "b", AIM)

    (verdict,) = trial.ran("b", "+" * 8, marks=(FAULTS[1],)).verdicts()

    assert display.headline(verdict) == "regressed: a new fault showed in 0 of 8 runs before, 8 of 8 since"


def test_a_fall_in_success_outweighs_the_gain():
    trial = Trial().ran("a", "+" * 8, marks=(FAULTS[0],)).applied("a", "b", AIM)

    assert trial.ran("b", "-" * 8, marks=()).verdicts()[0].verdict == "regressed"


@pytest.fixture
def ship(config, project):
    return History(config, project, STEPS)


def use(ship, times, env="staging", calls=0):
    for _ in range(times):
        session = ship.run()
        for _ in range(calls):
            session.bash("deployer envs")
        session.bash(f"deployer push --env {env}").bash("git add a").say()


def test_a_hand_edit_is_judged_by_the_signals_of_the_text_before_it(ship, job):
    use(ship, 5, "stage", calls=2)
    ship.run().say("Which site?")
    ship.rewrite(STEPS.replace("staging", "stage"))
    use(ship, 5, "stage")

    result = job("verdicts", "--json").json

    assert schemas.problems("verdicts", result) == []
    (change,) = result["changes"]
    assert (change["verdict"], change["source"], change["before"]["success_rate"]) == ("improved", "edit", 1)
    assert [change["fault"][key] for key in ("before", "of_before", "after", "of_after")] == [5, 5, 0, 5]
    assert "a median run now takes 2 calls fewer, 30 tokens fewer" in job("verdicts").out


def test_the_memory_and_the_trend_learn_from_the_fault(ship, job):
    use(ship, 5, "stage")
    ship.rewrite(STEPS.replace("staging", "stage"))
    use(ship, 5, "stage")

    job("verdicts")

    (outcome,) = recording.memory().outcomes["ship"]
    assert (outcome["before_score"], outcome["after_score"], outcome["measure"]) == (0, 1, "altered-command")
    assert [entry["score"] for entry in recording.tracker().history] == [0, 1]


def test_the_news_has_recent_changes_that_have_runs_with_regressions_first():
    gone, broken, idle = (Trial(name).ran("a", "+++++", marks=(FAULTS[0],)) for name in ("gone", "broken", "idle"))
    broken.applied("a", "b", AIM).ran("b", "------")
    gone.applied("a", "b", AIM).ran("b", "+++++")
    idle.applied("a", "b", AIM)

    lines = display.news([verdict for trial in (gone, broken, idle) for verdict in trial.verdicts()])

    assert [line.partition(",")[0] for line in lines] == ["broken", "gone"]
    assert lines[1].endswith("improved: its fault showed in 5 of 5 runs before, 0 of 5 since")

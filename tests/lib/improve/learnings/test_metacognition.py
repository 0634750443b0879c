import pytest

from abstract import schemas, settings, store
from abstract.improve.learnings import metacognition, recording, tuning
from abstract.improve.learnings.metacognition import PastChange
from abstract.improvement_memory import ImprovementOutcome
from support.repos import write
from support.trials import Trial

DEFAULTS = settings.DEFAULTS["improve"]


def outcome(gain, kind="wording", issue_type="", priority=None, days=None):
    result = "effective" if gain > 0 else "regression" if gain < 0 else "neutral"
    return PastChange("deploy", result, gain, kind, issue_type, priority, days)


def proposed(outcomes, **current):
    return {each.setting: each.proposed for each in tuning.propose(outcomes, {**DEFAULTS, **current})}


def test_too_little_data_is_said_and_nothing_is_proposed_or_noted(job):
    for _ in range(4):
        recording.memory().record_improvement_outcome("deploy", ImprovementOutcome("1", "Merge two steps", 0.9, 0.2))
    result = job("metacognitive", "--json").json

    assert (result["enough_data"], result["proposals"]) == (False, [])
    assert [(kind["name"], kind["regression"]) for kind in result["kinds"]] == [("structure", 4)]
    assert "Too little data" in job("metacognitive").out
    assert recording.memory().insights == {}


def test_from_runs_to_proposals_that_are_valid_and_not_applied(job, config):
    file = write(config / "abstract/settings.json", '{"improve": {"avoid": ["options"]}}')
    good = {"Kind of change": "error-handling", "Issue": "broken_command", "Priority": "20"}
    bad = {"Kind of change": "Structure", "Issue": "slow_execution", "Priority": "3"}
    with store.connect() as db:
        for number in range(5):
            Trial(f"good-{number}").ran("a", "----").applied("a", "b", good).ran("b", "++++").save(db)
            Trial(f"bad-{number}").ran("a", "++++").applied("a", "b", bad).ran("b", "----").save(db)
    result = job("metacognitive", "--json").json

    assert schemas.problems("metacognitive", result) == []
    assert result["priorities"] == {"changes": 10, "correlation": 1.0, "reading": "predictive"}
    assert {each["setting"]: each["proposed"] for each in result["proposals"]} == {
        "improve.avoid": ["options", "structure"],
        "improve.weights.broken_command": 1.7,
        "improve.weights.slow_execution": 0.5,
        "improve.threshold": 5.0,
    }
    assert "0 helped and 5 did harm" in job("metacognitive").out
    assert [each["category"] for each in recording.memory().insights["_meta"]] == [
        "strategy_success",
        "strategy_failure",
    ]
    assert file.read_text() == '{"improve": {"avoid": ["options"]}}'


def test_what_is_already_set_is_not_proposed_again():
    outcomes = [outcome(0.5, "examples", "x", 9)] * 5 + [outcome(-0.5, "error handling", "y", 3)] * 5

    assert proposed(outcomes, avoid=["Error_handling"], weights={"x": 1.7, "y": 0.5}, threshold=5) == {}


def test_differences_within_chance_propose_nothing():
    gains = {"x": (0.5, 0.5, 0, -0.5), "y": (0.5, 0, 0, -0.5)}

    assert proposed([outcome(gain, name, name, 4) for name in gains for gain in gains[name]]) == {}


def test_hand_edits_say_nothing_of_the_improver():
    assert proposed([outcome(-0.5, metacognition.HAND_EDIT, days=40)] * 9) == {}


def test_slow_verdicts_lengthen_the_wait_and_good_small_changes_lower_the_threshold():
    outcomes = [outcome(0.4, priority=1.25, days=days) for days in (3, 18, 20.5, 30, 90)]

    assert proposed(outcomes) == {"improve.threshold": 1.2, "improve.pending_days": 21}


@pytest.mark.parametrize(
    ("gains", "expected"),
    [
        ([1, 2, 3, 4], (4, None, "too_few")),
        ([2, 1, 4, 3, 5], (5, 0.8, "unrelated")),
        ([1, 1, 1, 1, 1], (5, None, "unrelated")),
        ([6, 5, 4, 3, 3, 1], (6, -0.99, "misleading")),
    ],
)
def test_how_well_priorities_predicted_gains(gains, expected):
    assert metacognition.prediction([outcome(gain / 10, priority=rank) for rank, gain in enumerate(gains)]) == expected

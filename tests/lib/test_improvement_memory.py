import pytest

from abstract.improvement_memory import ImprovementMemory, ImprovementOutcome


@pytest.fixture
def memory(project):
    return ImprovementMemory(project / "memory.json")


def summaries(outcomes):
    return [outcome["change_summary"] for outcome in outcomes]


def test_an_outcome_has_the_formats_fields(memory):
    outcome = ImprovementOutcome(version="2.1.0", change_summary="s", before_score=0.6, after_score=0.7, hypothesis="h")
    memory.record_improvement_outcome(skill_ref="kit:a", outcome=outcome)
    (stored,) = ImprovementMemory(memory.memory_file).outcomes["kit:a"]

    assert stored.pop("timestamp").endswith("+00:00")
    assert stored == {**vars(outcome), "improvement": 0.1, "outcome_type": "success"}


def test_strategies(memory):
    for ref, summary, after in [("a", "bar", 0.7), ("b", "best", 1), ("a", "small", 0.65), ("a", "same", 0.6)]:
        memory.record_improvement_outcome(ref, ImprovementOutcome("1", summary, 0.6, after))
    memory.record_improvement_outcome("b", ImprovementOutcome("1", "worse", 0.6, 0.59))

    assert summaries(memory.get_effective_strategies()) == ["best", "bar"]
    assert summaries(memory.get_effective_strategies("a", min_improvement=0.05)) == ["bar", "small"]
    assert summaries(memory.get_failed_strategies()) == ["worse"]
    assert memory.get_failed_strategies("a") == []


def test_insights_and_the_forward_plan(memory):
    assert "Nothing is known" in memory.synthesize_forward_plan("a")["recommended_approach"]
    assert not memory.record_insight("a", "gossip", "x")
    assert memory.insights == {}
    for insight in ("older", "newer"):
        assert memory.record_insight("a", "causal_hypothesis", insight, evidence=["3 of 4 runs"])

    assert [each["insight"] for each in memory.get_causal_hypotheses("a")] == ["newer", "older"]
    assert [each["insight"] for each in memory.get_insights_by_category("causal_hypothesis")] == ["older", "newer"]
    assert memory.synthesize_forward_plan("a")["recommended_approach"].endswith("newer")
    memory.record_improvement_outcome("a", ImprovementOutcome("1", "check inputs", 0.2, 0.9))
    assert memory.synthesize_forward_plan("a")["recommended_approach"].endswith("check inputs")


def test_only_the_newest_are_kept(memory):
    for number in range(101):
        memory.record_insight("a", "strategy_success", str(number))
        memory.record_improvement_outcome("a", ImprovementOutcome(str(number), "s", 0, 1))

    assert [each["insight"] for each in memory.insights["a"]] == [str(number) for number in range(51, 101)]
    assert [each["version"] for each in memory.outcomes["a"]] == [str(number) for number in range(1, 101)]


def test_settling_more_changes_than_are_kept_is_still_harmless_to_repeat(memory):
    settled = {"a": {f"c{n}": (ImprovementOutcome(str(n), "s", 0, 1), {}) for n in range(120)}}
    memory.settle_outcomes(settled)
    memory.record_improvement_outcome("a", ImprovementOutcome("theirs", "s", 0, 1))
    first = memory.memory_file.read_bytes()
    memory.settle_outcomes(settled)

    assert memory.memory_file.read_bytes() == first

import pytest

from abstract.performance_tracker import PerformanceTracker


@pytest.fixture
def tracker(project):
    tracker = PerformanceTracker(project / "tracker.json")
    for version, score in [("1", 0.9)] * 5 + [("2", 0.1)] + [("3", 0.6)] * 5:
        tracker.record_generation("a", version, score)
    tracker.record_generation("b", "1", 0.95, domain="docs", metadata={"by": "ci"})
    return tracker


def test_the_trend_is_the_last_window_less_the_first(tracker):
    assert tracker.get_improvement_trend("a") == -0.3
    assert tracker.get_improvement_trend("a", window=6) is None
    assert tracker.get_improvement_trend("a", domain="docs") is None
    assert tracker.get_all_skill_refs() == ["a", "b"]


def test_statistics(tracker):
    assert tracker.get_statistics("a") == {
        "total_generations": 11,
        "best_score": 0.9,
        "worst_score": 0.1,
        "average_score": pytest.approx(7.6 / 11),
        "improvement_trend": -0.3,
    }
    assert list(tracker.get_statistics("nobody").values()) == [0, None, None, None, None]


def test_best_performers_are_entries(tracker):
    assert [entry["skill_ref"] for entry in tracker.get_best_performers(top_k=3)] == ["b", "a", "a"]
    assert tracker.get_best_performers("docs") == [{"skill_ref": "b", "version": "1", "score": 0.95, "domain": "docs"}]


def test_comparing_versions(tracker):
    compared, missing = tracker.compare_versions("a", "2", "3"), tracker.compare_versions("a", "0", "3")

    assert (compared["v1_scores"], compared["improvement"], compared["improved"]) == ([0.1], 0.5, True)
    assert (missing["v1_avg"], missing["improvement"], missing["improved"]) == (None, None, False)


def test_settling_updates_its_own_entry_and_no_other(tracker):
    theirs = tracker.history
    for score in (0.2, 0.4):
        tracker.settle_generations([("a", "3", score, {"runs": 5})], source="runs")

    assert tracker.history[:-1] == theirs
    assert (tracker.history[-1]["score"], tracker.history[-1]["metadata"]) == (0.4, {"source": "runs", "runs": 5})

import json
import os
import subprocess
import sys

import pytest

from abstract.errors import AbstractError
from abstract.improvement_memory import ImprovementMemory
from abstract.performance_tracker import PerformanceTracker
from support import ROOT
from support.repos import write

FOREIGN = {
    "owner": {"team": "é\ud83d"},
    "insights": {"a": [{"category": "new_kind", "insight": "x", "weight": 2}, "stray"]},
    "outcomes": {"a": [{"change_summary": "s", "improvement": 0.3, "ticket": 7}, {"improvement": "n/a"}, None]},
    "history": [{"skill_ref": "a", "score": 0.5, "runner": "ci"}, {"score": None}, []],
}
WRITER = """
import sys
from abstract.improvement_memory import ImprovementMemory, ImprovementOutcome
from abstract.performance_tracker import PerformanceTracker
memory, tracker = ImprovementMemory("memory.json"), PerformanceTracker("tracker.json")
for number in range(10):
    memory.record_improvement_outcome("a", ImprovementOutcome(f"{sys.argv[1]}.{number}", "s", 0.1, 0.2))
    tracker.record_generation("a", f"{sys.argv[1]}.{number}", 0.5)
"""


def test_the_files_are_made_on_first_open(project):
    ImprovementMemory(project / "new/memory.json")
    PerformanceTracker(str(project / "new/tracker.json"))

    assert (project / "new/memory.json").read_text() == '{\n  "insights": {},\n  "outcomes": {}\n}\n'
    assert json.loads((project / "new/tracker.json").read_text()) == {"history": []}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_save_keeps_all_that_it_does_not_know(project, capsys, encoding):
    file = write(project / "both.json", json.dumps(FOREIGN, indent=1).replace("\n", "\r\n").encode(encoding))
    memory, tracker = ImprovementMemory(file), PerformanceTracker(file)
    assert memory.get_effective_strategies() == FOREIGN["outcomes"]["a"][:1]
    assert tracker.history == FOREIGN["history"][:1]
    assert "2 entries with no number for a score" in capsys.readouterr().err

    memory.record_insight("a", "causal_hypothesis", "y")
    tracker.record_generation("a", "2", 0.6)
    saved = json.loads(file.read_text())
    assert (saved["insights"]["a"].pop()["insight"], saved["history"].pop()["score"]) == ("y", 0.6)
    assert saved == FOREIGN


@pytest.mark.parametrize("store", [ImprovementMemory, PerformanceTracker])
@pytest.mark.parametrize(
    "damage",
    [b'{"history": [', b"", b"[]", b"\xff\x00\x01", b'{"history": {}, "outcomes": {"a": 1}}', b"[" * 500_000],
    ids=["cut", "empty", "list", "binary", "shape", "deep"],
)
def test_a_corrupt_file_is_set_aside_with_a_message(project, capsys, store, damage):
    write(project / "data.json.corrupt", "earlier")
    store(write(project / "data.json", damage))

    assert (project / "data.json.2.corrupt").read_bytes() == damage
    assert (project / "data.json.corrupt").read_text() == "earlier"
    assert not any(json.loads((project / "data.json").read_text()).values())
    (message,) = capsys.readouterr().err.splitlines()
    assert "It is kept as data.json.2.corrupt" in message


def test_a_folder_in_the_way_is_refused_and_left(project):
    with pytest.raises(AbstractError, match="is a folder"):
        ImprovementMemory(project)
    assert project.is_dir()


def test_a_value_that_is_not_json_leaves_the_file_as_it_was(project):
    tracker = PerformanceTracker(project / "tracker.json")
    with pytest.raises(TypeError):
        tracker.record_generation("a", "1", 0.5, metadata={"when": object()})
    with pytest.raises(AbstractError, match="not a score"):
        tracker.record_generation("a", "1", float("nan"))

    assert tracker.history == []


def test_concurrent_writers_lose_nothing_and_an_open_reader_sees_them(project):
    memory, tracker = ImprovementMemory("memory.json"), PerformanceTracker("tracker.json")
    env = {**os.environ, "PYTHONPATH": str(ROOT / "lib")}
    writers = [subprocess.Popen([sys.executable, "-S", "-c", WRITER, str(n)], env=env) for n in range(6)]

    assert [writer.wait() for writer in writers] == [0] * 6
    expected = [f"{writer}.{number}" for writer in range(6) for number in range(10)]
    assert sorted(entry["version"] for entry in memory.outcomes["a"]) == expected
    assert sorted(entry["version"] for entry in tracker.history) == expected

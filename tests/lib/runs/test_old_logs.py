import json

import pytest

from abstract import store
from abstract.runs.stored import ratings
from support.repos import snapshot, write
from support.sessions import Session, caught_up, stored_bytes, stored_runs


def line(second=5, **fields):
    return (
        json.dumps({"timestamp": f"2025-03-04T05:00:{second:02}.500000+00:00", "outcome": "success", **fields}) + "\n"
    )


@pytest.fixture
def log(config):
    return config / "skills/logs/kit/lint/2025-03-04.jsonl"


def test_a_log_is_imported_once_and_left_as_it_is(config, log):
    secret = "ghp_" + "a" * 36
    rating = {"rating": 3, "friction_points": ["wordy"], "improvement_suggestions": ["cut"]}
    write(log, line(duration_ms=1500, qualitative_evaluation=rating) + line(9, outcome="failure", error=f"no {secret}"))
    before = snapshot(config / "skills")

    first, second = stored_runs()

    assert first[1:7] == ("kit:lint", "skill", "imported", "", "2025-03-04T05:00:04.000Z", 1500)
    assert (first.prescribed_ms, second.outcome, second.marks[0].summary) == (1500, "failure", "no [redacted]")
    assert snapshot(config / "skills") == before
    assert secret.encode() not in stored_bytes(config / "abstract")
    with store.connect() as db:
        assert ratings.load(db) == [(first.id, 3, ("wordy",), ("cut",), first.started)]

    write(log, log.read_text() + line(20))
    assert (caught_up().new_runs, len(stored_runs())) == (1, 3)


def test_a_skill_of_no_plugin_has_its_bare_name(config):
    write(config / "skills/logs/unknown/tidy/2025-03-04.jsonl", line())

    assert [run.skill for run in stored_runs()] == ["tidy"]


def test_bad_lines_are_counted_and_trial_sessions_ignored(log):
    bad = ["junk\n", "null\n", line(timestamp="soon"), line(outcome="maybe"), line(duration_ms=1e300), "\n"]
    write(log, "".join([*bad, line(context={"session_id": "test-1"}), line(7)]).encode() + b"\xff\n")

    assert caught_up()[1:3] == (1, {"not a record": 5, "not UTF-8": 1})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_saved_on_windows_reads_the_same(encoding, log):
    write(log, (line(timestamp="2025-03-04T06:00:05.5+01:00") + line(9)).replace("\n", "\r\n").encode(encoding))

    assert [run.started[11:] for run in stored_runs()] == ["05:00:05.500Z", "05:00:09.500Z"]


def test_a_run_in_both_a_log_and_a_transcript_counts_once_and_keeps_its_rating(config, log):
    Session(config, name="one").user("go").invoked("kit:lint").say()
    write(log, line(3, context={"session_id": "one"}, qualitative_evaluation={"rating": 1}) + line(50))

    assert [(run.route, run.outcome) for run in stored_runs()] == [("model", "failure"), ("imported", "success")]


@pytest.mark.parametrize(("given", "outcome"), [(2, "failure"), (2.0, "failure"), ("2", "failure"), ("low", "success")])
def test_a_rating_counts_as_a_number_or_as_text(given, outcome, log):
    write(log, line(qualitative_evaluation={"rating": given}))

    assert [run.outcome for run in stored_runs()] == [outcome]

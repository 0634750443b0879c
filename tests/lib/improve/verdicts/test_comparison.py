import json
import shlex

import pytest

from abstract import schemas, store
from abstract.evidence import Signature
from abstract.improve.learnings import recording
from abstract.improve.verdicts import comparison, display, regressions
from abstract.runs.records import Mark
from support.trials import FAULT, Trial

AIM = {"Addresses": Signature(FAULT.signature).address}
PLAN = {
    **AIM,
    "Hypothesis": "The target was renamed",
    "Issue": "high_failure_rate - 25% success rate",
    "Priority": "8.5 (act)",
    "Kind of change": "Error handling",
    "Expected impact": "No failures",
}


@pytest.fixture
def db():
    with store.connect() as connection:
        yield connection


def regressed(skill="deploy"):
    return Trial(skill).ran("a", "+++++").applied("a", "b").ran("b", "-----")


def saved(config, name):
    return json.loads((config / "skills" / name).read_text(encoding="utf-8"))


def test_few_runs_still_give_the_plain_counts():
    trial = Trial().ran("a", "--+-", model="old").applied("a", "b", AIM)
    (verdict,) = trial.ran("b", "++", model="new", tokens=700, duration_ms=2500).verdicts()

    assert display.headline(verdict) == "too few runs: its fault showed in 3 of 4 runs before, 0 of 2 since"
    assert display.details(verdict) == [
        "success: 25% (95% interval 5% to 70%) before, 100% (95% interval 34% to 100%) since",
        "this error: 3 of 4 runs before, 0 of 2 since (make: No rule to make target 'ship')",
        "median tokens: 900 before, 700 since",
        "median time: 4.0 s before, 2.5 s since",
        "runs needed: about 6 more, if they go like those since",
    ]
    assert verdict.notes == ("The model changed in between (old before; new since), which may explain a difference.",)


def test_a_correction_that_came_back_and_a_new_error_are_both_shown():
    said = Mark("correction", True, "correction", "No, staging first")
    trial = Trial().ran("a", "~~+", marks=(said, said)).applied("a", "b", {"Addresses": "correction"})
    (verdict,) = trial.ran("b", "~", marks=(said,)).ran("b", "-").verdicts()

    assert display.details(verdict)[1:3] == [
        "this correction: 3 of 3 runs before, 1 of 2 since (No, staging first)",
        "error: 0 of 3 runs before, 1 of 2 since (make: No rule to make target 'ship')",
    ]


def test_applying_records_the_hypothesis_and_the_tracking_entry_once(db, config):
    trial = Trial().ran("a", "--+-").applied("a", "b", PLAN, release_before="1.0.0", release_after="1.1.0").save(db)
    (change,) = trial.changes
    for _ in range(2):
        recording.record_applied(db, change)

    assert [h["insight"] for h in recording.memory().get_causal_hypotheses("deploy")] == ["The target was renamed"]
    assert recording.memory().outcomes == {}
    assert [path.name for path in (config / "skills/improvements/deploy").iterdir()] == [f"{change.applied[:10]}.json"]
    assert saved(config, f"improvements/deploy/{change.applied[:10]}.json") == {
        "timestamp": change.applied,
        "skill": "deploy",
        "improvement_id": change.id,
        "issue_type": "high_failure_rate",
        "baseline_metrics": {"success_rate": 25.0, "failure_count": 3, "avg_duration_ms": 4000},
        "changes": ["Fix make"],
        "version": "1.0.0 → 1.1.0",
        "priority_score": 8.5,
        "expected_impact": "No failures",
    }


def test_a_second_change_that_day_has_its_own_entry_inside_the_folder(db, config):
    (change,) = Trial("../up").applied("a", "b").changes
    for each in (change, change._replace(id="second")) * 2:
        recording.record_applied(db, each)

    assert len(list((config / "skills/improvements").glob("*/*.json"))) == 2


def test_a_secret_in_a_plan_reaches_no_file(db, config):
    secret = "ghp_" + "a1B2" * 9
    trial = (
        Trial().ran("a", "----").applied("a", "b", {"Hypothesis": secret, "Expected impact": secret}, summary=secret)
    )
    recording.record_applied(db, trial.ran("b", "++++").save(db).changes[0])
    recording.settled_verdicts(db)

    texts = [path.read_text(encoding="utf-8") for path in (config / "skills").rglob("*.json")]
    assert len(texts) == 3
    assert secret not in "".join(texts)


def test_records_that_cannot_be_written_do_not_fail_the_caller(db, config, capsys):
    (config / "skills").write_text("in the way")
    trial = regressed().save(db)
    recording.record_applied(db, trial.changes[0])

    assert recording.settled_verdicts(db)[0].verdict == "regressed"
    assert "were not brought up to date" in capsys.readouterr().err


def test_the_verdict_fills_in_the_real_after_score_and_keeps_it_current(db, config):
    trial = Trial().ran("a", "-----").applied("a", "b", PLAN).ran("b", "++").save(db)
    recording.settled_verdicts(db)
    assert recording.memory().outcomes == {}

    trial.ran("b", "++").save(db)
    recording.settled_verdicts(db)
    (first,) = recording.memory().outcomes["deploy"]
    assert (first["before_score"], first["after_score"], first["hypothesis"]) == (0, 1, "The target was renamed")

    trial.ran("b", "-").save(db)
    recording.settled_verdicts(db)
    assert recording.memory().outcomes["deploy"] == [{**first, "after_score": 0.8, "improvement": 0.8, "runs_after": 5}]
    assert [(e["version"], e["score"]) for e in recording.tracker().history] == [("a", 0), ("b", 0.8)]

    written = {path: path.stat().st_ino for path in (config / "skills").iterdir()}
    recording.settled_verdicts(db)
    assert written == {path: path.stat().st_ino for path in (config / "skills").iterdir()}

    trial.ran("b", "------").save(db)
    assert recording.settled_verdicts(db)[0].verdict == "too_few_runs"
    assert recording.memory().outcomes == {"deploy": []}


def test_a_difference_within_chance_is_not_remembered_as_a_failed_strategy(db):
    Trial().ran("a", "+++-" * 5).applied("a", "b").ran("b", "++-" * 7).save(db)

    assert recording.settled_verdicts(db)[0].verdict == "no_clear_change"
    assert recording.memory().outcomes["deploy"][0]["improvement"] < 0
    assert recording.memory().get_failed_strategies() == []


def test_a_regression_that_was_undone_or_fixed_is_not_announced(db):
    undone, fixed = regressed("undone").save(db), regressed("fixed").save(db)
    regressed("buried").applied("b", "c").save(db)
    Trial("by-hand").ran("a", "++++").ran("b", "----").save(db)
    recording.settled_verdicts(db)
    fixed.ran("c", "+++++").save(db)
    recording.settled_verdicts(db, skill="fixed")
    recording.record_undone(db, undone.undone().save(db).changes[0])

    lines = {
        each.skill: regressions.announcement(each) for each in regressions.standing(recording.settled_verdicts(db))
    }
    assert lines.keys() == {"buried", "by-hand"}
    assert "undo" not in lines["by-hand"]


def test_the_job_prints_json_that_keeps_to_its_schema(db, job):
    trial = regressed("kit:deploy").save(db)
    Trial("kit:idle").applied("a", "b").save(db)
    result = job("verdicts", "--json").json

    assert schemas.problems("verdicts", result) == []
    assert [change["verdict"] for change in result["changes"]] == ["too_few_runs", "regressed"]
    assert shlex.split(result["changes"][1]["undo"])[-1] == trial.changes[0].id
    for name, change in zip(("idle", "/deploy"), result["changes"]):
        assert job("verdicts", "--skill", name, "--json").json["changes"] == [change]


def test_the_job_leaves_out_old_undecided_edits_unless_asked(db, job):
    Trial().ran("a", "-").ran("b", "+").ran("c", "+").save(db)

    assert job("verdicts").out.count("Edited outside abstract") == 1
    assert "Not listed without --all: 1 old edit" in job("verdicts").out
    assert job("verdicts", "--all").out.count("Edited outside abstract") == 2


def test_a_transcripts_text_cannot_steer_the_terminal(db, job):
    mark = FAULT._replace(summary="\x1b[2Jgone\nNext: rm")
    Trial().ran("a", "-", marks=(mark,)).applied("a", "b", AIM, summary="\x1b[31mred").save(db)
    shown = job("verdicts").out

    assert "(gone Next: rm)" in shown
    assert "\x1b" not in shown


def test_a_correction_is_not_called_another_when_the_aim_was_an_error():
    said = Mark("correction", True, "correction", "No, that's wrong")
    (verdict,) = Trial().ran("a", "-").applied("a", "b", AIM).ran("b", "-", marks=(said,)).verdicts()
    assert [line.partition(":")[0] for line in display.details(verdict)[1:3]] == ["this error", "correction"]


def test_a_change_that_was_replaced_before_any_run_claims_no_count_and_no_gain():
    replaced, current = Trial().ran("a", "--+").applied("a", "b").applied("b", "c").verdicts()

    assert display.headline(replaced) == "too few runs: 1 of 3 runs succeeded before, no runs since"
    assert [comparison.BAD_STREAK in each.notes for each in (replaced, current)] == [False, True]


def test_a_change_with_no_run_before_it_says_so():
    (verdict,) = Trial().applied("a", "b").ran("b", "+-").verdicts()

    assert display.counts(verdict) == "no runs before, 1 of 2 succeeded since"

import json
import os

import pytest

from abstract import schemas, store, workers
from abstract.evidence import Evidence
from abstract.improve.ranking import display
from abstract.improve.ranking.sources import from_runs
from abstract.performance_tracker import PerformanceTracker
from abstract.retro import stored_edits as edits
from abstract.runs import versions
from abstract.runs.records import Words
from support import judged
from support.histories import History
from support.ranked import BODY, BROKEN, RETRY, ran, rows, skill
from support.repos import snapshot, write

CORRECTED = [Words("next-prompt", "No, that's wrong. Use the staging key.")]


@pytest.fixture
def rank(job):
    def run(*arguments):
        result = job("improve_skills", "--json", *arguments)
        assert result.code == 0, result.err
        assert schemas.problems("improve_skills", result.json) == []
        return result.json

    return run


def configure(project, **settings):
    write(project / ".abstract/settings.json", json.dumps(settings))


def test_a_broken_line_is_named_with_its_runs_and_its_fix(project, rank):
    path = skill(project)
    ids = ran("ship", BROKEN, RETRY, times=2)
    before = snapshot(project)

    (found,) = rank()["opportunities"]

    assert [found[key] for key in ("type", "frequency", "impact", "ease", "priority")] == [
        "broken_command",
        2,
        9,
        1,
        18,
    ]
    (evidence,) = found["evidence"]
    assert [evidence[key] for key in ("runs", "file", "line", "quote", "fix")] == [
        ids,
        str(path),
        10,
        "make release --jobz 4 VERSION=<version>",
        "make release --jobs 4 VERSION=2",
    ]
    assert snapshot(project) == before


def test_one_broken_run_outranks_a_trifle_in_a_busy_skill(project, rank):
    skill(project)
    skill(project, "busy", description="Packs nightly builds into zip files. Use when a nightly archive is wanted.")
    ran("ship", BROKEN)
    ran("busy", times=200)
    ran("busy", words=CORRECTED)
    assert rows(rank()["opportunities"]) == [("ship", "broken_command", 6, "act"), ("busy", "correction", 2, "discuss")]


def test_failing_tests_are_no_opportunity(project, rank):
    skill(project)
    ran("ship", judged.failed("pytest", "FAILED tests/test_a.py::test_total - assert 1 == 2"), times=12)
    ranking = rank()
    assert (ranking["opportunities"], ranking["deferred"]) == ([], [])
    assert "No fault" in ranking["message"]


def test_rates_use_the_execution_count(project, rank):
    skill(project)
    ran("ship", times=8, outcome="success", prescribed_ms=30_000)
    ran("ship", times=12, outcome="failure")
    ran("ship", times=4, outcome="unknown")
    assert rows(rank()["opportunities"]) == [
        ("ship", "excessive_failures", 24 * 6 / 5, "act"),
        ("ship", "high_failure_rate", 24 * 6 / 5, "act"),
    ]


@pytest.mark.parametrize(
    ("friction", "suggestion", "ease"),
    [("too long", "add an example", 2), ("unclear steps", "", 2), ("too long", "a quiet flag", 3), ("meh", "", 5)],
)
def test_what_raters_ask_for_sets_the_ease(project, rank, friction, suggestion, ease):
    skill(project)
    ran("ship", times=3, rating=(3, (friction,), (suggestion,)))
    (found,) = rank("--threshold", 0)["opportunities"]
    assert (found["type"], found["frequency"], found["impact"], found["ease"]) == ("low_rating", 3, 4, ease)
    assert friction in found["evidence"][0]["summary"]


def test_slow_means_the_skills_own_commands(project, rank):
    skill(project)
    ran("ship", judged.ok("make release --jobz 4 VERSION=2", ms=40_000), times=4)
    ran("long-talk", times=4, duration_ms=600_000)
    (found,) = rank()["opportunities"]
    assert rows([found]) == [("ship", "slow_execution", 2.5, "discuss")]
    assert found["evidence"][1]["line"] == 10


def test_a_line_fixed_by_hand_takes_its_failure_rate_with_it(project, rank):
    skill(project)
    ran("ship", BROKEN, times=6)
    assert [each["type"] for each in rank()["opportunities"]] == ["broken_command"]
    skill(project, body=BODY.replace("make release --jobz 4", "./build.sh"))
    assert [each["type"] for each in rank()["opportunities"]] == []


def test_a_skill_that_cannot_load_is_act_with_no_runs(project, rank):
    skill(project, description='"Builds" a release')
    found = rank()["opportunities"][0]
    assert (found["type"], found["action"], found["evidence"][0]["line"]) == ("cannot_load", "act", 3)


def test_an_unused_skill_is_deferred_with_its_cost_once_it_has_had_its_chances(project, rank):
    path = skill(project)
    for session in "abc":
        ran("other", session=session, project=str(project), days_ago=-0.1)
    assert rank()["deferred"] == []  # it is new
    os.utime(path, (1e9, 1e9))
    (unused,) = rank()["deferred"]
    assert (unused["type"], unused["action"]) == ("never_used", "defer")
    assert "67 characters" in unused["evidence"][0]["summary"]


def test_top_threshold_skill_and_days_select(rank):
    for name, times in (("kit:a", 3), ("b", 2), ("c", 1)):
        ran(name, words=CORRECTED, times=times)
    ran("old", words=CORRECTED, days_ago=40)

    def names(*arguments):
        ranking = rank(*arguments)
        return [[each["skill"] for each in ranking[key]] for key in ("opportunities", "deferred")]

    assert names("--top", 1) == [["kit:a"], ["b", "c"]]
    assert names("--threshold", 4) == [["kit:a", "b"], ["c"]]
    assert names("--skill", "/a") == [["kit:a"], []]
    assert names("--days", 0) == [["kit:a", "b", "c", "old"], []]
    assert "--days 0" in rank("--skill", "old")["message"]


def test_paths_narrow_it_and_find_a_plugins_runs(project, rank):
    path = write(project / "library/ship/SKILL.md", skill(project).read_text())
    ran("kit:ship", BROKEN)
    ran("elsewhere", BROKEN)
    assert [each["path"] for each in rank("library")["opportunities"]] == [str(path)]


def test_another_projects_skill_of_the_same_name_keeps_its_own_runs(home, project, rank):
    skill(project, body=BODY + "\n3. Tag it.\n")
    other = skill(home / "other")
    ran("ship", BROKEN, base_dir=str(other.parent))
    assert [each["path"] for each in rank()["opportunities"]] == [str(other)]


def test_a_skill_with_no_file_is_quoted_from_the_record_and_gets_no_plan(rank):
    ran("gone", BROKEN)
    (found,) = rank()["opportunities"]
    assert (found["plan"], found["evidence"][0]["file"]) == (None, None)
    assert found["evidence"][0]["quote"] == "make release --jobz 4 VERSION=<version>"
    assert "no file to change" in found["notes"][0]


def test_edits_after_delivery_are_evidence(project, rank):
    path = skill(project)
    ids = ran("ship", times=2)
    found = [
        edits.StoredEdit(i, "ship", str(path), "NOTES.md", 3, 3, "tone", "less formal", "9", i, "high", "p")
        for i in ids
    ]
    with store.connect() as db:
        edits.mark_learned(db, found)
    assert rows(rank()["opportunities"]) == [("ship", "user_edit", 4.67, "discuss")]


def test_weights_and_a_falling_trend_raise_a_skill_but_never_lower_a_broken_one(project, config, rank):
    configure(project, improve={"weights": {"correction": 2, "broken_command": 0}})
    tracker = PerformanceTracker(config / "skills/performance_history.json")
    for score in [0.9] * 5 + [0.4] * 5:
        tracker.record_generation("falling", "1", score)
    ran("falling", words=CORRECTED)
    ran("steady", words=CORRECTED)
    ran("ship", BROKEN, RETRY)
    assert [row[::2] for row in rows(rank()["opportunities"])] == [("ship", 9), ("falling", 6), ("steady", 4)]


def test_a_locked_skill_gets_no_plan(project, rank):
    skill(project)
    configure(project, locked=["ship"])
    ran("ship", BROKEN)
    ranking = rank()
    assert (ranking["opportunities"], ranking["deferred"][0]["held"]) == ([], "it is locked in the settings")


def test_a_pending_change_holds_back_all_but_a_break(project, job, rank):
    skill(project)
    ran("ship", BROKEN, RETRY, times=4, version=versions.of_file(skill(project)))
    job("apply_plan", rank()["opportunities"][0]["plan"], "--yes")
    ran("ship", words=CORRECTED, days_ago=-0.1)
    ranking = rank()
    assert ranking["opportunities"] == []
    assert "waiting for runs" in ranking["deferred"][0]["held"]

    skill(project, description='"Builds" a release')
    assert [each["type"] for each in rank()["opportunities"]] == ["cannot_load", "correction"]


def test_a_change_that_no_run_can_decide_holds_nothing_back(project, job, rank):
    skill(project)
    ran("ship", BROKEN, RETRY)
    job("apply_plan", rank()["opportunities"][0]["plan"], "--yes")
    ran("ship", words=CORRECTED, days_ago=-0.1)

    assert [each["type"] for each in rank()["opportunities"]] == ["correction"]


def test_what_was_undone_comes_back_only_on_new_evidence(project, job, rank):
    skill(project)
    ran("ship", BROKEN, RETRY)
    change = job("apply_plan", rank()["opportunities"][0]["plan"], "--yes", "--json").json["change"]
    job("undo", change, "--yes")
    assert rank()["opportunities"] == []
    ran("ship", BROKEN, RETRY, days_ago=-0.1)
    assert rows(rank()["opportunities"]) == [("ship", "broken_command", 18, "act")]


def test_an_empty_setup_says_why_and_what_next(job):
    result = job("improve_skills")
    assert result.code == 0
    assert "No skills and no runs were found in ~/.claude or this project." in result.out
    assert "Next: give their folder" in result.out


def test_fix_workflow_takes_the_current_session_else_the_latest(job, monkeypatch):
    ran("early", BROKEN, session="aaa", days_ago=3)
    ran("late", BROKEN, session="bbb", days_ago=2)
    ran("abstract:fix-workflow", session="ccc")

    def found(*arguments):
        result = job("fix_workflow", "--json", *arguments).json
        assert schemas.problems("improve_skills", result) == []
        return [each["skill"] for each in result["opportunities"]]

    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "ccc")
    assert (found(), found("--session", "a"), found("--focus", "agents")) == (["late"], ["early"], [])
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "aaa")
    assert found() == ["early"]


def test_fix_workflow_does_not_call_a_standing_warning_what_went_wrong(project, job, rank):
    skill(project, body="# Ship\n\nDo it.\n")
    ran("ship", session="aaa")
    assert [each["type"] for each in rank()["deferred"]] == ["review_warning"]
    result = job("fix_workflow", "--json").json
    assert (result["opportunities"], result["deferred"]) == ([], [])


def test_fix_workflow_does_not_deny_a_fault_whose_fix_was_declined(project, job):
    skill(project)
    ran("ship", BROKEN, RETRY, session="aaa")
    job("apply_plan", job("fix_workflow", "--json").json["opportunities"][0]["plan"], "--decline")
    assert "Everything found is waiting" in job("fix_workflow").out


def test_a_declined_fix_is_named_as_such_and_comes_back_on_request(project, job, rank):
    skill(project, body=BODY + "\nSee [the notes](notes.md).\n")
    ran("ship", BROKEN, RETRY)
    job("apply_plan", rank("--threshold", 5)["opportunities"][0]["plan"], "--decline")

    waiting = rank("--skill", "ship", "--threshold", 5)

    assert waiting["opportunities"] == []
    assert waiting["message"].startswith("What you declined or undid")
    assert waiting["message"].endswith("--skill ship --days 30 --again")
    assert rows(rank("--skill", "ship", "--again")["opportunities"])[0] == ("ship", "broken_command", 9, "act")


def test_a_rate_does_not_stand_in_for_the_declined_fault_that_made_it(project, job, rank):
    skill(project)
    ran("ship", BROKEN, RETRY, times=3)
    ran("ship", times=3)
    assert [each["type"] for each in rank()["opportunities"]] == ["broken_command"]
    draft = rank("--top", 1)["opportunities"][0]["plan"]

    job("apply_plan", draft, "--decline")

    assert rank()["opportunities"] == []


def test_the_plugins_own_parts_are_not_counted_among_the_users(project, job):
    skill(project)
    ran("ship")
    ran("abstract:report")
    assert job("improve_skills").out.startswith("Looked at 1 skill and 1 run ")


def test_a_fix_of_two_calls_is_shown_on_two_lines(project, job):
    skill(project)
    ran("ship", BROKEN, judged.ok("git pull"), judged.ok(BROKEN.input["command"]))
    assert "then worked: git pull\n" + " " * 18 + "make release --jobz 4" in job("improve_skills").out


@pytest.mark.parametrize(("version", "said"), [("old", False), ("", False), ("new", True)])
def test_a_fault_whose_file_is_gone_may_be_fixed_if_later_runs_had_other_text(version, said, rank):
    ran("ship", BROKEN, version="old", days_ago=2)
    ran("ship", times=2, version=version)

    (found,) = rank()["opportunities"]

    assert ("It may be fixed: its last 2 runs had other text, and did not show this." in found["notes"]) == said


def test_a_skill_just_fixed_is_not_said_to_have_had_no_fault(project, rank, job):
    skill(project)
    ran("ship", BROKEN, RETRY)
    job("apply_plan", rank()["opportunities"][0]["plan"], "--yes")

    assert rank("--threshold", 0)["message"].startswith("Nothing new was found, and a change is waiting for runs")


def test_a_fault_that_newer_text_has_not_shown_for_long_is_not_offered(project, rank):
    skill(project)
    ran("ship", BROKEN, RETRY, times=3, version="old", days_ago=9)
    ran("ship", times=21, version="new")

    ranking = rank()

    assert ranking["opportunities"] == []
    assert ranking["deferred"][0]["held"] == "it is fixed: its last 21 runs had newer text, and did not show it"


def test_what_can_be_fixed_here_comes_first_and_a_skills_entries_stand_together(project, rank):
    skill(project)
    skill(project, "pack", description="Packs nightly builds into zip files. Use when a nightly archive is wanted.")
    ran("deleted", BROKEN, times=4)
    ran("ship", BROKEN, times=2)
    ran("pack", BROKEN)
    ran("ship", words=CORRECTED)

    assert [row[:2] for row in rows(rank()["opportunities"])] == [
        ("ship", "broken_command"),
        ("ship", "correction"),
        ("pack", "broken_command"),
        ("deleted", "broken_command"),
    ]


def test_unrelated_objections_are_anecdotes_and_alike_ones_a_pattern(project, rank):
    skill(project)
    for number, said in enumerate(("the date format", "the staging key", "the changelog order", "the changelog order")):
        ran("ship", words=[Words("next-prompt", f"No, that's wrong. Mind {said}.")], session=str(number))

    found = rank()["opportunities"]

    assert [(each["frequency"], each["anecdote"]) for each in found] == [(2, False), (1, True), (1, True)]


def test_one_bad_afternoon_is_never_act(project, rank):
    skill(project)
    ran("ship", words=CORRECTED, times=6, session="one")

    assert rows(rank()["opportunities"]) == [("ship", "correction", 12, "discuss")]


def test_the_ranking_is_the_same_when_processes_share_the_work(config, project, rank, monkeypatch):
    ship = History(config, project, "1. Run `deployer push --env staging`.\n")
    for _ in range(3):
        ship.run().bash("deployer push --env stage").say()
    ran("gone", BROKEN, RETRY)
    alone = rank("--days", 0)

    monkeypatch.setattr(from_runs, "_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(workers, "available", lambda: 2)

    assert [each["type"] for each in alone["opportunities"]] == ["altered_command", "broken_command"]
    assert rank("--days", 0) == alone


@pytest.mark.parametrize(("kind", "label"), [("broken-command", "failed: "), ("rejected", "stopped:")])
def test_a_call_that_the_person_stopped_is_not_said_to_have_failed(kind, label):
    lines = display.evidence_lines(Evidence(kind, "No.", kind, call="git push"))

    assert lines[1:] == [f"  {label}     git push"]


def test_one_mistake_on_two_lines_names_both(config, project, rank):
    ship = History(config, project, "1. Run `python -m shop.pack`.\n2. Run `python -m shop.sign`.\n")
    for module in ("pack", "sign"):
        ship.run().bash(f"python -m shop.{module}", "Exit code 127\nbash: python: command not found", error=True).say()

    ((evidence,),) = (each["evidence"] for each in rank("--days", 0)["opportunities"])

    assert (evidence["line"], evidence["call"]) == (6, "python -m shop.sign")
    assert evidence["cure"] == "Change line 5 too, where it failed in the same way."


def test_one_rating_has_one_priority_wherever_it_is_shown(project, rank, job):
    skill(project)
    ran("ship", times=4, session="earlier", days_ago=2)
    ran("ship", rating=(2, ("meh",), ()), session="now")

    found = rows(rank()["opportunities"])

    assert found == rows(job("fix_workflow", "--json").json["opportunities"]) == [("ship", "low_rating", 6, "discuss")]

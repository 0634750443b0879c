import json

import pytest

from abstract import schemas
from support.audits import BODY, choice, lesson
from support.ranked import skill
from support.repos import commit_all, git, write


@pytest.fixture
def say(desk):
    return lambda words, *flags: desk.job(
        "fix_workflow", "--words", write(desk.project.parent / "words", words), "--json", *flags
    )


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("ship skipped the tests", "ship"),
        ("shipがテストを飛ばした", "ship"),
        ("the release notes were too long", "release-notes"),
        ("when I ship, /release-notes is too long", "release-notes"),
        ("it skipped the tests on my shipment", "last"),
    ],
)
def test_the_words_find_their_skill_and_its_latest_run(desk, say, words, meant):
    runs = {}
    for name in ("ship", "ship", "release-notes", "last"):
        skill(desk.project, name, BODY, f"Does {name}. Use when asked for {name}.")
        runs[name] = desk.ran(name=name)

    result = say(words).json

    assert schemas.problems("improve_skills", result) == []
    found = result["opportunities"][0]
    assert (found["skill"], found["type"], found["action"]) == (meant, "request", "act")
    assert (found["evidence"][0]["summary"], found["evidence"][0]["runs"]) == (
        f'The user said: "{words}"',
        [runs[meant]],
    )
    assert result["to_improve"][0]["start"].endswith(f"--skill {meant} --days 0 --first {runs[meant][:8]}")


def test_the_run_is_shown_though_it_was_read_and_a_lesson_adds_its_count(desk, say):
    runs = [desk.ran(), desk.ran()]
    desk.record(runs)
    request = say("ship skipped the tests").json["opportunities"][0]["evidence"][0]

    assert desk.packet("--first", runs[1])["runs"] == runs[1:]
    desk.record(runs, lesson(dict.fromkeys(runs, "Version 2 is out"), same_as=request["id"]))

    (found,) = desk.ranking()["opportunities"]
    assert (found["frequency"], found["evidence"][0]["summary"]) == (2, request["summary"])


def test_a_skill_that_never_ran_is_changed_on_request_and_only_once(desk, say):
    result = say("change ship to sign the archive").json
    assert "show_evidence" in result["to_improve"][0]["start"]

    edit = (result["opportunities"][0]["evidence"][0]["id"], "Build it", "Build and sign it")
    desk.job("apply_proposals", choice(desk.propose(edit)), "--yes")

    assert "Build and sign it" in desk.file.read_text()
    assert desk.ranking()["opportunities"] == []


def test_words_that_fit_no_skill_are_refused(say):
    result = say("it went wrong")

    assert result.code == 2 and "Name it with --skill" in result.err


def test_where_learnings_are_the_only_evidence_their_counts_and_name_reach_the_change(desk):
    commit_all(desk.project)
    table = "| Skill | Executions | Success Rate | Avg Duration | Rating |\n|---|---|---|---|---|\n"
    write(
        desk.config / "skills/LEARNINGS.md",
        f"## Skill Performance Summary\n\n{table}| `ship` | 20 | 40.0% | 2.5s | N/A |\n",
    )
    evidence = desk.ranking()["opportunities"][0]["evidence"][0]

    proposal = desk.propose((evidence["id"], "Build it", "Build it cleanly"))
    desk.job("apply_proposals", choice(proposal), "--commit", "--yes")

    assert "**Frequency**: 20 runs" in proposal.out
    assert "\nData source: ~/.claude/skills/LEARNINGS.md\n" in git(desk.project, "log", "-1", "--format=%B")
    (entry,) = desk.config.glob("skills/improvements/ship/*.json")
    baseline = json.loads(entry.read_text())["baseline_metrics"]
    assert baseline == {"success_rate": 40.0, "failure_count": 12, "avg_duration_ms": 2500}

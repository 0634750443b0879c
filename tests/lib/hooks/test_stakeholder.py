import json
import subprocess
import sys

import pytest

from abstract import files
from abstract.hooks import stakeholder
from support import ROOT
from support.repos import commit_all, git, snapshot, write
from support.workplans import DONE, LAST_ITEM, PLAN, child, place, varied


@pytest.fixture(autouse=True)
def attended(monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")


def start(session="a", source="startup"):
    assert stakeholder.handle({"hook_event_name": "SessionStart", "session_id": session, "source": source}) is None


def stop(session="a", **extra):
    """What the model is told, if the hook has it go on."""
    reply = stakeholder.handle({"hook_event_name": "Stop", "session_id": session, **extra})
    return reply and (reply.get("reason") or reply["hookSpecificOutput"]["additionalContext"])


def test_a_person_reads_one_plain_line_and_no_block():
    start()
    place(DONE)
    reply = stakeholder.handle({"hook_event_name": "Stop", "session_id": "a"})
    assert ("decision" in reply, reply["hookSpecificOutput"]["additionalContext"].count("\n")) == (False, 0)


def test_a_stage_that_the_model_has_started_is_not_requested_again():
    start()
    place(DONE)
    assert not stop(background_tasks=[{"type": "subagent", "status": "running", "agent_type": "abstract:stakeholder"}])
    assert not stop()


def test_it_fires_once_per_completion(job):
    plan = place(LAST_ITEM)
    start()
    assert not stop()

    job("update_plan", "--plan", plan, "--finish", 2, "--as", "built")
    assert json.dumps(str(plan)) in stop()
    assert not stop()
    job("update_plan", "--plan", plan, "--log", "--note", "merged")
    assert not stop()

    job("update_plan", "--plan", plan, "--add", "More", "--what", "x", "--note", "asked for")
    job("update_plan", "--plan", plan, "--finish", 3, "--as", "built")
    assert stop()
    assert not stop()


def test_a_worktask_begun_and_finished_in_one_turn_fires_despite_a_compaction():
    start()
    place(DONE)
    start(source="compact")
    assert stop()


def test_it_waits_out_a_stop_that_a_hook_caused():
    start()
    place(DONE)
    assert not stop(stop_hook_active=True)
    assert stop()


@pytest.mark.parametrize("begin", [start, stop, lambda: start(source="resume")])
def test_work_finished_before_the_session_never_fires(project, begin):
    start("earlier")
    place(DONE), write(project / ".context/complete-summary-0.md", "Done.")
    begin()
    assert not stop()
    for text in (DONE + "- A remark.\n", varied(DONE, "## Log", "## Lgo"), DONE):
        place(text)
        assert not stop()


def test_old_work_that_a_checkout_brings_in_does_not_fire(project, monkeypatch):
    place(LAST_ITEM), commit_all(project)
    git(project, "switch", "-c", "finished")
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2020-01-02T00:00:00Z")
    place(DONE), commit_all(project)
    git(project, "switch", "main")
    monkeypatch.delenv("GIT_AUTHOR_DATE")
    start()

    git(project, "switch", "finished")
    assert not stop()
    place(DONE, 43), commit_all(project)
    assert stop()


def test_two_sessions_share_one_firing():
    start("a"), start("b")
    place(DONE)
    start("c")
    assert [bool(stop(session)) for session in "cab"] == [False, True, False]


def test_an_abandoned_plan_and_its_summary_never_fire(job, project):
    start()
    job("update_plan", "--plan", place(), "--abandon", "--note", "not wanted")
    assert not stop()
    write(project / ".context/complete-summary-0.md", "Given up.")
    assert not stop()


def test_a_summary_fires_unless_it_follows_its_own_plan(project):
    start()
    first = write(project / ".context/complete-summary-0.md", "Done.")
    assert str(first) in stop()
    write(first, "Done, and reworded.")
    assert not stop()

    place(DONE)
    assert stop()
    write(project / ".context/complete-summary-1.md", "Done.")
    assert not stop()


def test_an_invalid_plan_fires_when_its_parent_is_fixed():
    start()
    served = child(text=DONE)
    assert not stop()
    place()
    assert str(served) in stop()


def test_work_that_was_already_reviewed_does_not_fire(job, project):
    start()
    review = {"criteria": [{"number": at, "verdict": "met", "evidence": "seen"} for at in (1, 2)]}
    job("record_acceptance", place(DONE), "--review", write(project / "review.json", json.dumps(review)))
    assert not stop()


@pytest.mark.parametrize(
    ("present", "options", "fires"),
    [("0", {}, False), ("0", {"stakeholder_unattended": True}, True), ("1", {"stakeholder": False}, False)],
)
def test_settings_decide_where_it_fires(project, monkeypatch, present, options, fires):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", present)
    write(project / ".abstract/settings.json", json.dumps({"worktask": {"plans_dir": "work", **options}}))
    start()
    write(project / "work/42/specs/plan.md", DONE)
    assert bool(stop()) == fires


def test_it_does_not_block_if_it_cannot_record_that(monkeypatch):
    start()
    place(DONE)
    monkeypatch.setattr(files, "write_atomic", lambda *_: open("no/such/folder", "w"))  # noqa: SIM115
    with pytest.raises(OSError):
        stop()


def test_a_damaged_ledger_is_started_again(config):
    place(), start()
    write(next((config / "abstract/worktasks").glob("*.json")), '{"cut')
    place(DONE)
    assert stop()


@pytest.mark.parametrize("plans", [[], [PLAN]], ids=["no worktask", "unchanged plan"])
def test_an_idle_turn_writes_nothing_and_imports_nothing_heavy(home, plans):
    for text in plans:
        place(text)
    start()
    before = snapshot(home)
    code = "from abstract.hooks import stakeholder as s; s.handle({'hook_event_name': 'Stop', 'session_id': 'a'})"
    code = f"import sys; sys.path.insert(0, {str(ROOT / 'lib')!r}); {code}; print(*sys.modules)"

    loaded = subprocess.run([sys.executable, "-ISB", "-c", code], capture_output=True, check=True).stdout.split()

    assert not {b"re", b"json", b"typing", b"pathlib"} & set(loaded)
    assert snapshot(home) == before

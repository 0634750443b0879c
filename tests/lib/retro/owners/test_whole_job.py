"""Who owns the work where several skills, a worktask or no skill at all were at work."""

import json
import os
import shlex

import pytest

from support import ROOT
from support.repos import commit_all, write
from support.sessions_at_work import Session, skill, user_edits
from support.workplans import PLAN, place

STANDARDS = ".claude/skills/project-standards/SKILL.md"


@pytest.fixture
def owners(retrospect):
    keys = ("path", "skill", "stands_in_for", "worktask")
    return lambda *flags: [tuple(hunk[key] for key in keys) for hunk in retrospect(*flags)["hunks"]]


def keep_plan(session):
    command = f'sh "{ROOT}/scripts/run.sh" update_plan.py --plan .abstract/issues/42/specs/plan.md --finish 2'
    return session.load("abstract:author-plan-file", ROOT / "skills/author-plan-file").bash(command, "true")


def test_a_skill_that_asks_first_owns_what_it_then_writes(session, repo, owners):
    session.prompt().load("alpha").stop("Which fruit?").prompt("Plums").write("jam.md", "Boil plums\n").stop()
    user_edits(repo / "jam.md", "Boil", "Simmer")
    assert owners() == [("jam.md", "alpha", "", "")]


@pytest.mark.parametrize(
    ("caller", "helper", "text", "owner"),
    [
        ("Write the report.", "beta", "We prefer short sentences.", "alpha"),
        ("Write it.", "beta", "Write it.", "alpha"),
        ("Write it.", "abstract:author-plan-file", "Write report.md.", "alpha"),
        ("Use beta, then tell the user.", "beta", "Write the page.", "beta"),
        ("Write the notes, and use beta.", "beta", "Save report.md.", "beta"),
    ],
)
def test_a_skill_loaded_along_the_way_owns_only_what_is_its_own(repo, owners, caller, helper, text, owner):
    Session(repo).typed("alpha", caller).load(helper, text=text).write("report.md", "Boil plums\n").stop()
    user_edits(repo / "report.md", "Boil", "Simmer")
    assert owners() == [("report.md", owner, "", "")]


def test_a_worktasks_later_edits_are_filed_under_it_and_other_work_is_not(session, repo, owners, retrospect, job, home):
    place()
    session.typed("abstract:worktask").write("one.txt", "First item\n")
    keep_plan(session).stop()
    session.typed("beta").write("aside.md", "Other work\n").stop()
    session.prompt("Back to the plan: build its second item").load("alpha").write("two.py", "second = item\n")
    keep_plan(session).stop()
    session.prompt("Something else").load("beta").write("later.md", "Other work\n").stop()
    for name, old in (("one.txt", "First"), ("two.py", "second"), ("aside.md", "Other"), ("later.md", "Other")):
        user_edits(repo / name, old, "mine")
    own = [("one.txt", "project-standards", "the main conversation", "42"), ("two.py", "alpha", "", "42")]

    assert owners("--worktask-id", "42") == own
    assert [each["name"] for each in retrospect("--worktask-id", "42")["participants"]] == ["alpha"]
    assert owners() == [("aside.md", "beta", "", ""), ("later.md", "beta", "", ""), *own]

    found = retrospect()
    hunks = [{"id": each["id"], "category": "tone", "confidence": "high", "summary": "x"} for each in found["hunks"]]
    answer = write(home / "a.json", json.dumps({"hunks": hunks}))
    job("record_learnings", found["run"], answer, "--dataset", home / "l.jsonl")
    filed = [json.loads(line)["worktask_id"] == "42" for line in (home / "l.jsonl").read_text().splitlines()]
    assert filed == [False, False, True, True]


def test_a_ledgers_worktask_leaves_out_a_skill_that_it_does_not_name(repo, owners):
    ledger = {"worktask_id": "wt-7", "tasks": {"DV0": {"status": "completed", "metadata": {"agent": "alpha"}}}}
    write(repo / ".context/state.json", json.dumps(ledger))
    for name in ("alpha", "beta"):
        Session(repo).prompt().load(name).write(f"src/{name}.py", "fill()\n").stop()
        user_edits(repo / f"src/{name}.py", "fill", "seal")
    assert owners("--worktask-id", "wt-7") == [("src/alpha.py", "alpha", "", "")]


@pytest.mark.parametrize("reviewer", [True, False])
def test_an_edit_whose_owner_has_no_file_goes_to_a_stand_in(repo, retrospect, reviewer):
    if reviewer:
        skill(repo, "code-reviewer")
    write(repo / "src/jar.py", "fill()\n")
    commit_all(repo, "Jars\n\nAgent: developer")
    user_edits(repo / "src/jar.py", "fill", "seal")
    target = ".claude/skills/code-reviewer/SKILL.md" if reviewer else STANDARDS
    assert [(each["target"], each["stands_in_for"]) for each in retrospect()["hunks"]] == [
        (target, "agents/developer.md")
    ]


def test_an_edit_to_the_users_own_code_is_left_out_with_its_cause(repo, retrospect):
    write(repo / "src/jar.py", "fill()\n")
    commit_all(repo)
    user_edits(repo / "src/jar.py", "fill", "seal")
    assert "No delivery of the lines in src/jar.py is on record" in retrospect()["message"]


def test_an_active_plan_is_named_and_one_left_alone_holds_nothing_up(repo, job):
    plan = place(PLAN)
    refused = job("retrospect", "--unless-active")
    assert (refused.code, "42/specs/plan.md" in refused.err, "--abandon" in refused.err) == (1, True, True)
    os.utime(plan, (0, plan.stat().st_mtime - 90 * 86400))
    assert job("retrospect", "--unless-active").code == 0


def test_the_command_that_abandons_a_plan_works_from_a_subfolder(repo, job, monkeypatch):
    plan = place(PLAN)
    monkeypatch.chdir(repo / ".claude/skills")
    words = shlex.split(job("retrospect", "--unless-active").err.split("`")[1])
    assert words[words.index("--plan") + 1] == str(plan)

"""Edits survive work trees, merges, a stash and a new name for the project."""

import shutil

import pytest

from support.repos import commit_all, git
from support.sessions_at_work import Session, deliver, skill, user_edits

EDIT = [("app.py", 5, 5, 1, 1, "beta")]


@pytest.fixture(params=[".claude/worktrees/x", "../beside"])
def linked(request, repo):
    def add():
        git(repo, "worktree", "add", "-q", "-b", "topic", request.param)
        return (repo / request.param).resolve()

    return add


def merge_and_remove(repo, tree, *how):
    commit_all(tree, "Work")
    git(repo, *(how or ("merge", "-q", "topic")))
    git(repo, "worktree", "remove", str(tree))


def test_an_edit_in_a_work_tree_is_found_from_either_side_and_after_the_merge(
    session, repo, linked, hunks, monkeypatch
):
    deliver(session).stop()
    commit_all(repo, "Delivered")
    tree = linked()
    user_edits(tree / "app.py", "hello", "welcome")
    assert hunks() == EDIT
    with monkeypatch.context() as inside:
        inside.chdir(tree)
        assert hunks() == EDIT
    merge_and_remove(repo, tree)
    assert hunks() == EDIT


@pytest.mark.parametrize("how", [("merge", "--no-ff", "--no-edit"), ("merge", "--squash"), ("pull", "-q", ".")])
@pytest.mark.parametrize("edited", ["there", "here"])
def test_a_delivery_in_a_work_tree_since_merged_and_removed(repo, linked, retrospect, how, edited):
    tree = linked()
    deliver(Session(tree)).stop()
    assert retrospect()["hunks"] == []
    if edited == "there":
        user_edits(tree / "app.py", "hello", "welcome")
    merge_and_remove(repo, tree, *how, "topic")
    if edited == "here":
        user_edits(repo / "app.py", "hello", "welcome")
    assert [(each["start"], each["file"]) for each in retrospect()["hunks"]] == [
        (5, str(repo / ".claude/skills/beta/SKILL.md"))
    ]


def test_a_work_tree_that_was_thrown_away_is_no_edit(repo, linked, hunks):
    tree = linked()
    deliver(Session(tree)).edit("notes.txt", "note 2\n", "from beta\n").stop()
    git(repo, "worktree", "remove", "--force", str(tree))
    assert hunks() == []


def test_a_renamed_project(session, repo, hunks, job, monkeypatch):
    deliver(session).stop()
    renamed = repo.rename(repo.with_name("shop"))
    monkeypatch.chdir(renamed)
    user_edits(renamed / "app.py", "hello", "welcome")
    assert "user_edit" in job("improve_skills", "--json", "--dry-run").out
    assert hunks() == EDIT


def test_another_project_that_is_gone_is_not_this_one(repo, home, hunks):
    skill(home / "other", "alpha")
    Session(home / "other").prompt().load("alpha").write("notes.txt", "Nothing like ours\n").stop()
    shutil.rmtree(home / "other")
    assert hunks() == []


@pytest.mark.parametrize("committed", [True, False])
def test_the_agent_pops_the_users_stash(session, repo, hunks, committed):
    deliver(session).stop()
    if committed:
        commit_all(repo, "Delivered")
    user_edits(repo / "app.py", "hello", "welcome")
    git(repo, "stash", "-qu")
    session.prompt().bash("git stash pop").stop()
    assert hunks() == EDIT

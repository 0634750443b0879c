"""What git does to a delivery is not the user's edit, and does not hide one."""

import os
import time

import pytest

from abstract.changes import undo
from abstract.hooks import deliveries
from support.plans import apply, item
from support.repos import commit_all, git
from support.sessions_at_work import Session, deliver, user_edits


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_a_pull_is_not_the_user(session, repo, home, hunks, how):
    deliver(session).stop()
    commit_all(repo, "Delivered")
    git(home, "clone", "-q", str(repo), "other")
    user_edits(home / "other/app.py", "def add", "def total")
    user_edits(home / "other/notes.txt", "note 1\n", "first\n")
    commit_all(home / "other", "Theirs")
    user_edits(repo / "app.py", "hello", "welcome")
    commit_all(repo, "Mine")
    git(repo, "pull", "-q", how, "--no-edit", str(home / "other"), "main")
    session.prompt().stop()
    assert hunks() == [("app.py", 5, 5, 1, 1, "beta")]


def test_a_checkout_is_not_the_user_and_the_edit_comes_back_with_the_branch(session, repo, hunks):
    git(repo, "branch", "old")
    deliver(session).stop()
    user_edits(repo / "app.py", "hello", "welcome")
    commit_all(repo, "Mine")
    git(repo, "checkout", "-q", "old")
    session.prompt().stop()
    assert hunks() == []

    git(repo, "checkout", "-q", "main")
    assert hunks() == [("app.py", 5, 5, 1, 1, "beta")]


@pytest.mark.parametrize("command", ["stash -q -u", "restore notes.txt", "reset -q --hard"])
def test_work_put_away_by_git_is_not_an_edit(session, repo, hunks, command):
    deliver(session).edit("notes.txt", "note 2\n", "note 2\nfrom beta\n").stop()
    git(repo, *command.split())
    assert hunks() == []


@pytest.mark.parametrize("commit", [True, False])
@pytest.mark.parametrize("undone", [True, False])
def test_an_applied_plan_and_its_undo_are_not_the_user(session, repo, hunks, commit, undone, monkeypatch):
    path = repo / ".claude/skills/alpha/SKILL.md"
    change = apply(path, item("Write it.", "Write it well."), commit=commit, bump="patch")
    deliver(session).stop()
    if undone:
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 1} +0000")  # or it would be the baseline
        undo.revert(change.id, commit=commit)
    assert hunks() == []

    user_edits(path, "# alpha", "# Alpha")
    assert hunks() == [(".claude/skills/alpha/SKILL.md", 7, 7, 1, 1, "alpha")]


def teammate_edits(repo, old, new):
    """On top of HEAD, and fetched but not merged."""
    other = repo.parent / "other"
    git(repo, "clone", "-q", ".", str(other))
    user_edits(other / "app.py", old, new)
    git(other, "commit", "-qam", "Theirs", "--author", "Other <other@example.org>")
    git(repo, "fetch", "-q", str(other), "main")


@pytest.mark.parametrize(
    "command", ["merge -q --squash FETCH_HEAD", "cherry-pick -n FETCH_HEAD", "checkout FETCH_HEAD -- app.py"]
)
def test_what_git_brings_in_without_moving_head_is_not_the_user(session, repo, hunks, command):
    deliver(session).stop()
    commit_all(repo, "Delivered")
    teammate_edits(repo, "def add", "def total")
    git(repo, *command.split())
    user_edits(repo / "app.py", "hello", "welcome")
    assert hunks() == [("app.py", 5, 5, 1, 1, "beta")]


@pytest.mark.parametrize(("instead", "added"), [("def plus(a,b):\n", 1), ("", 0)])
def test_a_line_that_a_teammate_changed_too_is_still_the_users_to_edit(session, repo, hunks, instead, added):
    deliver(session).stop()
    commit_all(repo, "Delivered")
    teammate_edits(repo, "def add", "def total")
    user_edits(repo / "app.py", "def add(a,b):\n", instead)
    assert hunks() == [("app.py", 1, 1, added, 1, "alpha")]


def test_a_conflict_is_not_the_user(session, repo, hunks, retrospect):
    deliver(session).stop()
    commit_all(repo, "Delivered")
    teammate_edits(repo, "def add", "def total")
    session.prompt().load("alpha").edit("app.py", "def add", "def plus").stop()
    commit_all(repo, "Delivered again")
    with pytest.raises(AssertionError):
        git(repo, "merge", "FETCH_HEAD")
    assert session.hook("SessionStart") is None
    assert retrospect()["discards"] == [{"path": "app.py", "reason": "unresolved-conflict"}]

    git(repo, "checkout", "--theirs", "app.py")
    commit_all(repo, "Merged")
    assert hunks() == []


def a_second_passes(monkeypatch):
    """Git dates a stash to the second, so what follows it must be seen by a later clock."""
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 1)


@pytest.mark.parametrize("way", ["checkout", "stash", "stash unseen"])
def test_an_edit_to_work_that_git_has_brought_back(session, repo, hunks, way, monkeypatch):
    git(repo, "branch", "old")
    deliver(session).stop()
    if way == "checkout":
        commit_all(repo, "Delivered")
    git(repo, *(("checkout", "-q", "old") if way == "checkout" else ("stash", "-qu")))
    if way != "stash unseen":
        a_second_passes(monkeypatch)
        session.prompt().stop()
    git(repo, *(("checkout", "-q", "main") if way == "checkout" else ("stash", "apply")))
    user_edits(repo / "app.py", "hello", "welcome")
    assert hunks() == [("app.py", 5, 5, 1, 1, "beta")]


def test_a_checkout_just_after_the_hook_has_looked_comes_after_that_snapshot(repo, hunks, monkeypatch):
    git(repo, "branch", "old")
    session, snapshot = Session(repo), deliveries.snapshot

    def late(event):
        commit_all(repo, "Delivered")
        git(repo, "checkout", "-q", "old")
        snapshot(event)

    deliver(session)
    monkeypatch.setattr(deliveries, "snapshot", late)
    session.stop()
    assert hunks() == []


@pytest.mark.parametrize("committed", [True, False])
def test_an_edit_goes_with_the_stash_and_comes_back_with_it(session, repo, hunks, committed, monkeypatch):
    deliver(session).stop()
    if committed:
        commit_all(repo, "Delivered")
    user_edits(repo / "app.py", "hello", "welcome")
    git(repo, "stash", "-qu")
    a_second_passes(monkeypatch)
    session.prompt().stop()
    assert hunks() == []

    git(repo, "stash", "apply")
    assert hunks() == [("app.py", 5, 5, 1, 1, "beta")]


def test_a_reset_that_leaves_the_files_changes_nothing(session, repo, hunks):
    deliver(session).stop()
    commit_all(repo, "Delivered")
    git(repo, "reset", "-q", "HEAD~")
    assert hunks() == []
    user_edits(repo / "app.py", "hello", "welcome")
    assert hunks() == [("app.py", 5, 5, 1, 1, "beta")]


def test_taking_a_delivery_out_by_hand_is_an_edit(session, repo, hunks):
    session.prompt().load("beta").edit("notes.txt", "note 2\n", "note 2\nfrom beta\n").stop()
    user_edits(repo / "notes.txt", "from beta\n", "")
    os.utime(repo / "notes.txt", (2**31, 2**31))  # git may compare whole seconds only
    assert hunks() == [("notes.txt", 3, 3, 0, 1, "beta")]


def test_without_git_the_cure_is_named(repo, job, home, monkeypatch):
    monkeypatch.setenv("PATH", str(home / "bin"))
    result = job("retrospect")
    assert (result.code, "Install git" in result.err) == (2, True)

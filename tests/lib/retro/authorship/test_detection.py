"""Whose edit is it, and whose lines were they? Most cases run both with snapshots and from transcripts alone."""

import json
import shutil
import subprocess

import pytest

from abstract.retro.authorship import file_search, gaps
from support.repos import commit_all, git, write
from support.sessions_at_work import Session, deliver, tick, user_edits

FORMAT = r"""sed -i -e 's/,/, /; s/+/ + /' -e "s/'/\"/g" -e 's/^def greet/\n&/' app.py"""


def test_each_part_goes_to_the_skill_that_wrote_it_through_a_formatter(session, repo, hunks):
    deliver(session).bash("make format", FORMAT).stop()
    assert hunks() == []

    user_edits(repo / "app.py", "hello", "welcome")
    assert hunks() == [("app.py", 6, 6, 1, 1, "beta")]

    user_edits(repo / "app.py", "a + b", "b + a")
    assert hunks() == [("app.py", 2, 2, 1, 1, "alpha"), ("app.py", 6, 6, 1, 1, "beta")]


def test_neighbouring_lines_of_two_skills_are_two_hunks(session, repo, hunks):
    session.prompt().load("alpha").write("a.md", "one cat\n").load("beta").edit(
        "a.md", "cat\n", "cat\ntwo dogs\n"
    ).stop()
    user_edits(repo / "a.md", "cat\ntwo dogs", "mouse\ntwo birds")
    assert hunks() == [("a.md", 1, 1, 1, 1, "alpha"), ("a.md", 2, 2, 1, 1, "beta")]


def test_an_interrupted_turn_is_read_from_the_transcript(session, repo, hunks):
    deliver(session).bash("make format", FORMAT).interrupt()
    user_edits(repo / "app.py", "hello", "welcome")
    session.prompt().stop()
    assert hunks() == [("app.py", 6, 6, 1, 1, "beta")]


def test_the_agents_shell_is_not_the_user(session, repo, hunks):
    deliver(session).bash("sed -i s/add/plus/ app.py").stop()
    session.prompt().bash("./rewrite", "sed -i s/name/who/g app.py").stop()
    assert hunks() == []


def test_a_shell_edit_and_then_the_users_are_told_apart(session, repo, hunks):
    deliver(session).bash("sed -i s/add/plus/ app.py").stop()
    user_edits(repo / "app.py", "hello", "welcome")
    assert hunks() == [("app.py", 5, 5, 1, 1, "beta")]


def test_a_file_that_the_agent_has_git_put_back(session, repo, hunks):
    session.prompt().load("alpha").edit("notes.txt", "note 2\n", "from alpha\n").bash(
        "git checkout -- notes.txt"
    ).stop()
    session.prompt().edit("notes.txt", "note 9", "nine").stop()
    assert hunks() == []


def test_a_commit_message_that_describes_the_edit_did_not_make_it(session, repo, hunks):
    deliver(session).stop()
    user_edits(repo / "app.py", "hello", "welcome")
    session.prompt().bash("git add app.py && git commit -m 'Say welcome'").edit("app.py", "add", "plus").stop()
    assert hunks() == [("app.py", 5, 5, 1, 1, "beta")]


def test_a_later_turn_is_not_the_user_and_does_not_hide_their_edit(session, repo, hunks):
    deliver(session).stop()
    user_edits(repo / "app.py", "hello", "welcome")
    session.prompt().edit("app.py", "def add", "import os\n\ndef plus").stop()
    assert hunks() == [("app.py", 7, 7, 1, 1, "beta")]


def test_an_edit_that_a_later_turn_overwrites_is_gone(session, repo, hunks):
    deliver(session).stop()
    user_edits(repo / "app.py", "hello", "welcome")
    session.prompt().edit("app.py", "welcome", "hi").stop()
    assert hunks() == []


def test_an_edit_while_the_model_only_talks_is_the_users(session, repo, hunks):
    deliver(session).stop().prompt().bash("ls")
    user_edits(repo / "app.py", "hello", "welcome")
    session.stop()
    assert hunks() == [("app.py", 5, 5, 1, 1, "beta")]


def test_the_users_formatter_is_no_edit_and_hides_none(session, repo, hunks):
    deliver(session).stop()
    tick()
    subprocess.run(FORMAT, shell=True, check=True)
    assert (hunks("--dry-run"), session.hook("SessionStart")) == ([], None)

    user_edits(repo / "app.py", "hello", "welcome")
    assert hunks() == [("app.py", 6, 6, 1, 1, "beta")]


@pytest.mark.parametrize(
    ("name", "old", "new", "counts"),
    [
        ("a.py", "x = f(a, b)\n", "x = f(\n    a,\n    b,\n)\n", False),
        ("a.py", "import sys\nimport os\n", "import os\nimport sys\n", False),
        ("a.js", "say('hi')\n", 'say("hi");\n', False),
        ("a.md", "* one *two*\n\n|a|b|\n|---|---|\n", "- one _two_\n\n| a | b |\n| ----- | --- |\n", False),
        ("a.py", "x = a + b * c\n", "x = (a + b) * c\n", True),
        ("a.py", "first()\nsecond()\n", "second()\nfirst()\n", True),
        ("a.md", "Its here\n", "It's here\n", True),
        ("a.md", "Let us eat grandma\n", "Let us eat, grandma\n", True),
    ],
)
def test_which_changes_are_of_layout_alone(repo, hunks, name, old, new, counts):
    Session(repo).prompt().load("alpha").write(name, old).stop()
    user_edits(repo / name, old, new)
    assert bool(hunks()) == counts


def test_a_formatter_in_a_later_turn_does_not_hide_an_edit(session, repo, hunks):
    deliver(session).stop()
    user_edits(repo / "app.py", "hello", "welcome")
    session.prompt().bash("make format", FORMAT).stop()
    assert hunks() == [("app.py", 6, 6, 1, 1, "beta")]


@pytest.mark.parametrize("has_hook", [True, False])
def test_a_formatter_hook_is_allowed_for_without_a_snapshot(repo, hunks, has_hook):
    write(repo / ".claude/settings.json", json.dumps({"hooks": {"PostToolUse" if has_hook else "Stop": []}}))
    Session(repo, hooks=False).prompt().load("alpha").write("a.py", "x = a + b * c\n").stop()
    user_edits(repo / "a.py", "b * c", "(b * c)")
    assert bool(hunks()) != has_hook


@pytest.mark.parametrize("hook_ran", [True, False])
def test_another_stop_hook_that_formats_after_our_snapshot(repo, hunks, hook_ran):
    session = deliver(Session(repo)).stop()
    user_edits(repo / "app.py", "a+b", "(a+b)")
    if hook_ran:
        session.record("system", "", subtype="stop_hook_summary", hookInfos=[{"command": "make format"}])
    user_edits(repo / "app.py", "hello", "welcome")
    assert [hunk[-1] for hunk in hunks()] == (["beta"] if hook_ran else ["alpha", "beta"])


def test_an_opaque_command_on_the_file_leaves_doubt_unless_there_is_a_snapshot(session, repo, retrospect):
    deliver(session).bash("./fix app.py", "true").stop()
    user_edits(repo / "app.py", "hello", "welcome")
    assert [hunk["certain"] for hunk in retrospect()["hunks"]] == [session.hooks]


@pytest.mark.parametrize("later_turn", [False, True])
def test_a_large_file_whose_earlier_text_the_host_leaves_out(session, repo, hunks, later_turn, monkeypatch):
    monkeypatch.setattr(gaps, "_PROMPT_LAG", 0)
    big = write(repo / "big.txt", "".join(f"\tentry number {number}\n" for number in range(900)))
    session.prompt().load("alpha").edit("big.txt", "number 500\n", "number 500\n\tred apples\n\tgreen pears\n").stop()
    user_edits(big, "green pears", "yellow quinces")
    if later_turn:
        session.prompt().load("beta").edit("big.txt", "number 100\n", "one hundred\n").stop()
    assert hunks() == [("big.txt", 503, 503, 1, 1, "alpha")]


def test_lines_that_no_skill_wrote_are_not_held_against_one(session, repo, retrospect):
    session.prompt().load("alpha").edit("notes.txt", "note 2\n", "note 2\nfrom alpha\n").stop()
    user_edits(repo / "notes.txt", "note 9", "note nine")
    found = retrospect()
    assert (found["hunks"], found["emptied_by"]) == ([], "mapped_rows")
    assert found["discards"] == [{"path": "notes.txt", "reason": "rule-17-no-match"}]


def test_added_lines_go_to_the_author_of_the_text_that_they_join(session, repo, hunks):
    deliver(session).stop()
    user_edits(repo / "app.py", "def greet", "@cache\ndef greet")
    user_edits(repo / "app.py", "a+b\n", "a+b\n    # exact\n")
    assert hunks() == [("app.py", 3, 3, 1, 0, "alpha"), ("app.py", 5, 5, 1, 0, "beta")]


def test_committing_changes_nothing(session, repo, hunks):
    deliver(session).stop()
    commit_all(repo, "Delivered")
    user_edits(repo / "app.py", "hello", "welcome")
    commit_all(repo, "Mine")
    assert hunks() == [("app.py", 5, 5, 1, 1, "beta")]
    assert hunks("--since", "HEAD~1") == [("app.py", 5, 5, 1, 1, "beta")]
    assert hunks("--since", "HEAD") == []


@pytest.mark.parametrize("name", ["ignored/out.txt", "a b\tc\n.txt", "-é [x]*.txt", 'q"\\.txt'])
def test_ignored_files_and_odd_names(session, repo, hunks, name):
    write(repo / ".gitignore", "ignored/\n")
    session.prompt().load("alpha").write(name, "one\ntwo\n").stop()
    user_edits(repo / name, "two", "three")
    assert hunks() == [(name, 2, 2, 1, 1, "alpha")]


def test_renames_and_deletions(session, repo, retrospect):
    lines = "".join(f"line {number}\n" for number in range(8))
    session.prompt().load("alpha").write("a.txt", lines).write("b.txt", "bee\n").write("c.txt", "sea\n").stop()
    write(repo / "docs/moved.txt", lines.replace("line 3", "three"))
    for name in ("a.txt", "b.txt"):
        (repo / name).unlink()
    (repo / "c.txt").rename(repo / "see.txt")
    session.prompt().stop()
    found = [(h["path"], h["change"], h["added"], h["removed"], h["skill"]) for h in retrospect()["hunks"]]
    assert found == [
        ("b.txt", "deleted", 0, 1, "alpha"),
        ("docs/moved.txt", "edited", 1, 1, "alpha"),
        ("see.txt", "renamed", 0, 0, "alpha"),
    ]


def test_the_agents_own_removal_and_move(session, repo, hunks):
    session.prompt().load("alpha").write("tmp/a.txt", "ant\n").write("b.txt", "bee\nwasp\nmoth\n").stop()
    session.prompt().bash("rm -r tmp && mv b.txt c.txt").stop()
    assert hunks() == []

    user_edits(repo / "c.txt", "moth", "fly")
    assert hunks() == [("c.txt", 3, 3, 1, 1, "alpha")]


def test_a_file_that_a_skills_command_makes_is_its_delivery(repo, hunks):
    Session(repo).prompt().load("alpha").bash("seq 3 > out.txt").stop()
    user_edits(repo / "out.txt", "2", "two")
    assert hunks() == [("out.txt", 2, 2, 1, 1, "alpha")]


def test_an_edit_to_the_skill_itself_goes_to_it_if_it_took_part(session, repo, retrospect):
    session.prompt().load("alpha").stop()
    for name in ("alpha", "beta"):
        user_edits(repo / f".claude/skills/{name}/SKILL.md", "Write it.", "Write it well.")
    found = retrospect()
    assert [(hunk["skill"], hunk["rule"]) for hunk in found["hunks"]] == [("alpha", 1)]
    assert [hunk["skill"] for hunk in retrospect("--no-scope-filter")["hunks"]] == ["alpha", "beta"]
    assert retrospect("--target", "agents,commands")["hunks"] == []


def test_saving_with_other_line_endings_is_no_edit(session, repo, hunks):
    deliver(session).stop()
    text = (repo / "app.py").read_text().replace("hello", "welcome").replace("\n", "\r\n")
    write(repo / "app.py", text.encode("utf-16"))
    assert hunks() == [("app.py", 5, 5, 1, 1, "beta")]


@pytest.mark.parametrize("state", ["no repository", "no commits", "shallow", "worktree"])
def test_any_kind_of_project(repo, home, hunks, job, monkeypatch, state):
    commit_all(repo, "Second")
    folder = repo if state.startswith("no") else home / "elsewhere"
    if state.startswith("no"):
        shutil.rmtree(repo / ".git")
    if state == "no commits":
        git(repo, "init", "-q")
    elif state == "shallow":
        git(home, "clone", "-q", "--depth=1", f"file://{repo}", str(folder))
    elif state == "worktree":
        git(repo, "worktree", "add", "-q", str(folder))
    monkeypatch.chdir(folder / ".claude")
    deliver(Session(folder)).stop()
    user_edits(folder / "app.py", "hello", "welcome")

    assert hunks() == [("app.py", 5, 5, 1, 1, "beta")]
    bad = job("retrospect", "--since", "HEAD~5")
    assert (bad.code, bad.err.count("\n")) == (2, 1)
    assert {"no repository": "not in a git repository", "shallow": "--unshallow"}.get(state, "not a commit") in bad.err
    assert "Result: failed" in max((folder / ".context/logs").glob("*.log")).read_text()


def test_a_flood_of_untracked_files_is_one_line(repo, retrospect, monkeypatch):
    monkeypatch.setattr(file_search, "_MOST_NEW_FILES", 2)
    for name in "abc":
        write(repo / "build" / name, "x")
    assert retrospect()["discards"] == [{"path": "(3 untracked files)", "reason": "too-many-new-files"}]


def test_huge_binary_and_secret_files_are_named_and_left_out(session, repo, retrospect):
    session.prompt().load("alpha").write("gen.txt", "small\n").write(".env", "A=1\n").stop()
    write(repo / "gen.txt", "x\n" * 2_000_000)
    write(repo / "logo.png", b"\x89PNG\0")
    user_edits(repo / ".env", "1", "2")
    tick()
    reasons = {each["path"]: each["reason"] for each in retrospect()["discards"]}
    assert reasons == {"gen.txt": "too-large", "logo.png": "binary", ".env": "holds-secrets"}

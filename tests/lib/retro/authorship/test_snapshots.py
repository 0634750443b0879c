"""The hook, what it keeps, and the line at the start of a session."""

import json
import os
import subprocess
import time

import pytest

from abstract.hooks import deliveries, runtime
from abstract.retro.authorship import snapshots, watch
from support import ROOT
from support.repos import commit_all, git, write
from support.sessions_at_work import Session, user_edits

NOTICE = {"systemMessage": "abstract: you edited 1 file that a skill delivered. /improve-yourself learns from that."}


@pytest.fixture
def delivered(repo):
    return Session(repo).prompt().load("alpha").edit("notes.txt", "note 2\n", "note 2\nfrom alpha\n").stop()


def start(project):
    return Session(project).hook("SessionStart", source="startup")


def copies(project):
    return sorted(path.read_text() for path in snapshots.folder(project).glob("blobs/*"))


def configure(config, **settings):
    write(config / "abstract/settings.json", json.dumps(settings))


@pytest.mark.parametrize("seen_in_session", [False, True])
def test_a_new_edit_is_announced_once(delivered, repo, seen_in_session):
    assert start(repo) is None
    user_edits(repo / "notes.txt", "from alpha", "from me")
    if seen_in_session:
        delivered.hook("SessionEnd")
    assert [start(repo), start(repo)] == [NOTICE, None]


def test_nothing_is_said_of_other_lines_of_git_or_of_what_was_shown(delivered, repo, retrospect):
    user_edits(repo / "notes.txt", "note 9", "note nine")
    assert start(repo) is None
    user_edits(repo / "notes.txt", "from alpha", "from me")
    retrospect()
    assert start(repo) is None
    delivered.prompt().load("alpha").write("new.txt", "new\n").stop()
    commit_all(repo)
    git(repo, "checkout", "-q", "HEAD~1")
    assert [start(repo), start(repo)] == [None, None]


PAGE = "# Jars\n\nFill.\n\nSeal.\n\nStore.\n"
CASES = "@test\none {\n}\n@test\ntwo {\n}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (PAGE, PAGE + "\nLabel.\n"),
        (PAGE, "Draft\n\n" + PAGE),
        (PAGE, PAGE.replace("Seal.", "Wipe.\n\nSeal.")),
        (PAGE, "# Jars\n\nSeal.\n\nFill.\n\nStore.\n"),
        (PAGE + "\nFill.\n", PAGE),
        (CASES, CASES.replace("two", "more {\n}\n@test\ntwo")),
    ],
)
def test_an_edit_beside_a_blank_or_repeated_line_is_announced_once(repo, before, after):
    Session(repo).prompt().load("alpha").write("page.md", before).stop()
    user_edits(repo / "page.md", before, after)
    assert [start(repo), start(repo)] == [NOTICE, None]


def test_nothing_is_said_of_spacing_or_of_other_lines_that_are_like_the_skills(repo):
    mine = "head\n\nmine {\n  }\n}\n"
    write(repo / "a.js", mine)
    commit_all(repo)
    Session(repo).prompt().load("alpha").edit("a.js", "head\n", "head\nalpha {\n  }\n}\n\nend\n").stop()
    user_edits(repo / "a.js", "mine {\n  }\n}\n", "mine {\n  }\n}\n\nmore {\n  }\n}\n")
    assert start(repo) is None
    user_edits(repo / "a.js", "\n\nend", "\n\n\nend")
    assert start(repo) is None


def test_seams_that_were_stored_without_stretches_raise_no_notice_and_gain_them(repo):
    Session(repo).prompt().load("alpha").write("page.md", PAGE).stop()
    (record,) = snapshots.folder(repo).glob("seams/*")
    record.write_bytes(b" ".join(watch.seams(PAGE.encode())))
    user_edits(repo / "page.md", PAGE, PAGE)
    assert start(repo) is None
    user_edits(repo / "page.md", PAGE, PAGE + "\nLabel.\n")
    assert start(repo) == NOTICE


def test_the_settings_turn_it_off(delivered, repo, config, retrospect):
    user_edits(repo / "notes.txt", "from alpha", "from me")
    configure(config, notices=False)
    assert start(repo) is None
    configure(config, collect=False)
    kept = copies(repo)
    delivered.prompt().load("alpha").write("more.txt", "more\n").stop()
    assert (copies(repo), retrospect()["hunks"]) == (kept, [])


def test_an_idle_hook_starts_nothing_and_writes_nothing(repo, config, monkeypatch):
    session = Session(repo, hooks=False).prompt().bash("ls").stop()
    monkeypatch.setattr(runtime, "detach", pytest.fail)
    assert (
        deliveries.handle({"hook_event_name": "Stop", "cwd": str(repo), "transcript_path": str(session.transcript)})
        is None
    )
    assert not (config / "abstract").exists()


def test_an_edit_made_before_the_detached_work_starts_is_still_the_users(repo, hunks, monkeypatch):
    session = (
        Session(repo, hooks=False).prompt().load("alpha").write("a.txt", "one\n").bash("./gen", "echo two >>a.txt")
    )
    waiting = []
    monkeypatch.setattr(runtime, "detach", lambda work, event: waiting.append(event))
    deliveries.handle({"hook_event_name": "Stop", "cwd": str(repo), "transcript_path": str(session.transcript)})
    user_edits(repo / "a.txt", "one", "uno")
    deliveries.snapshot(*waiting)
    assert hunks() == [("a.txt", 1, 1, 1, 1, "alpha")]


def test_the_real_hook_on_bare_python_is_waited_for(repo, hunks):
    session = (
        Session(repo, hooks=False).prompt().load("alpha").write("a.txt", "one\n").bash("./gen", "echo two >>a.txt")
    )
    event = {"hook_event_name": "Stop", "cwd": str(repo), "transcript_path": str(session.transcript)}
    subprocess.run(["sh", ROOT / "hooks/launch.sh"], input=json.dumps(event), text=True, check=True)
    user_edits(repo / "a.txt", "one", "uno")
    assert (hunks(), "one\ntwo\n" in copies(repo)) == ([("a.txt", 1, 1, 1, 1, "alpha")], True)


def test_secrets_and_large_files_are_not_copied(repo, config, retrospect):
    configure(config, retro={"snapshot_file_kb": 1})
    token = "ghp_" + "a1" * 15
    session = Session(repo).prompt().load("alpha").write(".env", "A=1\n").write("big.txt", "x" * 2000)
    session.write("client.py", f"connect('{token}', 1)\n").write("plain.txt", "plain\n").stop()
    user_edits(repo / "client.py", ", 1)", ", 2)")

    assert [hunk["diff"] for hunk in retrospect()["hunks"]] == ["-connect('[redacted]', 1)\n+connect('[redacted]', 2)"]
    assert copies(repo) == ["plain\n"]
    stored = [
        path for folder in (config / "abstract", repo / ".context") for path in folder.rglob("*") if path.is_file()
    ]
    assert [path for path in stored if token.encode() in path.read_bytes()] == []


def test_snapshots_are_bounded_in_age_and_in_total(delivered, repo, config):
    abandoned = write(config / "abstract/snapshots/other/blobs/a", "old")
    for path in (abandoned, abandoned.parent, abandoned.parent.parent, *snapshots.folder(repo).glob("blobs/*")):
        os.utime(path, (time.time() - 31 * 86400,) * 2)
    configure(config, retro={"snapshot_total_mb": 0.001})
    for letter in "abc":
        delivered.prompt().write("f.txt", letter * 400).stop()
    assert (copies(repo), abandoned.parent.parent.exists()) == (["b" * 400, "c" * 400], False)


@pytest.mark.parametrize("name", ["log.json", "watched.json", "checked"])
def test_damage_costs_only_the_snapshots(delivered, repo, hunks, name):
    write(snapshots.folder(repo) / name, b'[{"\xff')
    user_edits(repo / "notes.txt", "from alpha", "from me")
    delivered.prompt().stop()
    assert hunks() == [("notes.txt", 3, 3, 1, 1, "alpha")]


def test_a_file_that_is_saved_during_a_look_is_not_given_its_old_date(project, monkeypatch):
    file, read = write(project / "a.txt", "from alpha\n"), watch.read
    os.utime(file, (1, 1))

    def saved_first(*arguments, **options):
        monkeypatch.setattr(watch, "read", read)
        write(file, "mine\n")
        return read(*arguments, **options)

    monkeypatch.setattr(watch, "read", saved_first)
    seen = snapshots.glance(project, "a.txt", 100)

    assert (seen.data, seen.state) == (b"mine\n", watch.state(str(file)))

"""A value that only the delivering session names as a secret is in nothing that the retrospective writes."""

import pytest

from support.sessions import stored_bytes
from support.sessions_at_work import Session, user_edits

VALUE = "plum" + "tree9x"
TEXT = f"Connect first\nuse {VALUE} here\nThen sync\nThen leave\n"


@pytest.fixture
def logged_in(session):
    return session.prompt().load("alpha").bash(f"login --token {VALUE}", "true")


@pytest.fixture
def written(job, repo, config, home, monkeypatch):
    def run():
        monkeypatch.setenv("DIFF_OUT", str(repo / ".context/out.diff"))
        monkeypatch.setenv("LOG_OUT", str(home / "out.log"))
        kept = b""
        for arguments in (["improve_skills", "--dry-run"], ["retrospect", "--json"], ["detect_user_changes"]):
            kept += job(*arguments).out.encode() + stored_bytes(config) + stored_bytes(repo / ".context")
        return kept.decode(errors="replace")

    return run


def test_an_edit_on_the_secrets_own_line(logged_in, repo, written):
    logged_in.write("a.txt", TEXT).stop()
    user_edits(repo / "a.txt", "here", "there")
    kept = written()
    assert (VALUE in kept, "+use [redacted] there" in kept) == (False, True)


def test_an_edit_to_a_renamed_file(logged_in, repo, written):
    logged_in.write("a.txt", TEXT).stop()
    user_edits((repo / "a.txt").rename(repo / "b.txt"), "here", "there")
    kept = written()
    assert (VALUE in kept, "+use [redacted] there" in kept) == (False, True)


def test_an_edit_that_a_later_run_wrote_over(logged_in, repo, written):
    logged_in.write("a.txt", TEXT).stop()
    user_edits(repo / "a.txt", f"use {VALUE} here\n", "")
    Session(repo, hooks=False).prompt().load("alpha").write("a.txt", "Start again\nuse nothing\n").stop()
    kept = written()
    assert (VALUE in kept, "use [redacted] here" in kept) == (False, True)


def test_a_file_that_a_command_made(logged_in, repo, written):
    logged_in.bash("./settings > a.txt", f"printf '{TEXT}' > a.txt").stop()
    user_edits(repo / "a.txt", "here", "there")
    assert VALUE not in written()

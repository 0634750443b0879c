import os
import shutil
import signal
import subprocess
import sys

import pytest

from abstract import store, workers
from abstract.runs import catch_up, intake
from abstract.runs.stored import files_read, history
from support import ROOT
from support.repos import write
from support.sessions import Session, caught_up, install_recorded, stored_bytes, stored_runs

KILLED_MID_WRITE = """
import os, signal, sys
sys.path.insert(0, sys.argv[1])
from abstract import cli
from abstract.runs import intake
from abstract.runs.stored import files_read
intake._WORTH_A_PROCESS = 1
save, saved = files_read.save, []
def die(db, *arguments):
    saved.append(save(db, *arguments))
    if len(saved) == intake._BATCH + 2:
        assert db.in_transaction
        print("writing", flush=True)
        sys.stdin.read()
        os.kill(os.getpid(), signal.SIGKILL)
files_read.save = die
cli.run_job("runs", [])
"""


@pytest.fixture
def recorded(config):
    for scenario in (ROOT / "tests/fixtures/transcripts").iterdir():
        install_recorded(config, scenario.name)


def test_only_what_has_changed_is_read_again(config):
    first, _ = Session(config).typed().say(), Session(config).typed().say()
    assert [caught_up()[:2], caught_up()[:2]] == [(2, 2), (0, 0)]

    first.typed().say()
    assert caught_up()[:2] == (1, 1)

    first.agent("a1", "helper").user("help").say()
    assert caught_up()[:2] == (1, 1)


def test_a_run_is_judged_again_as_its_transcript_grows_and_keeps_its_rating(config, job):
    session = Session(config).typed().bash()
    job("evaluate_skill", "deploy", "--rating", 4)
    (before,) = stored_runs()

    session.say().user("no, that is wrong")
    (after,) = stored_runs()

    assert (before.outcome, after.outcome, after.id) == ("unknown", "failure", before.id)
    assert job("evaluate_skill", "deploy", "--json").json["runs"][0]["rating"] == 4


def test_a_session_read_line_by_line_ends_as_if_read_at_once(config):
    install_recorded(config, "inline-shell-and-reinvocation")
    expected = stored_runs()
    shutil.rmtree(config / "abstract")
    (path,) = config.glob("projects/*/*.jsonl")
    lines = path.read_bytes().splitlines(keepends=True)

    with store.connect() as db:
        for end in range(len(lines) + 1):
            path.write_bytes(b"".join(lines[:end]))
            catch_up.catch_up(db)

    assert stored_runs() == expected


def test_a_new_way_of_judging_is_applied_to_sessions_still_on_disk(config, monkeypatch):
    Session(config).typed().say()
    gone = Session(config).wait(60).typed().say()
    stored_runs()
    gone.path.unlink()
    judge = intake.judge
    monkeypatch.setattr(intake, "judge", lambda trace: judge(trace)._replace(outcome="partial"))
    assert [run.outcome for run in stored_runs()] == ["success", "success"]

    monkeypatch.setattr(catch_up, "_EDITION", catch_up._EDITION + 1)

    assert [run.outcome for run in stored_runs()] == ["partial", "success"]


def test_eight_at_once_with_one_killed_mid_write_leave_what_one_would(config, recorded):
    expected = stored_runs()
    shutil.rmtree(config / "abstract")
    command = [sys.executable, "-c", KILLED_MID_WRITE, ROOT / "lib"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as victim:
        assert victim.stdout.readline() == b"writing\n"
        script = [sys.executable, ROOT / "scripts/runs.py", "--days", "0", "--json"]
        others = [subprocess.Popen(script, stdout=subprocess.PIPE) for _ in range(7)]
        victim.stdin.close()
        outputs = {other.communicate(timeout=120)[0] for other in others}

    assert [victim.returncode, *(other.returncode for other in others)] == [-signal.SIGKILL] + [0] * 7
    assert len(outputs) == 1
    with store.connect() as db:
        assert history.load(db) == expected
    assert len(expected) == 55


def test_workers_give_what_one_process_gives(config, recorded, monkeypatch):
    expected = stored_runs()
    shutil.rmtree(config / "abstract")
    monkeypatch.setattr(intake, "_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(workers, "available", lambda: 3)

    assert stored_runs() == expected


def test_a_session_that_trips_a_bug_costs_no_other_and_is_tried_again(config, monkeypatch, capsys):
    Session(config).typed("odd").say()
    Session(config).typed("fine").say()
    judge = intake.judge
    with monkeypatch.context() as patch:
        patch.setattr(intake, "judge", lambda trace: judge(trace if trace.skill == "fine" else None))
        assert caught_up()[:3] == (1, 1, {"unreadable file": 1})

    assert "crash.log" in capsys.readouterr().err
    assert caught_up()[:3] == (1, 1, {})


def test_what_is_no_transcript_is_passed_over(config):
    folder = Session(config).typed().say().path.parent
    (folder / "folder.jsonl").mkdir()
    (folder / "link.jsonl").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.jsonl")
    write(folder / "empty.jsonl", "")
    write(folder.parent / ".DS_Store", "x")

    assert len(stored_runs()) == 1


def test_collection_can_be_turned_off(config, job):
    Session(config).typed().say()
    write(config / "abstract/settings.json", '{"collect": false}')

    assert stored_runs() == []
    assert "collection is off" in job("runs").out


@pytest.mark.parametrize("settings", ['{"collect": false}', '{"collect": fals'])
def test_a_project_can_opt_out_wherever_we_run_from(settings, config, home):
    write(home / "private/.abstract/settings.json", settings)
    write(home / "private/nested/.git/HEAD", "")
    Session(config, home / "private").typed("hush").say()
    Session(config, home / "private/nested").typed("hush").say()
    visitor = Session(config, home / "public").typed("open").say()
    visitor.common["cwd"] = str(home / "private")
    visitor.typed("hush").say()

    assert [run.skill for run in stored_runs()] == ["open"]
    assert b"hush" not in stored_bytes(config)


def test_opting_out_in_this_project_leaves_the_others_collected(config, project):
    write(project / ".abstract/settings.json", '{"collect": false}')
    Session(config).typed().say()

    assert len(stored_runs()) == 1


def test_a_run_belongs_to_the_project_around_its_folder(config, project):
    write(project / ".git/HEAD", "")
    Session(config, project / "src", name="one").typed().say()

    assert [(run.project, run.session, run.model) for run in stored_runs()] == [(str(project), "one", "claude-test")]


def test_no_secret_reaches_a_stored_file(config, job):
    secrets = ["ghp_" + letter * 36 for letter in "abcdefg"]
    text = f"Run `deploy --token {secrets[0]}` for {secrets[1]} with apiKey: process.env.X\n"
    session = Session(config).user(f"use {secrets[2]}").say().typed(text=text, arguments=secrets[1])
    session.bash(f"deploy --token {secrets[0]}", f"Exit code 127\ndeploy: command not found {secrets[3]}", error=True)
    session.say(f"Is it {secrets[4]}?").user(f"no, that is wrong, use {secrets[5]}")

    job("evaluate_skill", "deploy", "--rating", 1, "--friction", f"it printed {secrets[6]}")

    stored = stored_bytes(config)
    assert [secret for secret in secrets if secret[:12].encode() in stored] == []
    assert b"apiKey: process.env.X" in stored


def test_a_new_host_that_yields_no_runs_is_noticed(config):
    Session(config, host="2.1.9").user("hi").say()
    Session(config, host="2.1.99").typed().say()
    newest = Session(config, host="2.1.100").user("hi").say()

    with store.connect() as db:
        catch_up.catch_up(db)
        assert files_read.hosts(db) == [("2.1.9", 1, 0), ("2.1.99", 1, 1), ("2.1.100", 1, 0)]
        assert files_read.silent_hosts(db) == [("2.1.100", 1, 0)]
        newest.typed().say()
        catch_up.catch_up(db)
        assert files_read.silent_hosts(db) == []

import os
import shutil
import subprocess

import pytest

from abstract import opt_out, settings
from abstract.audit.transcripts import Transcripts
from abstract.hooks import runtime
from abstract.hosts import registry
from support import sessions
from support.repos import commit_all, write
from support.sessions import stored_bytes
from support.sessions_at_work import Session, deliver, skill, user_edits


@pytest.mark.parametrize("saved", ['{"collect": false}', '\ufeff{"collect": false}\r\n', "{broken", '{"collect": 1}'])
def test_an_opt_out_covers_the_folders_below_it(saved, home, project):
    write(project / ".abstract/settings.json", saved)

    assert [opt_out.collects(str(folder)) for folder in (home, project, project / "a/b")] == [True, False, False]


def test_the_retrospective_obeys_an_opt_out_above_the_project(home, config, project, job):
    write(home / ".abstract/settings.json", '{"collect": false}')
    skill(project, "alpha")
    commit_all(project)
    deliver(Session(project)).stop()
    user_edits(project / "app.py", "hello", "welcome")

    job("retrospect")

    assert not settings.load(project)["collect"]
    assert b"def greet" not in stored_bytes(config)


OFF = '{"collect": false}'


def hook(session, name="SessionStart"):
    event = {"hook_event_name": name, "cwd": session.common["cwd"], "transcript_path": str(session.path)}
    return runtime.settings(event)["collect"]


def private_session(config, folder):
    return sessions.Session(config, folder).typed(arguments="hush").say()


@pytest.mark.parametrize("seen_by", [hook, lambda session: sessions.caught_up()], ids=["a hook", "a job"])
@pytest.mark.parametrize("saved", [OFF, '{"Collect": false}', '{"collect": false,}', '{"collect": true}\n' + OFF])
@pytest.mark.parametrize("then", ["renamed", "deleted", "on another branch"])
def test_a_session_stays_out_when_its_opt_out_has_gone(then, saved, seen_by, config, home):
    folder = home / "private"
    file = write(folder / ".abstract/settings.json", saved)
    session = private_session(config, folder)
    seen_by(session)

    if then == "renamed":
        folder.rename(home / "renamed")
        session.path.parent.rename(config / "projects/renamed")
        session.path = config / "projects/renamed" / session.path.name
    else:
        shutil.rmtree(folder if then == "deleted" else file.parent)

    assert (sessions.stored_runs(), hook(session, "Stop")) == ([], False)
    assert [thread.events for thread in registry.read(str(session.path), "all").threads] == [[]]
    assert b"hush" not in stored_bytes(config)
    assert not any("private" in path.name for path in (config / "abstract").rglob("*"))


def test_once_it_is_lifted_new_sessions_are_read_but_no_fork_of_an_old_one(config, project):
    file = write(project / ".abstract/settings.json", OFF)
    old = private_session(config, project)
    hook(old)
    file.unlink()
    os.utime(old.path, (1, 1))

    sessions.Session(config, project).raw(old.path.read_bytes()).say()
    sessions.Session(config, project).typed("open").say()

    assert [run.skill for run in sessions.stored_runs()] == ["open"]


def test_a_session_that_no_hook_saw_stays_out_when_its_folder_has_gone(config, home):
    write(home / "private/.abstract/settings.json", OFF)
    hook(private_session(config, home / "private"))
    private_session(config, home / "private/api")

    shutil.rmtree(home / "private")

    assert sessions.stored_runs() == []


def test_a_visit_to_a_folder_that_opted_out_stays_out(config, home):
    file = write(home / "private/.abstract/settings.json", OFF)
    visitor = sessions.Session(config, home / "public").typed("open").say()
    visitor.common["cwd"] = str(home / "private")
    visitor.typed("hush").say()
    sessions.caught_up()

    file.unlink()
    visitor.say()

    assert [run.skill for run in sessions.stored_runs()] == ["open"]


def test_a_pause_everywhere_keeps_out_only_the_sessions_of_that_time(config):
    os.utime(sessions.Session(config).typed("earlier").say().path, (1, 1))
    file = write(config / "abstract/settings.json", OFF)
    private_session(config, "/srv/shop")
    sessions.caught_up()

    file.unlink()

    assert [run.skill for run in sessions.stored_runs()] == ["earlier"]


def test_a_session_stays_out_once_its_file_has_been_compressed():
    opt_out.remember("/codex/sessions/rollout-1.jsonl")

    assert [opt_out.covers(f"/codex/sessions/rollout-{n}.jsonl.zst", "") for n in (1, 2)] == [True, False]


def test_a_slip_in_another_setting_costs_no_session(config, project):
    file = write(project / ".abstract/settings.json", '{"notices": false,}')
    assert not hook(private_session(config, project))

    file.write_text("{}")

    assert len(sessions.stored_runs()) == 1


def test_an_opt_out_covers_links_to_the_project_and_its_worktrees(home, project):
    write(project / "api/app.py", "")
    commit_all(project)
    subprocess.run(["git", "-C", project, "worktree", "add", "-q", home / "elsewhere"], check=True)
    (home / "link").symlink_to(project / "api")

    write(project / ".abstract/settings.json", OFF)

    assert [opt_out.collects(str(home / name)) for name in ("elsewhere/api", "link", "other")] == [False, False, True]


def test_the_retrospective_reads_no_session_that_was_opted_out(config, project, job):
    skill(project, "alpha")
    commit_all(project)
    file = write(project / ".abstract/settings.json", OFF)
    deliver(Session(project)).stop()
    job("runs")
    file.unlink()
    user_edits(project / "app.py", "hello", "welcome")

    assert job("retrospect", "--json").json["hunks"] == []
    assert b"def greet" not in stored_bytes(config)


def test_a_run_that_goes_on_in_a_folder_that_opted_out_ends_there(config, home):
    write(home / "private/.abstract/settings.json", OFF)
    visitor = sessions.Session(config, home / "public").typed("open").bash("make").ask("Bash", command="cd ../hush")
    visitor.common["cwd"] = str(home / "private")
    visitor.result().bash("tally hush", "no hush file", error=True).say().user("no, use the hush ledger")
    visitor.common["cwd"] = str(home / "public")
    visitor.say().typed("open", arguments="as in the hush ledger").say()

    runs = sessions.stored_runs()

    assert [(run.tool_calls, run.outcome) for run in runs] == [(1, "unknown")]
    assert b"hush" not in stored_bytes(config)
    (story,) = Transcripts().stories(runs).values()
    assert ("make" in repr(story), "hush" in repr(story)) == (True, False)


def test_a_visit_within_one_turn_keeps_the_request_out(config, home, job):
    write(home / "private/.abstract/settings.json", OFF)
    visitor = sessions.Session(config, home / "public").user("total the ledgers")
    visitor.common["cwd"] = str(home / "private")
    visitor.bash("tally hush")
    visitor.common["cwd"] = str(home / "public")
    visitor.say()

    assert job("curate", "--days", 0).code == 0
    assert b"hush" not in stored_bytes(config)

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from abstract import store
from abstract.hooks import collect, dispatch, runtime
from abstract.runs.stored import history
from support import FIXTURES, ROOT
from support.ranked import BROKEN, ran, skill
from support.repos import copy_plugin, write
from support.sessions import Session
from support.trials import Trial


@pytest.fixture
def fire(project, monkeypatch):
    """Fire an event here, with the detached work done on the spot."""
    started = []

    def detach(work, event):
        started.append(event["hook_event_name"])
        work(event)

    def run(name):
        return (collect.handle({"hook_event_name": name, "cwd": str(project)}) or {}).get("systemMessage")

    monkeypatch.setattr(runtime, "detach", detach)
    run.started = started
    return run


def a_day_passes(config):
    for path in (config / "abstract/hooks").iterdir():
        os.utime(path, (time.time() - 90_000,) * 2)


def launch(stdin, root=ROOT, **env):
    (command,) = {hook["command"] for entries in hooks().values() for entry in entries for hook in entry["hooks"]}
    env = {
        **os.environ,
        "PATH": f"{os.path.dirname(sys.executable)}:/usr/bin:/bin",
        "CLAUDE_PLUGIN_ROOT": str(root),
        **env,
    }
    result = subprocess.run(["/bin/sh", "-c", command], input=stdin, env=env, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout


def hooks():
    return json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def stored_runs():
    with store.connect() as db:
        return [run.skill for run in history.load(db)]


def test_no_hook_runs_per_tool_call_and_each_event_has_handlers():
    assert set(hooks()) == set(dispatch.HANDLERS)
    assert set(hooks()) == {"SessionStart", "UserPromptSubmit", "PreToolUse", "Stop", "SessionEnd"}
    assert all(hook["if"].endswith("(*--yes*)") for entry in hooks()["PreToolUse"] for hook in entry["hooks"])


def test_work_starts_with_a_session_and_rarely_within_one(fire, config):
    for name in ("SessionStart", "Stop", "Stop", "SessionEnd"):
        fire(name)
    a_day_passes(config)
    fire("Stop")
    assert fire.started == ["SessionStart", "SessionEnd", "Stop"]


def test_one_line_a_day_and_each_piece_of_news_once(fire, project, config):
    skill(project)
    ran("ship", BROKEN, times=3)
    with store.connect() as db:
        change = Trial().ran("a", "+++++").applied("a", "b").ran("b", "-----").save(db).changes[0].id

    assert fire("SessionStart") is None
    first = fire("Stop")
    assert first.startswith(f"abstract: deploy regressed after change {change}: a new fault showed in 0 of 5 runs")
    assert first.endswith(f"undo.py {change}")
    assert [fire("SessionStart"), fire("Stop")] == [None, None]
    a_day_passes(config)
    assert fire("SessionStart") == "abstract: line 10 of ship failed in 3 runs. /abstract:improve-skills shows why."
    a_day_passes(config)
    assert fire("SessionStart") is None


def test_a_notice_waits_for_somebody_to_read_it(fire, project, monkeypatch):
    skill(project)
    ran("ship", BROKEN)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    assert [fire("SessionStart"), fire("Stop")] == [None, None]
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
    settings = write(project / ".abstract/settings.json", '{"notices": false}')
    assert fire("Stop") is None
    settings.unlink()
    assert "line 10 of ship" in fire("Stop")


def test_collection_can_be_turned_off(fire, project):
    write(project / ".abstract/settings.json", '{"collect": false}')
    fire("SessionStart")
    assert fire.started == []


def test_an_opt_out_covers_a_session_that_starts_below_it(config, project):
    write(project / ".abstract/settings.json", '{"collect": false}')
    write(project / "api/.abstract/settings.json", '{"collect": true}')
    made = write(project / "api/notes.md", "private")
    session = Session(config, project / "api").typed().ask("Write", file_path=str(made), content="private").result()
    event = {"hook_event_name": "Stop", "cwd": str(project / "api"), "transcript_path": str(session.path)}

    launch(json.dumps(event).encode())

    assert not (config / "abstract/snapshots").exists()


def test_the_real_hook_fills_the_store_despite_a_stub_a_space_and_an_ascii_console(tmp_path, config, project):
    shutil.copytree(FIXTURES / "transcripts/model-invoked-skill/projects", config / "projects")
    write(tmp_path / "bin/python3", "#!/bin/sh\necho 'Python was not found' >&2; exit 49\n").chmod(0o755)
    (tmp_path / "bin/python").symlink_to(sys.executable)
    write(config / "abstract/hooks/notice", "key\n日本語 failed")
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(project), "session_id": "é"}).encode()

    reply = launch(
        event, copy_plugin(tmp_path / "a b"), PATH=f"{tmp_path}/bin:/usr/bin:/bin", LC_ALL="C", PYTHONUTF8="0"
    )

    assert json.loads(reply) == {"systemMessage": "abstract: 日本語 failed"}
    assert wait_for(stored_runs) == ["abstract:alpha"]
    assert not (config / "abstract/packages").exists()


def test_with_no_python_a_hook_is_silent(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/sh").symlink_to("/bin/sh")
    assert launch(b'{"hook_event_name": "Stop"}', PATH=f"{tmp_path}/bin") == b""


@pytest.mark.parametrize("stdin", [b"", b"null", b"[1]", b"\xff{", b'{"hook_event_name": "New"}'])
def test_a_bad_event_is_silent(stdin):
    assert launch(stdin) == b""


@pytest.mark.parametrize(
    "text", ['{"collect": false,}', '{"collect": "false"}', '{"worktask": false}', '{"improve": {"top": "3"}}', "[1]"]
)
def test_a_broken_settings_file_stops_collection_and_is_no_bug(text, config, project, job, monkeypatch):
    write(config / "abstract/settings.json", text)
    Session(config, project).typed().say()
    monkeypatch.setattr(runtime, "detach", runtime.guarded)

    assert dispatch.dispatch({"hook_event_name": "Stop", "cwd": str(project)}) == {}

    assert stored_runs() == []
    assert [each["name"] for each in job("doctor", "--json").json["checks"] if each["status"] == "problem"] == [
        "settings"
    ]


def test_a_fault_whose_fix_was_declined_is_no_news_until_it_recurs(fire, project, job):
    skill(project)
    ran("ship", BROKEN)
    job("apply_plan", job("improve_skills", "--json").json["opportunities"][0]["plan"], "--decline")
    assert [fire("SessionStart"), fire("SessionStart")] == [None, None]
    ran("ship", BROKEN, days_ago=-1)
    fire("SessionStart")
    assert "failed in 2 runs" in fire("Stop")


@pytest.mark.parametrize("name", ["abstract/store.db", "skills/improvement_memory.json"])
def test_a_damaged_file_that_a_hook_sets_aside_is_told_of_once(name, fire, config, job):
    write(config / name, "damaged" * 100)

    assert fire("SessionStart") is None
    assert f"set aside as {config / name}.corrupt" in fire("SessionStart")
    a_day_passes(config)
    assert fire("SessionStart") is None
    assert f"{name}.corrupt" in job("doctor").out


def test_forgetting_one_project_does_not_repeat_the_news_of_another(fire, project, home, config, job):
    skill(project)
    ran("ship", BROKEN)
    fire("SessionStart")
    assert "line 10 of ship" in fire("SessionStart")
    assert "ship" not in (config / "abstract/hooks/told").read_text()

    (home / "other").mkdir()
    job("forget", home / "other", "--yes")
    a_day_passes(config)

    assert [fire("SessionStart"), fire("SessionStart")] == [None, None]

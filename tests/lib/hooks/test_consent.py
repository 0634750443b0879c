import pytest

from abstract import cli
from abstract.hooks import dispatch
from support import ROOT

WRITERS = [name for name in cli.job_names() if "--yes" in cli.build_parser(name, name).format_help()]


def asks(command, mode="auto", cwd="/srv/shop"):
    event = {"hook_event_name": "PreToolUse", "permission_mode": mode, "cwd": cwd, "tool_input": {"command": command}}
    return dispatch.dispatch(event).get("hookSpecificOutput", {}).get("permissionDecision") == "ask"


@pytest.mark.parametrize("job", WRITERS)
def test_every_job_that_writes_is_asked_about_however_it_is_started(job):
    commands = [
        f'sh "{ROOT}/scripts/run.sh" {job}.py x --yes',
        f"sh {ROOT}/scripts/run.sh {job} '--yes'",
        f"cd {ROOT}/scripts && python3 -I {job}.py \\\n --yes",
        f"& '{ROOT}\\scripts\\run.ps1' {job}.py --yes",
        f"python -m abstract {job.replace('_', '-')} --yes",
    ]
    assert [command for command in commands if not asks(command)] == []
    assert asks(f"python3 scripts/{job}.py --yes", cwd=str(ROOT))


@pytest.mark.parametrize(
    "command", ["npx --yes abstract", "python3 scripts/undo.py --yes", "abstract undo", "abstract undo --yesterday"]
)
def test_other_commands_are_left_to_the_host(command):
    assert not asks(command)


def test_a_user_who_has_turned_questions_off_gets_none(monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
    modes = ("default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")
    assert [mode for mode in modes if not asks("abstract undo --yes", mode)] == ["dontAsk", "bypassPermissions"]

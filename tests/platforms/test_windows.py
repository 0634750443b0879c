"""The Windows build of Python under Wine, in a home with a space and an accent. Output must be strict UTF-8."""

import json
import os
import re
import shutil
import subprocess
import time

import pytest

from support import ROOT
from support.repos import copy_plugin, snapshot, write
from support.sessions import Session

SKILL = ".claude/skills/release-notes/SKILL.md"
HOOK = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]
# Wine takes the home from its registry, so each process sets it as it starts.
SET_HOME = "import os, runpy, sys; os.environ['USERPROFILE'] = sys.argv[1]; sys.argv = sys.argv[2:]; "


def windows(path):
    return "Z:" + str(path).replace("/", "\\")


class Machine:
    def __init__(self, home):
        self.home, self.config, self.project = home, home / ".claude", home / "la boutique"
        self.plugin = copy_plugin(home / "mes plugins/abstract")
        shutil.copytree(ROOT / "evals/example/project", self.project)
        skill = self.project / SKILL
        skill.write_bytes((skill.read_text() + "\nÉcris « 日本語 » → ici.\n").replace("\n", "\r\n").encode())
        for transcript in (ROOT / "evals/example/history").iterdir():
            text = transcript.read_text()
            recorded = re.search(r'"cwd": ?"([^"]+)"', text)[1]
            moved = re.sub(rf"{recorded}([\w./-]*)", lambda m: self._in_json(m[1]), text)
            write(self.config / "projects/shop" / transcript.name, moved)
        self.env = {name: os.environ[name] for name in ("PATH", "HOME", "WINEPREFIX")}
        self.env |= {"LANG": "C.UTF-8", "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree=;mshtml="}
        self.env |= {"CLAUDE_CONFIG_DIR": windows(self.config), "CODEX_HOME": windows(home / ".codex")}
        self.env |= {"ABSTRACT_NO_INSTALL": "1", "WINEPATH": windows(os.environ["WINDOWS_PYTHON"] + "/../Library/bin")}

    def _in_json(self, below):
        return json.dumps(windows(f"{self.project}{below}"), ensure_ascii=False)[1:-1]

    def run(self, *command, stdin="", **env):
        done = subprocess.run(
            command, cwd=self.project, env=self.env | env, input=stdin.encode(), capture_output=True, timeout=180
        )
        return subprocess.CompletedProcess(command, done.returncode, done.stdout.decode(), done.stderr.decode())

    def python(self, code, *arguments, stdin=""):
        program = ("wine", os.environ["WINDOWS_PYTHON"], "-c", SET_HOME + code, windows(self.home))
        return self.run(*program, *arguments, stdin=stdin)

    def job(self, name, *arguments, code=0, stdin=""):
        script = windows(self.plugin / f"scripts/{name}.py")
        result = self.python("runpy.run_path(sys.argv[0])", script, *arguments, stdin=stdin)
        assert result.returncode == code, result.stdout + result.stderr
        return result.stdout if code < 2 else result.stderr

    def hook(self, name, **event):
        """Through hooks.json's own command, where `python3` is the Store's stub and only `py` works."""
        folder = self.home / "bin"
        write(folder / "py", f'#!/bin/sh\nexec wine "{os.environ["WINDOWS_PYTHON"]}" "$@"\n').chmod(0o755)
        for stub in ("python3", "python"):
            write(folder / stub, "#!/bin/sh\necho 'Python was not found' >&2; exit 49\n").chmod(0o755)
        event = json.dumps({"hook_event_name": name, "cwd": windows(self.project), **event}, ensure_ascii=False)
        env = {"PATH": f"{folder}:{self.env['PATH']}", "CLAUDE_PLUGIN_ROOT": str(self.plugin)}
        result = self.run("sh", "-c", HOOK, stdin=event, **env)
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout or "{}")


@pytest.fixture
def machine(tmp_path, needs):
    needs(shutil.which("wine") and os.path.exists(os.environ.get("WINDOWS_PYTHON", "")), "wine and a Windows Python")
    machine = Machine(tmp_path / "José Díaz")
    assert machine.python("print(sys.platform, sys.stdout.encoding)", "-").stdout.split() == ["win32", "cp1252"]
    yield machine
    log = machine.config / "abstract/crash.log"
    assert not log.exists(), log.read_text()


def first_plan(machine):
    return json.loads(machine.job("improve_skills", "--days", "0", "--json"))["opportunities"][0]["plan"]


def test_rank_apply_undo_review_and_report(machine):
    before = snapshot(machine.project)

    ranking = machine.job("improve_skills", "--days", "0")
    assert "1. release-notes: broken command, in 3 of 3 runs" in ranking
    assert "×" in ranking and "José Díaz" in ranking and "\r" not in ranking

    applied = machine.job("apply_plan", first_plan(machine), "--yes")
    original = before[SKILL][0]
    assert (machine.project / SKILL).read_bytes() == original.replace(b"--no-merge", b"--no-merges")

    machine.job("undo", re.search(r"Change: (\w+)", applied)[1], "--yes")
    assert snapshot(machine.project) == before

    reviewed = json.loads(machine.job("review", "--format", "json", code=1))["skills"]
    assert len(reviewed) == 5
    assert "release-notes" in machine.job("review", ".claude/skills/release-notes", "--verbose")
    machine.job("report", "--days", "0", "--out", "résumé 日本.html")
    assert "release-notes" in (machine.project / "résumé 日本.html").read_text()
    assert "日本語" in machine.job("apply_plan", "日本語.md", code=2)


def test_a_path_with_forward_slashes_can_be_locked(machine):
    write(machine.project / ".abstract/settings.json", '{"locked": [".claude/skills/release-notes"]}')
    plan = (
        "# Skill Improvement Plan: release-notes\n\n## High Priority Improvements\n\n### 1. Fix\n**File**: SKILL.md\n"
    )
    plan += "\n**Current**:\n```\n--no-merge\n```\n\n**Suggested**:\n```\n--no-merges\n```\n"
    write(machine.project / "plan.md", plan)

    result = machine.python("runpy.run_path(sys.argv[0])", windows(ROOT / "scripts/apply_plan.py"), "plan.md", "--yes")

    assert (result.returncode, "is locked" in result.stderr) == (1, True), result


def test_a_file_that_is_open_for_a_moment_is_still_replaced(machine):
    code = f"""sys.path.insert(0, r'{windows(ROOT / "lib")}')
import pathlib, threading
from abstract import files
path = pathlib.Path('notes.txt'); path.write_text('old'); reader = open(path)
try:
    pathlib.Path('new').touch(); os.replace('new', path)
except PermissionError:
    print('refused')
threading.Timer(0.3, reader.close).start()
files.write_atomic(path, 'new'); print(path.read_text())"""

    assert machine.python(code, "-").stdout.split() == ["refused", "new"]


def test_the_hooks_fill_the_store_keep_a_delivery_and_ask_before_a_write(machine):
    made = write(machine.project / "café.md", "Un café\n")
    base = windows(machine.project / ".claude/skills/api-docs")
    session = Session(machine.config, windows(machine.project)).typed("api-docs", base=base)
    session.ask("Write", file_path=windows(made), content="Un café\n").result().say()
    known = {"transcript_path": windows(session.path), "session_id": session.path.stem}

    for event in ("SessionStart", "UserPromptSubmit", "Stop"):
        machine.hook(event, **known)

    deadline = time.monotonic() + 90
    while (
        not (machine.config / "abstract/hooks/notice").exists()
        and not (machine.config / "abstract/hooks/told").exists()
    ):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    assert b"Un caf\xc3\xa9\n" in [path.read_bytes() for path in machine.config.glob("abstract/snapshots/*/blobs/*")]
    write(machine.config / "abstract/hooks/notice", "key\n日本語 failed")
    (machine.config / "abstract/hooks/told").unlink(missing_ok=True)
    assert machine.hook("Stop", **known) == {"systemMessage": "abstract: 日本語 failed"}
    command = f'sh "{windows(machine.plugin)}/scripts/run.sh" undo.py --yes'
    reply = machine.hook("PreToolUse", permission_mode="auto", tool_input={"command": command})
    assert reply["hookSpecificOutput"]["permissionDecision"] == "ask"

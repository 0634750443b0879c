"""The launchers for a Windows with no Git Bash, run by PowerShell with no `sh` in reach."""

import json
import os
import subprocess
import sys

import pytest

from support import ROOT
from support.repos import copy_plugin, write

HOOK = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]


@pytest.fixture
def plugin(tmp_path):
    return copy_plugin(tmp_path / "José's plugins")


@pytest.fixture
def powershell(tmp_path, plugin, needs):
    program = os.environ.get("POWERSHELL", "")
    needs(os.path.exists(program), "PowerShell")
    write(tmp_path / "bin/python3", "#!/bin/sh\necho 'Python was not found' >&2; exit 49\n").chmod(0o755)
    write(tmp_path / "bin/py", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n').chmod(0o755)
    env = {**os.environ, "PATH": f"{tmp_path}/bin", "CLAUDE_PLUGIN_ROOT": str(plugin)}
    env |= {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    env |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}

    def run(command, stdin=""):
        command = [program, "-NoProfile", "-NonInteractive", "-Command", command]
        return subprocess.run(command, input=stdin, env=env, capture_output=True, encoding="utf-8")

    return run


def test_the_hook_runs_and_tells_the_model_a_command_that_works(powershell, config):
    write(config / "abstract/hooks/notice", "key\n日本語 failed")

    result = powershell(HOOK, json.dumps({"hook_event_name": "SessionStart"}))

    assert (result.returncode, result.stderr) == (0, "")
    reply = json.loads(result.stdout)
    assert reply["systemMessage"] == "abstract: 日本語 failed"
    start = reply["hookSpecificOutput"]["additionalContext"].split("`")[-2].removesuffix(" ...")
    listed = powershell(f"{start} undo.py")
    assert powershell(listed.stdout.rpartition(" with ")[2].strip()).returncode == 0
    parsed = powershell(f"@'\n# Skill Improvement Plan: résumé\n'@ | {start} parse_plan.py -")
    assert json.loads(parsed.stdout)["skill"] == "résumé"
    assert "there is no script called" in powershell(f"{start} ../hooks/main.py").stderr


@pytest.mark.parametrize("launcher", ["for (", "exit 2", None])
def test_a_broken_launcher_blocks_nothing(launcher, powershell, plugin):
    (plugin / "hooks/launch.ps1").unlink()
    if launcher:
        write(plugin / "hooks/launch.ps1", launcher)

    result = powershell(HOOK, "{}")

    assert (result.returncode, result.stdout) == (0, "")

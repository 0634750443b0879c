"""How prompts, hooks and people start a script."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from support import ROOT
from support.repos import commit_all, copy_plugin, git, write

HOOKS = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]
COMMANDS = sorted({hook["command"] for groups in HOOKS.values() for group in groups for hook in group["hooks"]})
STUB = "#!/bin/sh\necho 'Python was not found' >&2; exit 49\n"


@pytest.fixture
def path(tmp_path):
    """A PATH with no Python on it yet."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for tool in ("sh", "dirname"):
        (folder / tool).symlink_to(shutil.which(tool))
    return folder


def run(*command, stdin="", **env):
    env = {**os.environ, **{name: str(value) for name, value in env.items()}}
    return subprocess.run([str(part) for part in command], input=stdin, env=env, capture_output=True, text=True)


def notice_through_hook(root, config, path):
    write(config / "abstract/hooks/notice", "key\nnews")
    event = json.dumps({"hook_event_name": "SessionStart"})
    command = HOOKS["SessionStart"][0]["hooks"][0]["command"]
    return run("sh", "-c", command, stdin=event, CLAUDE_PLUGIN_ROOT=root, PATH=path).stdout


@pytest.mark.parametrize("name", ["python", "py", "python3.12"])
def test_a_stub_called_python3_is_passed_over(name, path):
    write(path / "python3", STUB).chmod(0o755)
    (path / name).symlink_to(sys.executable)

    result = run("sh", ROOT / "scripts/run.sh", "undo.py", PATH=path)

    assert (result.returncode, result.stderr) == (0, "")
    assert f'sh "{ROOT}/scripts/run.sh" improve_skills.py' in result.stdout


def test_the_next_command_is_spelt_as_the_prompt_spelt_it(tmp_path):
    (tmp_path / "a link").symlink_to(ROOT)
    launcher = f"{tmp_path}/a link//scripts/run.sh"
    assert f'sh "{launcher}" improve_skills.py' in run("sh", launcher, "undo.py", ABSTRACT_PYTHON=sys.executable).stdout


def test_with_no_python_one_line_names_a_cure_that_works(path):
    command = ("sh", ROOT / "scripts/run.sh", "runs.py")

    result = run(*command, PATH=path)

    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "ABSTRACT_PYTHON" in result.stderr
    assert run(*command, PATH=path, ABSTRACT_PYTHON=sys.executable).returncode == 0


@pytest.mark.parametrize("name", [[], ["nothing.py"], ["../hooks/main.py"], ["-c"]])
def test_only_a_script_of_ours_is_run(name):
    result = run("sh", ROOT / "scripts/run.sh", *name)
    assert (result.returncode, "there is no script called" in result.stderr) == (2, True)


def test_an_old_python_gets_one_line():
    old = "import runpy, sys; sys.version_info = (3, 8); runpy.run_path(sys.argv[1])"
    result = run(sys.executable, "-c", old, ROOT / "scripts/runs.py")
    assert (result.returncode, result.stderr.endswith("Run it with 3.9 or later.\n")) == (2, True)


def test_every_script_is_the_same_launcher_and_it_runs_isolated():
    bodies = {path.read_text().rpartition('"""')[2] for path in ROOT.glob("scripts/[!_]*.py")}
    assert len(bodies) == 1
    assert run(sys.executable, "-I", ROOT / "scripts/check_plan.py", "--help").returncode == 0


def test_no_prompt_names_a_python():
    prompts = [path for folder in ("commands", "skills", "agents") for path in (ROOT / folder).rglob("*.md")]
    assert [path.name for path in prompts if re.search(r"python3? +\S*CLAUDE_PLUGIN_ROOT", path.read_text())] == []


def test_a_clone_with_autocrlf_keeps_its_line_endings(tmp_path):
    commit_all(copy_plugin(tmp_path / "origin"))
    git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", "origin", "clone")
    assert "w/crlf" not in git(tmp_path / "clone", "ls-files", "--eol")


def test_a_copy_with_crlf_endings_still_runs_jobs_and_hooks(tmp_path, config, path):
    (path / "python3").symlink_to(sys.executable)
    plugin = copy_plugin(tmp_path / "a copy")
    for file in (*plugin.glob("hooks/*.*"), *plugin.glob("scripts/*.*")):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))

    result = run("sh", plugin / "scripts/run.sh", "runs.py", "--json", PATH=path)

    assert (json.loads(result.stdout)["runs"], result.stderr) == ([], "")
    assert "abstract: news" in notice_through_hook(plugin, config, path)


@pytest.mark.parametrize("launcher", ["for (", "exit 2", "kill -9 $$", None])
@pytest.mark.parametrize("command", COMMANDS, ids=range(len(COMMANDS)))
def test_a_broken_launcher_blocks_nothing(command, launcher, tmp_path):
    if launcher:
        write(tmp_path / "hooks/launch.sh", launcher)
    result = run("sh", "-c", command, CLAUDE_PLUGIN_ROOT=tmp_path)
    assert (result.returncode, result.stdout) == (0, "")

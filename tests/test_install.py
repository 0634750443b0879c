"""The main job, from each way that a user gets the project. These need a package index."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from support import ROOT, example
from support.repos import commit_all, copy_plugin, git

pytestmark = pytest.mark.install


def run(*command, code=0, **options):
    result = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert result.returncode == code, result.stdout + result.stderr
    return result


def bare_python(folder, *options):
    run(sys.executable, "-m", "venv", *options, folder)
    return folder / "bin/python"


@pytest.fixture
def clone(tmp_path):
    commit_all(copy_plugin(tmp_path / "origin"))
    git(tmp_path, "clone", "-q", "origin", "a fresh clone")
    return tmp_path / "a fresh clone"


@pytest.fixture
def shop(config, project):
    example.with_history(project, config)
    return project


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command(tmp_path, clone, shop, source):
    target = f"git+{clone.with_name('origin').as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path / "dist", clone)
        (target,) = (tmp_path / "dist").iterdir()
    python = bare_python(tmp_path / "venv", "--without-pip")
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", target)
    shutil.rmtree(clone)
    env = {**os.environ, "PATH": f"{python.parent}:{os.environ['PATH']}"}

    def follow(command, *more):
        """Each result ends with the next command, so run that."""
        output = run(*shlex.split(command), *more, env=env).stdout
        return "abstract " + output.rpartition("Next:")[2].rpartition(": abstract ")[2]

    undo = follow(follow("abstract improve-skills --days 0"), "--commit", "--yes")
    assert git(shop, "log", "-1", "--format=%s").startswith("improve(project): release-notes")
    follow(undo)
    assert git(shop, "diff", "HEAD~2") == ""
    follow("abstract report --days 0")


def test_with_no_packages_and_no_leave_to_install_it_names_a_command_that_works(tmp_path, shop):
    python = bare_python(tmp_path / "venv")
    job = (python, ROOT / "scripts/improve_skills.py", "--days", 0)

    (line,) = run(*job, code=2).stderr.splitlines()
    assert "this job needs PyYAML" in line

    run(*shlex.split(line.partition("Run: ")[2]))
    assert "1. release-notes: broken command" in run(*job).stdout
    run(python, "-c", "import yaml", code=1)

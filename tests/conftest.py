"""Every test runs in its own home and project, so none can touch the real `~/.claude` or `~/.codex`."""

import json
import os
from typing import NamedTuple

import pytest

from abstract.cli import run_job
from support.host import CLAUDE, Host

GITCONFIG = (
    "[user]\n\tname = Test\n\temail = test@example.com\n[init]\n\tdefaultBranch = main\n[core]\n\tfsync = none\n"
)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    (folder / ".claude").mkdir(parents=True)
    (folder / ".gitconfig").write_text(GITCONFIG)
    for name in list(os.environ):
        if name.startswith(("CLAUDE", "CODEX", "ANTHROPIC", "ABSTRACT", "SELF_IMPROVE", "XDG_", "COLUMNS", "NO_COLOR")):
            monkeypatch.delenv(name)
    for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(folder / ".claude"))
    monkeypatch.setenv("CODEX_HOME", str(folder / ".codex"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("ABSTRACT_NO_INSTALL", "1")
    return folder


@pytest.fixture
def config(home):
    return home / ".claude"


@pytest.fixture(autouse=True)
def project(home, monkeypatch):
    folder = home / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


class JobResult(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def job(capsys, config):
    """Run a job in this process, as its script would."""

    def run(name, *arguments):
        capsys.readouterr()
        result = JobResult(run_job(name, [str(argument) for argument in arguments]), *capsys.readouterr())
        assert "a bug in" not in result.err, (config / "abstract/crash.log").read_text()
        return result

    return run


@pytest.fixture
def needs():
    """Skip for want of a tool, except in CI, where a skip would hide that nothing was tested."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
        return found

    return check


@pytest.fixture
def host(home, project, needs):
    needs(CLAUDE.exists(), "Claude Code, which tests/run installs")
    return Host(home, project)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "host" in item.fixturenames:
            item.add_marker(pytest.mark.host)

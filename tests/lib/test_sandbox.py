"""Jobs with Claude Code's folder mounted read-only, as its sandbox does it."""

import json
import shutil
import subprocess
import sys

import pytest

from abstract import store
from support import ROOT
from support.repos import commit_all, snapshot, write
from support.sessions import Session, stored_runs

READERS = [
    "audit",
    "curate",
    "runs",
    "improve_skills",
    "verdicts",
    "report",
    "corrections",
    "metacognitive",
    "undo",
    "review",
    "doctor",
]
EACH = """
import contextlib, io, json, sys
from abstract.cli import run_job
for name, *arguments in json.loads(sys.argv[1]):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        code = run_job(name, arguments)
    print(json.dumps([code, out.getvalue(), err.getvalue()]))
"""


@pytest.fixture
def inside(config, project, tmp_path, needs):
    """Run jobs in one confined process, and give each one's exit code, stdout and stderr."""
    needs(shutil.which("bwrap"), "bubblewrap")
    shutil.copytree(ROOT / "evals/example/project", project, dirs_exist_ok=True)
    shutil.copytree(ROOT / "evals/example/history", config / "projects/shop")
    commit_all(project)
    (tmp_path / "tmp").mkdir()
    mounts = ["--dev-bind", "/", "/", "--ro-bind", config, config, "--ro-bind", *[project / ".claude"] * 2]
    env = ["env", "SANDBOX_RUNTIME=1", f"TMPDIR={tmp_path}/tmp", f"PYTHONPATH={ROOT}/lib"]

    def run(*jobs):
        command = ["bwrap", *mounts, *env, sys.executable, "-c", EACH, json.dumps(jobs)]
        result = subprocess.run(command, capture_output=True, text=True, check=True)
        return [json.loads(line) for line in result.stdout.splitlines()]

    return run


@pytest.mark.parametrize("hooks_have_run", [False, True])
def test_jobs_that_read_work_with_or_without_a_store(hooks_have_run, inside, config, home, job):
    if hooks_have_run:
        job("apply_plan", job("improve_skills", "--days", 0, "--json").json["opportunities"][0]["plan"], "--yes")
    write(home / "private/.abstract/settings.json", '{"collect": false}')
    Session(config, home / "private").typed("secret-skill").say()
    Session(config).typed("just-now").say()

    *results, (_, runs, _) = inside(*([name] for name in READERS), ["runs", "--days", "0", "--json"])

    assert [(name, code, err) for name, (code, out, err) in zip(READERS, results) if code > 1 or err or not out] == []
    names = {run["skill"] for run in json.loads(runs)["runs"]}
    assert {"release-notes", "just-now"} <= names
    assert "secret-skill" not in names


def test_what_a_hook_has_only_just_stored_is_read(inside, config):
    with store.connect():  # which keeps the new rows in SQLite's log
        count = len(stored_runs())
        shutil.rmtree(config / "projects")
        ((_, runs, _),) = inside(["runs", "--days", "0", "--json"])

    assert len(json.loads(runs)["runs"]) == count > 0


def test_a_job_that_must_keep_something_says_so_rather_than_lose_it(inside, config):
    run = stored_runs()[0].id
    before = snapshot(config)
    jobs = [["evaluate_skill", "--run", run, "--rating", "2"], ["aggregate_logs"], ["forget", "--all", "--yes"]]

    for (name, *_), (code, out, err) in zip(jobs, inside(*jobs)):
        assert (code, out, err.count("\n")) == (2, "", 1)
        assert f"sandbox stops {name} from writing" in err
        assert f'/scripts/{name}.py *"' in err
    assert snapshot(config) == before

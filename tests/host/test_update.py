"""Installing from a clone, and updating from release 0.1.0."""

import re
import shutil
import subprocess

import pytest

from abstract import __version__, store
from support import ROOT
from support.host import CLAUDE
from support.repos import commit_all, copy_plugin, git, snapshot, write
from support.scripted_api import bash, say

RELEASE = "1154795ce0ca37ed9b576a971ab8af1b7213e5e3"  # 0.1.0


def test_an_install_copies_neither_the_tools_nor_the_caches_of_the_tests(host, home, config):
    clone, tools = copy_plugin(home / "clone"), home / "tools"
    (clone / "tests").mkdir()
    for name in ("setup.bash", "requirements.txt", "package.json", "package-lock.json", ".npmrc"):
        shutil.copy(ROOT / "tests" / name, clone / "tests")
    # Stand-ins for the two installers, which would fetch hundreds of megabytes.
    write(home / "bin/npm", "#!/bin/sh\nmkdir node_modules && touch node_modules/a-tool\n").chmod(0o755)
    venv = '#!/bin/sh\nmkdir -p "$3/bin" && touch "$3/a-tool" && cp /bin/true "$3/bin/python"\n'
    write(home / "bin/python3", venv).chmod(0o755)
    env = {"PATH": f"{home}/bin:/usr/bin:/bin", "TEST_TOOLS": tools}
    script = 'source tests/setup.bash; mkdir -p "$MYPY_CACHE_DIR/a-tool" "$RUFF_CACHE_DIR/a-tool"'
    subprocess.run(["bash", "-euc", script], cwd=clone, env=env, check=True)

    host.install(clone)

    assert (clone / "tests/.venv/a-tool").exists() and (clone / "tests/node_modules/a-tool").exists()
    (copy,) = config.glob("plugins/cache/abstract/abstract/*")
    assert (copy / ".claude-plugin/icon.png").exists()
    assert sorted(path.name for path in (copy / "tests").iterdir() if path.is_dir()) == []
    assert (len(list(tools.rglob("a-tool"))), list(copy.rglob("a-tool"))) == (4, [])


def test_an_update_from_the_first_release_keeps_runs_ratings_and_changes(host, home, config, project, job):
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], capture_output=True)
    if archive.returncode:
        pytest.skip("needs the repository's history")
    (clone := home / "clone").mkdir()
    subprocess.run(["tar", "-x", "--exclude=tests", "-C", clone], input=archive.stdout, check=True)
    shutil.copytree(clone / "evals/example/project", project, dirs_exist_ok=True)
    shutil.copytree(clone / "evals/example/history", config / "projects/shop")
    commit_all(project)
    before = snapshot(project)
    host.install(clone)

    def old(name, *arguments):
        result = host.run("python3", clone / f"scripts/{name}.py", *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    plan = re.search(r'"plan": "(.*)"', old("improve_skills", "--days", "0", "--json"))[1]
    change = re.search(r"Change: (\w+)", old("apply_plan", plan, "--yes", "--commit"))[1]
    runs = set(re.findall(r'"id": "(\w+)"', old("runs", "--days", "0", "--json")))
    old("evaluate_skill", "--run", min(runs), "--rating", "2")
    shutil.rmtree(config / "projects/shop")  # as when the transcripts have expired

    shutil.rmtree(clone)
    copy_plugin(clone)
    assert host.run(CLAUDE, "plugin", "update", "abstract@abstract").returncode == 0
    undo = bash(f'sh "{clone}/scripts/run.sh" undo.py {change} --yes --commit')
    session = host.session("Undo it", turns=[undo, say("Undone.")])

    assert __version__ in host.run(CLAUDE, "plugin", "list").stdout
    assert [failed for _, failed in session.results] == [False], session.results
    assert (snapshot(project), git(project, "status", "--short")) == (before, "")
    kept = {run["id"] for run in job("runs", "--days", 0, "--json").json["runs"]}
    assert runs <= kept and len(runs) == 15
    with store.connect() as db:
        assert [tuple(row) for row in db.execute("SELECT run, rating FROM ratings")] == [(min(runs), 2)]

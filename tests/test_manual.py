"""The manual says what the product does."""

import os
import re
import subprocess
import sys

import pytest

from abstract.text import markdown
from support import ROOT, manual
from support.host import CLAUDE
from support.repos import commit_all, copy_plugin, git

README = (ROOT / "README.md").read_text()
COMMANDS = [line for block in re.findall(r"(?s)```sh\n(.*?)```", README) for line in block.splitlines()]
PAGES = [ROOT / "README.md", ROOT / "evals/README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_each_readme_command_is_run_by_a_test():
    """`tests/run` is what is running now."""
    assert [line for line in COMMANDS if not line.startswith(("python3 ", "claude ", "rm "))] == ["tests/run"]


@pytest.mark.install
def test_the_scripts_run_from_a_fresh_clone_on_a_python_with_no_packages(tmp_path, home, monkeypatch):
    commit_all(copy_plugin(tmp_path / "origin"))
    git(tmp_path, "clone", "-q", "origin", "a fresh clone")
    clone, bare = tmp_path / "a fresh clone", tmp_path / "bare"
    (home / "abstract").symlink_to(clone)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", bare], check=True)
    monkeypatch.delenv("ABSTRACT_NO_INSTALL")
    env = {**os.environ, "PATH": f"{bare}/bin:{os.environ['PATH']}", "TMPDIR": str(tmp_path)}

    scripts = [line for line in COMMANDS if line.startswith("python3 ")]
    results = [subprocess.run(line, shell=True, cwd=clone, env=env, capture_output=True, text=True) for line in scripts]

    assert [(result.args, result.stderr) for result in results if result.returncode] == []
    assert [shown for shown in re.findall(r"(?s)```text\n(.*?)```", README) if shown not in results[0].stdout] == []
    assert "installing PyYAML" in results[0].stderr
    (shop,) = tmp_path.glob("abstract-example-*/shop")
    assert git(shop, "log", "-1", "--format=%s").startswith("improve(project): release-notes")
    assert git(clone, "status", "--short") == ""
    assert subprocess.run([bare / "bin/python", "-c", "import yaml"], capture_output=True).returncode == 1


def test_installing_and_uninstalling(host, home, config):
    host.project = copy_plugin(home / "a clone")
    install, *uninstall = (line for line in COMMANDS if line.startswith(("claude ", "rm ")))

    assert host.run("bash", "-c", install).returncode == 0
    assert "abstract@abstract" in host.run(CLAUDE, "plugin", "list").stdout
    assert host.run("python3", "scripts/runs.py").returncode == 0
    assert [host.run("bash", "-c", line).returncode for line in uninstall] == [0, 0]

    assert "abstract" not in host.run(CLAUDE, "plugin", "list").stdout
    assert not (config / "abstract").exists()
    assert not (config / "plugins/cache/abstract").exists()


@pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)
def test_the_generated_parts_are_current(page):
    assert page.read_text() == manual.renewed(page.read_text()), manual.__doc__


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_no_link_is_dead(page):
    dead = []
    for link in markdown.parse(page.read_text()).links:
        name, _, anchor = link.target.partition("#")
        target = page.parent / name if name else page
        if "://" not in name and not (target.exists() and (not anchor or anchor in anchors(target))):
            dead.append(link.target)
    assert dead == []


def anchors(page):
    return markdown.anchors(markdown.parse(page.read_text()).headings)


def test_the_readme_leads_to_every_page():
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in README] == []

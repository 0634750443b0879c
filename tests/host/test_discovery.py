"""In each layout, discovery finds what Claude Code itself lists."""

import json
import shutil

import pytest

from abstract.skill import discovery
from support import ROOT
from support.host import CLAUDE
from support.repos import commit_all, git, write
from support.scripted_api import bash, say, use


def kit(folder, name):
    """A skill, a command and an agent. The marker tells them from the host's own."""
    for file in (f"skills/zz-s-{name}/SKILL.md", f"commands/zz-c-{name}.md"):
        write(folder / file, "---\ndescription: Does it.\n---\nDo it.\n")
    write(folder / f"agents/zz-a-{name}.md", f"---\nname: zz-a-{name}\ndescription: Does it.\n---\nDo it.\n")


def plugin(folder):
    kit(folder, "in")
    write(folder / ".claude-plugin/plugin.json", json.dumps({"name": folder.name}))
    return folder


def listed(session):
    loaded = [event for event in session.events if event.get("subtype") == "init"][-1]
    return {name for name in loaded["slash_commands"] + loaded["agents"] if "zz-" in name}


def found(project):
    components = discovery.installed(project)
    assert [each.name for each in components if each.misplaced] == []
    return {each.name for each in components}


def test_a_monorepo_with_nested_and_added_folders(host, home, config, project):
    api = host.project = project / "apps/api"
    for folder in (home, project, project / "apps", api, api / "jobs", api / "built", project / "apps/web"):
        kit(folder / ".claude", folder.name)
    kit(api / "jobs/.claude", "api")
    write(project / ".gitignore", "built/\n")
    commit_all(project)
    for name in ("added", "only-readable"):
        kit(home / name / ".claude", name)
    write(config / "settings.json", json.dumps({"permissions": {"additionalDirectories": ["~/only-readable"]}}))
    reads = [use("Read", file_path=str(write(api / name / "notes.txt", "Notes"))) for name in ("jobs", "built")]

    session = host.session(
        "Read", "Go on", turns=[reads, say("Read."), say("Ok.")], flags=["--add-dir", home / "added"]
    )

    assert {"zz-a-project", "zz-c-apps", "zz-s-jobs", "jobs:zz-s-api", "zz-c-added"} <= listed(session)
    assert found(api) == listed(session)


@pytest.mark.parametrize("place", ["../beside", ".claude/worktrees/inside"])
def test_a_work_tree_takes_what_it_lacks_from_the_main_one(place, host, project):
    kit(project / ".claude", "main")
    write(project / ".gitignore", ".claude/skills/\n.claude/agents/\n")
    commit_all(project)
    host.project = (project / place).resolve()
    git(project, "worktree", "add", "-q", host.project)
    write(project / ".claude/commands/zz-c-later.md", "Do it.")

    session = host.session("Hello", turns=[say("Hello.")])

    assert found(host.project) == listed(session) == {"zz-s-main", "zz-c-main", "zz-a-main"}


def test_each_way_of_loading_a_plugin(host, home, config, project, monkeypatch):
    for name, value in (("CACHE_DIR", home / "moved"), ("DIRS", plugin(home / "by-variable"))):
        monkeypatch.setenv(f"CLAUDE_CODE_PLUGIN_{name}", str(value))
        host.env[f"CLAUDE_CODE_PLUGIN_{name}"] = str(value)
    plugin(home / "shop/kits/sold")
    offer = {"name": "shop", "owner": {"name": "Shop"}, "plugins": [{"name": "sold", "source": "sold"}]}
    write(home / "shop/.claude-plugin/marketplace.json", json.dumps({**offer, "metadata": {"pluginRoot": "./kits"}}))
    write(config / "settings.json", json.dumps({"enabledPlugins": {"off@skills-dir": False}}))
    write(config / ".claude.json", json.dumps({"projects": {str(project): {"hasTrustDialogAccepted": True}}}))
    for command in (("marketplace", "add", home / "shop"), ("install", "sold@shop")):
        assert host.run(CLAUDE, "plugin", *command).returncode == 0
    for folder in (config / "skills/mine", config / "skills/off", project / ".claude/skills/ours"):
        plugin(folder)

    session = host.session("Hello", turns=[say("Hello.")])

    assert {name.partition(":")[0] for name in listed(session)} == {"by-variable", "sold", "mine", "ours"}
    assert found(project) == listed(session)
    assert discovery.find("sold:zz-s-in", discovery.installed()).root.is_relative_to(home / "shop/kits")


def test_a_job_inside_a_session_knows_the_folders_on_its_command_line(host, home, needs):
    needs(shutil.which("ps"), "ps")
    kit(home / "an added folder/.claude", "added")
    review = bash(f'sh "{ROOT}/scripts/run.sh" review.py --format json > reviewed.json')

    session = host.session(
        "Review",
        turns=[review, say("Done.")],
        plugins=[plugin(home / "my plugins/trial")],
        flags=["--add-dir", home / "an added folder"],
    )

    reviewed = json.loads((host.project / "reviewed.json").read_text())["skills"]
    assert {each["name"] for each in reviewed} == listed(session)
    assert len(listed(session)) == 6

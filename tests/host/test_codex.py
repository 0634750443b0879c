"""The real Codex runs a skill, and its sessions are read."""

import re

import pytest

from abstract.skill import discovery
from support import codex
from support.repos import write
from support.scripted_api import bash, say

pytestmark = pytest.mark.host

HEADER = "---\nname: {0}\ndescription: Lists recent commits. Use when asked what changed.\n---\n"
SKILL = HEADER.format("recent") + "\n# Recent\n\n1. Run `ls --newest`.\n2. Summarise it.\n"
FAILS = [{"shell": "ls --newest"}, {"shell": "ls -t"}, "Nothing changed."]
EXEC = ("exec", "--skip-git-repo-check")


@pytest.fixture(autouse=True)
def installed(needs):
    needs(codex.CODEX.exists(), "Codex, which tests/run installs")


def test_a_command_that_fails_in_codex_is_traced_to_its_line_and_pools_with_claude_code(home, project, job, host):
    file = project / ".agents/skills/recent/SKILL.md"
    write(file, SKILL)
    (project / ".claude").mkdir()
    (project / ".claude/skills").symlink_to(project / ".agents/skills")
    codex.run(home, project, *EXEC, "$recent since Monday", turns=FAILS)
    picked = [{"shell": "sed -n '1,200p' .agents/skills/recent/SKILL.md"}, *FAILS]
    codex.run(home, project, *EXEC, "--model", "gpt-5.5", "What changed?", turns=picked)
    host.session("/recent", turns=[bash("ls --newest"), bash("ls -t"), say("Nothing changed.")])

    runs = job("runs", "--json").json["runs"]
    assert [(run["skill"], run["host"], run["route"], run["outcome"]) for run in runs] == [
        ("recent", "codex", "typed", "partial"),
        ("recent", "codex", "read", "partial"),
        ("recent", "claude-code", "typed", "partial"),
    ]
    assert len({run["version"] for run in runs}) == 1
    first = job("improve_skills", "--dry-run", "--json").json["opportunities"][0]["evidence"][0]
    assert (first["line"], first["quote"], len(first["runs"])) == (8, "1. Run `ls --newest`.", 3)
    assert file.samefile(first["file"])


def test_the_skills_found_are_those_that_codex_lists(home, project):
    (project / ".git/objects").mkdir(parents=True)
    write(project / ".git/HEAD", "ref: refs/heads/main\n")
    folders = {
        "top": project / ".agents/skills",
        "nested": project / ".agents/skills/group",
        "near": project / "app/.agents/skills",
        "beside": project / "other/.agents/skills",
        "own": project / ".codex/skills",
        "personal": home / ".agents/skills",
        "older": home / ".codex/skills",
    }
    for name, folder in folders.items():
        write(folder / name / "SKILL.md", HEADER.format(name))

    listing = codex.run(home, project / "app", "debug", "prompt-input")
    listed = set(re.findall(r"- ([\w-]+): [^\\]*?\(file: ", listing)) & folders.keys()
    assert listed == {found.name for found in discovery.installed(project / "app")} == folders.keys() - {"beside"}

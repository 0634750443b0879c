from abstract.runs import versions
from support import ROOT
from support.repos import write
from support.scripted_api import as_written, bash, say, use
from support.sessions import stored_runs

SKILL = """---
description: Deploys.
arguments: [target]
allowed-tools: Bash(date *)
---
Deploy $ARGUMENTS to prod, $target first ($0, $1), from ${CLAUDE_SKILL_DIR} in ${CLAUDE_PROJECT_DIR}.
It is now !`date +%N` in ${CLAUDE_SESSION_ID}.
"""


def test_runs_of_one_file_share_its_version_whatever_the_host_filled_in(host, project):
    skill = write(project / ".claude/skills/deploy/SKILL.md", SKILL)
    agent = write(project / ".claude/agents/helper.md", "---\nname: helper\ndescription: Helps.\n---\nHELPER-BODY\n")
    delegate = use("Agent", subagent_type="helper", description="help", prompt="help", run_in_background=False)
    turns = [say("1"), say("2"), use("Skill", skill="deploy", args='"a b" c'), delegate, say("3")]

    host.session("/deploy prod", "/deploy", "go", turns=turns, routes={"HELPER-BODY": [bash("true"), say("ok")]})

    assert [(run.skill, run.route, run.version, run.tool_calls, run.outcome) for run in stored_runs()] == [
        ("deploy", "typed", versions.of_file(skill), 0, "success"),
        ("deploy", "typed", versions.of_file(skill), 0, "success"),
        ("deploy", "model", versions.of_file(skill), 1, "success"),
        ("helper", "model", versions.of_file(agent), 1, "success"),
    ]


def test_evaluate_skill_rates_the_last_run_without_asking_for_approval(host, project, job):
    write(project / ".claude/skills/deploy/SKILL.md", "---\ndescription: Deploys.\n---\nDeploy.\n")
    fill = {
        "<id>": lambda request: request.results[-1][0].split('"id": "')[1][:16],
        "<rating>": 2,
        "<friction>": "it didn'\\''t ask",
        "<suggestion>": "--dry-run first",
    }
    turns = [say("1"), as_written("<selection>", {"<selection>": ""}), as_written("--rating", fill), say("Rated.")]

    session = host.session("/deploy", "/abstract:evaluate-skill 2", turns=turns, plugins=[ROOT], allow="")

    assert session.denials == []
    (run,) = job("runs", "--skill", "deploy", "--json").json["runs"]
    assert (run["outcome"], run["reasons"]) == ("failure", ["Rated 2 of 5: it didn't ask"])

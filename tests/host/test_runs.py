from abstract.runs import versions
from support import ROOT
from support.repos import commit_all, write
from support.scripted_api import as_written, bash, launch, say, use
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
    delegate = launch("helper")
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


def test_a_gated_skill_is_one_run_with_its_broken_command_and_its_correction(host, project):
    text = "1. Draft the list, and ask for approval.\n2. Run `git log --no-merge`.\n"
    write(project / ".claude/skills/prices/SKILL.md", f"---\ndescription: Lists prices.\n---\n{text}")
    commit_all(project)
    turns = [say("Here is the draft. May I go on?"), bash("git log --no-merge"), say("It failed."), say("Sorry.")]

    host.session("/prices", "approved", "that's wrong, you forgot the wholesale list", turns=turns)

    (run,) = stored_runs()
    assert (run.turns, [mark.kind for mark in run.marks if mark.counts]) == (2, ["broken-command", "correction"])


def test_an_agent_that_is_refused_for_having_no_known_tool_failed_to_load(host, project):
    write(
        project / ".claude/agents/helper.md", "---\nname: helper\ndescription: Helps.\ntools: read, grep\n---\nHelp.\n"
    )
    delegate = launch("helper")

    host.session("go", turns=[delegate, say("Refused.")])

    assert [(run.skill, [mark.kind for mark in run.marks]) for run in stored_runs()] == [("helper", ["load-error"])]

"""From a real history to a committed improvement, and back."""

import re

import pytest
import yaml

from support import example
from support.repos import copy_plugin, git, snapshot
from support.scripted_api import as_written, bash, launch, printed, say, use

AGENT = "You read the runs of one skill"


def propose_as_the_agent_is_shown(request):
    """The agent's own example, heredoc and all, is written for this very skill."""
    block = re.search(r"(?s)````bash\n(.*?)\n````", request.text)[1]
    blanks = {"<plan>": printed(r"Plan: (/.+)"), "<evidence id>": printed(r"Evidence (e\w{6}):")}
    for blank, value in blanks.items():
        block = block.replace(blank, value(request))
    return bash(block.replace("<bump>", "patch"))


def start(skill):
    """The agent runs the line that it was given."""
    return lambda request: bash(re.search(rf"start: (.*{skill}.*)", request.text)[1])


def record_as_the_agent_is_shown(lessons=lambda request: []):
    def turn(request):
        packet = request.results[0][0]
        skill, runs = re.search(r"# Audit of (\S+)", packet)[1], re.findall(r"== run (\w+)", packet)
        command = request.command("--record").replace("<name>", skill)
        return bash(f"{command}\n{yaml.safe_dump({'skill': skill, 'runs': runs, 'lessons': lessons(request)})}LESSONS")

    return turn


def propose(current, suggested):
    def turn(request):
        call = propose_as_the_agent_is_shown(request)["input"]["command"].replace("SKILL.md:12:12", "SKILL.md")
        call = call.replace("git log <tag>..HEAD --no-merge --format=%s", current)
        return bash(call.replace("git log <tag>..HEAD --no-merges --format=%s", suggested))

    return turn


def hand_back(request):
    return say(request.results[-1][0])


def improve(skill):
    return lambda request: launch("abstract:skill-improver", printed(rf"start: .*{skill}.*")(request))


CHOICE = printed(r"Choice: (\S+@\w{10})")
RANK = as_written("improve_skills", {"<selection>": ""})
APPLY = as_written("apply_proposals", {"<chosen>": CHOICE, "--decline <declined>": ""})
FIX_THE_FLAG = [start("release-notes"), record_as_the_agent_is_shown(), propose_as_the_agent_is_shown, hand_back]


@pytest.fixture
def shop(host, home, project):
    host.install(copy_plugin(home / "plugin source"))
    example.set_up(project)
    return project


def test_a_broken_skill_is_ranked_first_fixed_committed_and_restored(host, shop, job):
    example.play(host)
    before = snapshot(shop / ".claude")

    def nothing_has_changed_yet():
        assert snapshot(shop / ".claude") == before

    session = host.session(
        "/abstract:improve-skills",
        nothing_has_changed_yet,
        "Yes, apply it.",
        turns=[RANK, improve("release-notes"), say("Apply?"), APPLY, say("Done.")],
        routes={AGENT: FIX_THE_FLAG},
    )

    assert [text for text, failed in session.results if failed] == []
    ranking, proposal, applied = (text for text, _ in session.results)
    ranked = re.findall(r"(?m)^\d\. ([\w:-]+): ", ranking)
    assert ranked == ["release-notes", "commit-message", "triage-bug", "api-docs"]
    assert "SKILL.md:12\n     | git log <tag>..HEAD --no-merge --format=%s" in ranking
    assert "+   git log <tag>..HEAD --no-merges --format=%s" in proposal
    skill = ".claude/skills/release-notes/SKILL.md"
    original = before["skills/release-notes/SKILL.md"][0].decode()
    assert (shop / skill).read_text() == original.replace("--no-merge", "--no-merges").replace("1.2.0", "1.2.1")
    assert git(shop, "show", "--name-only", "--format=") == skill
    assert "unrecognized argument: --no-merge (3 runs: " in git(shop, "log", "-1", "--format=%B")

    assert job("undo", re.search(r"Change: (\w+)", applied)[1], "--yes").code == 0
    assert snapshot(shop / ".claude") == before


def test_runs_with_no_error_lead_through_a_lesson_to_a_commit(host, shop, job):
    wishes = ("Could that be a table?", "Two columns would read better", "Als Tabelle, bitte")
    for wish in wishes:
        turns = [as_written("grep"), say("- `prices`: the price of each item"), say("| `prices` | the price |")]
        host.session("/api-docs total", wish, turns=turns)
    assert job("improve_skills", "--skill", "api-docs", "--json").json["opportunities"] == []

    def lessons(request):
        cited = re.findall(r"(?s)== run (\w+).*?person, next[^:]*: ([^\n]+)", request.results[0][0])
        citations = [{"run": run, "quote": quote} for run, quote in cited]
        return [{"lesson": "The person wants a table, and gets a list.", "line": 14, "citations": citations}]

    edit = propose("2. Describe each argument and the result.", "2. Describe each argument and the result in a table.")
    session = host.session(
        "/abstract:improve-skills",
        "Yes.",
        turns=[RANK, improve("api-docs"), say("Apply?"), APPLY, say("Done.")],
        routes={AGENT: [start("api-docs"), record_as_the_agent_is_shown(lessons), edit, hand_back]},
    )

    assert "In 3 of 3 runs: The person wants a table" in session.results[1][0]
    assert "the result in a table." in git(shop, "show", "--format=")
    assert re.search(r"- Addresses: lesson:\w+", git(shop, "log", "-1", "--format=%B"))
    assert job("improve_skills", "--skill", "api-docs", "--json").json["to_improve"] == []


def test_the_command_may_read_and_draft_unasked_but_not_write(host, shop):
    host.session("/release-notes v1.0", turns=example.release_notes())
    before = snapshot(shop / ".claude")
    rank = as_written("improve_skills", {"<selection>": "--skill release-notes --top 1 --threshold 1 --days 7"})

    session = host.session(
        "/abstract:improve-skills --auto-implement",
        turns=[rank, improve("release-notes"), APPLY, say("It needs your approval.")],
        routes={AGENT: FIX_THE_FLAG},
        allow="",
    )

    denied = [re.search(r"\w+\.py", denial["tool_input"]["command"])[0] for denial in session.denials]
    assert denied == ["apply_proposals.py"]
    assert "## Improvement Proposal: release-notes" in session.results[1][0]
    assert snapshot(shop / ".claude") == before


def test_a_declined_proposal_is_not_offered_again(host, shop, job):
    host.session("/release-notes v1.0", turns=example.release_notes())
    decline = as_written("apply_proposals", {"<chosen>": "", "<declined>": CHOICE})
    turns = [RANK, improve("release-notes"), say("Apply?"), decline, say("Noted.")]

    host.session("/abstract:improve-skills", "No.", turns=turns, routes={AGENT: FIX_THE_FLAG})

    ranking = job("improve_skills", "--skill", "release-notes", "--json").json
    assert (ranking["opportunities"], ranking["to_improve"]) == ([], [])
    assert "you declined" in ranking["deferred"][0]["held"]


def test_fix_workflow_fixes_what_just_went_wrong_in_this_session(host, shop):
    diagnose = as_written("fix_workflow", {"<flags>": "--focus skills"}, "\n\nEND_OF_WORDS")
    turns = [*example.release_notes(), diagnose, improve("release-notes"), say("Apply?"), APPLY, say("Done.")]

    session = host.session(
        "/release-notes v1.0", "/abstract:fix-workflow", "Yes.", turns=turns, routes={AGENT: FIX_THE_FLAG}
    )

    assert "release-notes: broken command, in 1 of 1 run" in session.results[2][0]
    assert "triage-bug" not in session.results[2][0]
    assert git(shop, "log", "-1", "--format=%s") == "improve(project): release-notes - Spell the flag as git does"


def test_a_request_in_plain_words_ends_in_a_diff_with_no_plan_file_and_no_prompt(host, shop):
    words = "change api-docs to check twice; it's $(important)"
    hand_in = as_written("fix_workflow", {"<name>": "api-docs"}, f"\n{words}\nEND_OF_WORDS")
    edit = propose("against the code before", "against the code twice before")

    session = host.session(
        words,
        turns=[use("Skill", skill="abstract:skill-improver"), hand_in, improve("api-docs"), say("Apply?")],
        routes={AGENT: [start("api-docs"), edit, hand_back]},
        allow="Skill",
    )

    assert session.denials == []
    assert "+3. Check each statement against the code twice" in session.results[-1][0]


def test_aggregate_logs_writes_the_learnings(host, shop, config):
    host.session("/release-notes v1.0", turns=example.release_notes())

    host.session("/abstract:aggregate-logs", turns=[as_written("aggregate", {"<days>": 30}), say("Done.")], allow="")

    assert "| `release-notes` | 1 | 0.0% |" in (config / "skills/LEARNINGS.md").read_text()

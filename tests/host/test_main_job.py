"""From a real history to a committed improvement, and back."""

import re

import pytest

from support import example
from support.repos import copy_plugin, git, snapshot
from support.scripted_api import as_written, bash, say, use

AGENT = "You draft the edits for one skill"


def printed(pattern):
    """What a script last printed in that form."""
    return lambda request: re.findall(pattern, request.text)[-1]


def propose_as_the_agent_is_shown(request):
    """The agent's own example, heredoc and all, is written for this very skill."""
    block = re.search(r"(?s)````bash\n(.*?)\n````", request.text)[1]
    blanks = {"<plan>": printed(r"PLAN=(.+)"), "<evidence id>": printed(r"Evidence (e\w{6}):")}
    for blank, value in blanks.items():
        block = block.replace(blank, value(request))
    return bash(block.replace("<bump>", "patch"))


def drafting():
    plan = printed(r"plan: (.*release-notes\.md)")
    launch = {"description": "Draft", "subagent_type": "abstract:skill-improver", "run_in_background": False}
    agent = [
        as_written("show_evidence", {"<plan>": printed(r"PLAN=(.+)")}),
        propose_as_the_agent_is_shown,
        lambda request: say(request.results[-1][0]),
    ]
    return lambda request: use("Agent", prompt=f"PLAN={plan(request)}", **launch), {AGENT: agent}


PROPOSAL = {"<proposal>": printed(r"Proposal: (/.*\.md)")}
APPLY = as_written("--expect", {**PROPOSAL, "<bump>": printed(r"Bump: (\w+)"), "<digest>": printed(r"Digest: (\w+)")})
LIST_DOUBTS = as_written("corrections.py.* --json", {"<--skill and --days, if given>": ""})


@pytest.fixture
def shop(host, home, project):
    host.install(copy_plugin(home / "plugin source"))
    example.set_up(project)
    return project


def test_a_broken_skill_is_ranked_first_mended_committed_and_restored(host, shop, job):
    example.play(host)
    before = snapshot(shop / ".claude")
    launch, routes = drafting()

    def nothing_has_changed_yet():
        assert snapshot(shop / ".claude") == before

    session = host.session(
        "/abstract:improve-skills",
        nothing_has_changed_yet,
        "Yes, apply it.",
        turns=[
            LIST_DOUBTS,
            as_written("improve_skills", {"<selection>": ""}),
            launch,
            say("Apply?"),
            APPLY,
            say("Done."),
        ],
        routes=routes,
    )

    assert [text for text, failed in session.results if failed] == []
    _, ranking, proposal, applied = (text for text, _ in session.results)
    assert re.findall(r"(?m)^\d\. ([\w:-]+): ", ranking) == ["release-notes", "triage-bug", "api-docs"]
    assert "SKILL.md:12\n     | git log <tag>..HEAD --no-merge --format=%s" in ranking
    assert "commit-message" not in ranking and "run-tests" not in ranking
    assert "+   git log <tag>..HEAD --no-merges --format=%s" in proposal
    skill = ".claude/skills/release-notes/SKILL.md"
    original = before["skills/release-notes/SKILL.md"][0].decode()
    assert (shop / skill).read_text() == original.replace("--no-merge", "--no-merges").replace("1.2.0", "1.2.1")
    assert git(shop, "show", "--name-only", "--format=") == skill
    assert "unrecognized argument: --no-merge (3 runs: " in git(shop, "log", "-1", "--format=%B")

    assert job("undo", re.search(r"Change: (\w+)", applied)[1], "--yes").code == 0
    assert snapshot(shop / ".claude") == before


def test_the_command_may_read_and_draft_unasked_but_not_write(host, shop):
    host.session("/release-notes v1.0", turns=example.release_notes())
    before = snapshot(shop / ".claude")
    launch, routes = drafting()
    rank = as_written("improve_skills", {"<selection>": "--skill release-notes --top 1 --threshold 1 --days 7"})

    session = host.session(
        "/abstract:improve-skills --auto-implement",
        turns=[LIST_DOUBTS, rank, launch, APPLY, say("It needs your approval.")],
        routes=routes,
        allow="",
    )

    assert [re.search(r"\w+\.py", denial["tool_input"]["command"])[0] for denial in session.denials] == [
        "apply_plan.py"
    ]
    assert "## Improvement Proposal: release-notes" in session.results[2][0]
    assert snapshot(shop / ".claude") == before


def test_a_doubtful_remark_counts_once_the_model_confirms_it(host, shop):
    doubts = ("Hmm, die Preise sind doch in Cent?", "Et pour les remises, c'est pareil ?")
    host.session("/api-docs total", doubts[0], "/api-docs total", doubts[1], turns=[say("In dollars."), say("Ok.")] * 2)

    def doubt(word):
        return printed(rf'(?s)"id": "(\w+)",(?:(?!"id":).)*{word}')

    settle = as_written("--confirm", {"<confirmed ids>": doubt("Preise"), "<dismissed ids>": doubt("remises")})
    rank = as_written("improve_skills", {"<selection>": "--skill api-docs"})
    session = host.session("/abstract:improve-skills", turns=[LIST_DOUBTS, settle, rank, say("Done.")], allow="")

    assert "api-docs: correction, in 1 of 2 runs" in session.results[-1][0]


def test_a_declined_proposal_is_not_offered_again(host, shop, job):
    host.session("/release-notes v1.0", turns=example.release_notes())
    launch, routes = drafting()
    turns = [
        as_written("improve_skills", {"<selection>": ""}),
        launch,
        say("Apply?"),
        as_written("--decline", PROPOSAL),
    ]

    host.session("/abstract:improve-skills", "No.", turns=[*turns, say("Noted.")], routes=routes)

    ranking = job("improve_skills", "--skill", "release-notes", "--json").json
    assert ranking["opportunities"] == []
    assert "you declined" in ranking["deferred"][0]["held"]


def test_fix_workflow_mends_what_just_went_wrong_in_this_session(host, shop):
    launch, routes = drafting()
    turns = [*example.release_notes(), as_written("fix_workflow", {"<flags>": "--focus skills"}), launch, say("Apply?")]

    session = host.session(
        "/release-notes v1.0", "/abstract:fix-workflow", "Yes.", turns=[*turns, APPLY, say("Done.")], routes=routes
    )

    assert "release-notes: broken command, in 1 of 1 run" in session.results[2][0]
    assert "triage-bug" not in session.results[2][0]
    assert git(shop, "log", "-1", "--format=%s") == "improve(project): release-notes - Spell the flag as git does"


def test_aggregate_logs_writes_the_learnings(host, shop, config):
    host.session("/release-notes v1.0", turns=example.release_notes())

    host.session("/abstract:aggregate-logs", turns=[as_written("aggregate", {"<days>": 30}), say("Done.")], allow="")

    assert "| `release-notes` | 1 | 0.0% |" in (config / "skills/LEARNINGS.md").read_text()

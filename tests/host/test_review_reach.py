"""Each rule on loading and reach, confirmed: the review's finding, and the real host's behaviour, on the same files."""

import json
import re

import pytest

from abstract.hosts.claude import built_ins
from abstract.review import engine
from abstract.skill import discovery, listing
from support.repos import git, write
from support.scripted_api import launch, say, use


def skill(project, name, keys="", body="Body"):
    write(project / f".claude/skills/{name}/SKILL.md", f"---\ndescription: does {name}\n{keys}\n---\n{body}\n")


def agent(project, name, keys):
    write(project / f".claude/agents/{name}.md", f"---\nname: {name}\ndescription: d\n{keys}\n---\nI am {name}.\n")


def flagged(project, rule):
    reviews = engine.review_all(discovery.under([project]))[0]
    return {r.name for r in reviews if any(f.rule == rule and f.severity != "note" for f in r.findings)}


def sent_to(session, marker):
    return next(request for request in session.requests if marker in request.text)


def test_what_cannot_be_invoked(host, project):
    write(project / ".claude/skills/loose.md", "---\ndescription: d\n---\nBody")
    write(project / ".claude/skills/bare/notes.md", "Body")
    skill(project, "locked", "user-invocable: false\ndisable-model-invocation: true", "LOCKED BODY")
    skill(project, "typed", "disable-model-invocation: true")
    skill(project, "clear", body="MY OWN CLEAR")
    skill(project, "fine")
    names = ["loose", "bare", "locked", "typed", "absent", "fine"]
    for name in names:
        skill(project, f"calls-{name}", body=f"Invoke the `{name}` skill.")

    turns = [*(use("Skill", skill=name) for name in names), launch("nobody"), say("Done.")]
    session = host.session("Go", "/locked", "/clear", turns=turns)

    assert [is_error for _, is_error in session.requests[len(turns) - 1].results] == [True] * 5 + [False, True]
    assert "LOCKED BODY" not in json.dumps(session.requests)
    assert "MY OWN CLEAR" in session.requests[-1].text
    assert flagged(project, "broken-call") == {f"calls-{name}" for name in names[:5]}
    rules = ("misplaced-skill", "unreachable", "hides-built-in")
    assert [flagged(project, rule) for rule in rules] == [{"loose", "bare"}, {"locked"}, {"clear"}]


def test_an_agents_tools_and_preloads(host, project):
    skill(project, "open", body="OPEN BODY")
    skill(project, "typed", "disable-model-invocation: true", "TYPED BODY")
    agent(project, "lower", "tools: read, grep")
    agent(project, "partly", "tools: Read, bash\nskills: [open, typed, absent]")

    session = host.session("Go", turns=[launch("lower"), launch("partly"), say("Done.")], routes={"I am": [say("ok")]})

    child = sent_to(session, "I am partly")
    assert [is_error for _, is_error in session.results] == [True, False]
    assert ([tool["name"] for tool in child["tools"]], re.findall(r"\w+ BODY", child.text)) == (["Read"], ["OPEN BODY"])
    assert (flagged(project, "unknown-tool"), flagged(project, "broken-call")) == ({"lower", "partly"}, {"partly"})


def test_a_plugins_agent_needs_its_full_name(host, project):
    write(project / "kit/.claude-plugin/plugin.json", '{"name": "kit"}')
    write(project / "kit/agents/clerk.md", "---\nname: clerk\ndescription: d\n---\nI am the clerk.")
    write(project / "kit/commands/call.md", '---\ndescription: d\n---\nAgent(subagent_type: "clerk")')
    write(project / "kit/skills/fork/SKILL.md", "---\ndescription: d\ncontext: fork\nagent: clerk\n---\nFORKED")

    turns = [launch("clerk"), use("Skill", skill="kit:fork"), say("Done.")]
    session = host.session("Go", turns=turns, routes={"FORKED": [say("ok")]}, plugins=[project / "kit"])

    assert session.results[0][1]
    is_lost = "I am the clerk." not in sent_to(session, "FORKED").text
    assert flagged(project, "broken-call") == {"kit:call", *["kit:fork"] * is_lost}


def test_the_review_foretells_which_inline_commands_abort_the_load(host, project):
    cases = [
        ("", "!`git status --short | head -1`"),
        ("", "!`git config user.name`"),
        ("", "```markdown\nSay !`sh run.sh`\n```"),
        ("", "Type `hi !` and `sh run.sh`"),
        ("Bash(sh:*)", "!`sh run.sh 2>/dev/null`"),
        ("Bash(sh)", "!`sh run.sh`"),
        ("bash", "!`sh run.sh`"),
        ("Bash(sh *)", "!`sh run.sh && bash run.sh`"),
        ("Bash(sh *)", "!`echo $(sh run.sh)`"),
        ("Bash", "!`echo $(sh run.sh)`"),
    ]
    git(project, "init", "-q")
    write(project / "run.sh", "echo ran\n")
    for number, (grant, body) in enumerate(cases):
        skill(project, f"s{number}", f"allowed-tools: {grant}", f"LOADED-{number}\n{body}")

    sent = json.dumps(host.session(*(f"/s{number}" for number in range(len(cases))), allow="").requests)

    aborted = {f"s{number}" for number in range(len(cases)) if f"LOADED-{number}" not in sent}
    assert flagged(project, "ungranted-shell") == aborted == {"s1", "s2", "s5", "s6", "s7", "s8"}


def test_forks_and_arguments(host, project):
    agent(project, "clerk", "")
    skill(project, "forked", "context: fork", "FORKED\nUse AskUserQuestion.")
    skill(project, "inline", "agent: clerk", "The fee is $1 per row. Save as ${1:-out.txt}.")
    turns = [use("Skill", skill="forked"), use("Skill", skill="inline", args="a b"), say("Done.")]

    session = host.session(
        "Go", turns=turns, routes={"FORKED": [say("ok")]}, flags=["--permission-prompt-tool", "stdio"]
    )

    asks = [built_ins.QUESTION_TOOL in str(r["tools"]) for r in (session.requests[0], sent_to(session, "FORKED"))]
    assert asks == [True, False]
    assert "The fee is b per row. Save as ${1:-out.txt}." in session.requests[-1].text
    assert "I am clerk" not in json.dumps(session.requests)
    rules = ("fork-asks", "agent-without-fork", "substituted-argument", "unfilled-argument")
    assert [flagged(project, rule) for rule in rules] == [{"forked"}, *[{"inline"}] * 3]


def test_the_hosts_own_names_are_known(host):
    [start] = [event for event in host.session("Go", turns=[say("ok")]).events if event.get("subtype") == "init"]

    assert set(start["tools"]) <= built_ins.TOOLS
    assert set(start["agents"]) <= built_ins.AGENTS
    assert set(start["skills"]) <= built_ins.SKILLS


@pytest.mark.parametrize(
    "chosen",
    [{}, {"model": "claude-sonnet-4-6"}, {"skillListingBudgetFraction": 0.004}],
)
def test_the_listing_holds_what_the_review_says(host, project, chosen):
    overrides = {"k0": "name-only", "k1": "user-invocable-only", "k2": "off"}
    write(project / ".claude/settings.json", json.dumps({**chosen, "skillOverrides": overrides}))
    for number in range(60):
        skill(project, f"k{number}", "when_to_use: " + "word " * 100)
    rules = listing.rules(project)

    lines = re.findall(r"(?m)^- k\d+\b.*", host.session("Go", turns=[say("ok")]).requests[-1].text)

    assert sum(len(line) + 1 for line in lines) == pytest.approx(rules.room, abs=600)
    entries = {component.name: listing.entry(component, given=rules) for component in discovery.installed(project)}
    assert {line for line in lines if ":" in line} <= set(entries.values())
    assert [line for line in lines if re.match(r"- k[012]\b", line)] == [entries["k0"]] == ["- k0"]

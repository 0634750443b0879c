"""Files, tools, agent types and skills that a text names."""

import pytest

from abstract.runs.judging.judge import judge
from support.judged import BASE, CWD, against, failed, ok, tool, trace

GONE = "<tool_use_error>File does not exist.</tool_use_error>"
NO_AGENT = "Agent type 'reviewer' not found. Available agents: kit:reviewer, Explore"


@pytest.mark.parametrize(
    ("text", "path", "counts"),
    [
        ("See [the guide](references/guide.md).", f"{BASE}/references/guide.md", True),
        ("Read `./guide.md` before you write or edit.", f"{BASE}/guide.md", True),
        ("If the form has fields, read forms.md.", f"{BASE}/forms.md", True),
        ("See ../shared/terms.md.", "/home/dev/.claude/skills/shared/terms.md", True),
        (f"Read {BASE}/guide.md", f"{BASE}/guide.md", True),
        ("Follow @docs/style.md closely.", f"{CWD}/docs/style.md", True),
        ("Read `docs/style.md` and write the page.", f"{CWD}/docs/style.md", True),
        ("Load `~/notes/team.md`.", "/home/dev/notes/team.md", True),
        ("Read `docs/style.md` if it exists.", f"{CWD}/docs/style.md", False),
        ("Read `docs/style.md` (optional).", f"{CWD}/docs/style.md", False),
        ("Read whichever of these are present:\n- `a.md`\n- `b.md`", f"{CWD}/b.md", False),
        ("Read `docs/style.md`.\nIf it is missing, ask.", f"{CWD}/docs/style.md", False),
        ("Lies `stil.md`, falls vorhanden.", f"{CWD}/stil.md", False),
        ("Read `a.yml` or `a.yaml`.", f"{CWD}/a.yml", False),
        ("Save the plan to `docs/plan.md`.", f"{CWD}/docs/plan.md", False),
        ("Read CLAUDE.md first.", f"{CWD}/CLAUDE.md", False),
        ("Read `docs/<topic>.md`.", f"{CWD}/docs/style.md", False),
        ("Read `docs/style.md`.", f"{CWD}/web/docs/style.md", False),
        ("Read the source.", f"{CWD}/src/a.py", False),
    ],
)
def test_a_missing_file(text, path, counts):
    found = against(trace(text, tool("Read", GONE, file_path=path)))
    assert [mark.kind for mark in found] == (["missing-file"] if counts else [])


def test_the_file_that_was_read_instead_is_the_fix():
    calls = tool("Read", GONE, file_path=f"{BASE}/ref/api.md"), tool("Read", file_path=f"{BASE}/references/api.md")
    judgement = judge(trace("# Demo\nRead ref/api.md.", *calls))
    (mark,) = judgement.marks
    assert (judgement.outcome, mark.line, mark.summary) == ("partial", 2, "ref/api.md: File does not exist.")
    assert mark.fix == f"Read {BASE}/references/api.md"


def test_a_file_that_the_run_then_makes_was_not_meant_to_be_there():
    calls = tool("Read", GONE, file_path=f"{CWD}/state.json"), tool("Write", file_path=f"{CWD}/state.json")
    assert not against(trace("Progress is in `state.json`.", *calls))


@pytest.mark.parametrize(
    "call",
    [
        failed("cat docs/style.md", "cat: docs/style.md: No such file or directory"),
        ok("head docs/style.md; ls", "head: cannot open 'docs/style.md' for reading: No such file or directory"),
    ],
)
def test_a_missing_file_read_through_the_shell(call):
    assert [mark.signature for mark in against(trace("Read `docs/style.md`.", call))] == [
        "missing-file:absent style.md"
    ]


def test_a_dead_address():
    call = tool("WebFetch", "Request failed with status code 404", url="https://example.com/api.md")
    assert against(trace("Fetch https://example.com/api.md.", call))
    assert not against(trace("Fetch the docs.", call))


@pytest.mark.parametrize(
    ("text", "call", "signature"),
    [
        ("Apply with MultiEdit.", tool("MultiEdit", "No such tool available: MultiEdit"), "unknown-tool:MultiEdit"),
        ("Edit the files.", tool("MultiEdit", "No such tool available: MultiEdit"), ""),
        ("Call `mcp__a__b`.", tool("mcp__a__b", "No such tool available: mcp__a__b"), "unknown-tool:mcp__a__b"),
        ("Call `mcp__a__b` if available.", tool("mcp__a__b", "No such tool available: mcp__a__b"), ""),
        ("Launch the reviewer agent.", tool("Agent", NO_AGENT), "unknown-agent:reviewer"),
        ('Task(subagent_type="reviewer")', tool("Task", NO_AGENT), "unknown-agent:reviewer"),
        ("Launch the `kit:reviewer` agent.", tool("Agent", NO_AGENT), ""),
        ("Think as a reviewer would.", tool("Agent", NO_AGENT), ""),
        ("Apply the `reviewer` skill.", tool("Agent", NO_AGENT), ""),
        ("Then use /tidy.", tool("Skill", "Unknown skill: tidy"), "unknown-skill:tidy"),
        ("Use kit:ship.", tool("Skill", "Skill kit:ship cannot be used with Skill tool"), "unknown-skill:kit:ship"),
        ("Hand over to the `tidy` agent.", tool("Skill", "Unknown skill: tidy"), ""),
        ("Edit `a.py`.", tool("Edit", "String to replace not found in file.", file_path=f"{CWD}/a.py"), ""),
        ("Search `src/`.", tool("Grep", "ENOENT: no such file or directory, posix_spawn 'rg'", path=f"{CWD}/src"), ""),
    ],
)  # fmt: skip
def test_an_unknown_name(text, call, signature):
    assert [mark.signature for mark in against(trace(text, call))] == ([signature] if signature else [])


def test_the_agent_that_took_the_same_prompt_is_the_fix():
    calls = [
        tool("Agent", NO_AGENT, subagent_type="reviewer", prompt="Review it"),
        tool("Agent", subagent_type="Explore", prompt="Look around"),
        tool("Agent", subagent_type="kit:reviewer", prompt="Review it"),
    ]
    assert against(trace("Launch the `reviewer` agent.", *calls))[0].fix == "Agent kit:reviewer"


@pytest.mark.parametrize("output", ["MODE=drip", "ZONE=2\nMODE=drip"])
def test_a_read_with_a_fallback_shows_nothing_to_be_missing(output):
    command = 'cat ~/x.conf 2>/dev/null || echo "MODE=drip"'
    assert not against(trace(f"Run `{command}`.", ok(command, output)))

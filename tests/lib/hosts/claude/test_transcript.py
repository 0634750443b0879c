"""The sessions recorded from Claude Code, and the runs that each must give."""

import shutil

import pytest

from support import FIXTURES, sessions
from support.sessions import install_recorded, stored_runs

REPLY = 470  # the tokens of every scripted reply
ALPHA, BETA, WORKER = "abstract:alpha", "abstract:beta", "abstract:worker"
OLD = [(ALPHA, "skill", "model", 2, 1, 3), (WORKER, "agent", "model", 1, 1, 2), (BETA, "skill", "typed", 1, 0, 2)]

# skill, kind, route, calls, errors, replies
SCENARIOS = {
    "model-invoked-skill": [(ALPHA, "skill", "model", 5, 2, 6)],
    "typed-commands": [
        (BETA, "skill", "typed", 1, 0, 2),
        ("abstract:improve-skills", "command", "typed", 0, 0, 1),
        ("abstract:vars", "skill", "typed", 0, 0, 1),
        ("abstract:dup", "command", "typed", 0, 0, 1),
        ("abstract:dup", "skill", "typed", 0, 0, 1),
        ("abstract:manual", "skill", "typed", 0, 0, 1),
    ],
    "skill-errors-and-switching": [
        (ALPHA, "skill", "model", 2, 0, 2),
        ("abstract:improve-skills", "command", "model", 2, 0, 2),
        (ALPHA, "skill", "model", 2, 0, 2),
        ("abstract:dup", "command", "model", 1, 1, 2),
    ],
    "inline-shell-and-reinvocation": [
        ("abstract:granted", "skill", "typed", 0, 0, 1),
        (ALPHA, "skill", "typed", 1, 1, 2),
        ("abstract:refs", "skill", "typed", 1, 0, 2),
        ("abstract:failing", "skill", "model", 0, 0, 0),
        ("abstract:granted", "skill", "model", 3, 1, 4),
        ("abstract:price", "skill", "typed", 0, 0, 1),
        ("abstract:ungranted", "skill", "typed", 0, 0, 0),
        ("abstract:failing", "skill", "typed", 0, 0, 0),
    ],
    "subagent-foreground": [
        (ALPHA, "skill", "model", 1, 0, 2),
        (WORKER, "agent", "model", 3, 1, 4),
        (BETA, "skill", "model", 1, 0, 2),
    ],
    "subagent-background": [
        (BETA, "skill", "model", 1, 0, 3),
        (ALPHA, "skill", "preloaded", 1, 0, 2),
        ("abstract:preload", "agent", "model", 1, 0, 2),
    ],
    "subagent-failure": [(WORKER, "agent", "model", 0, 0, 0)],
    "forked-skill": [("abstract:forked", "skill", "model", 1, 1, 2), ("abstract:forked", "skill", "typed", 1, 0, 2)],
    "permission-denied": [(ALPHA, "skill", "model", 3, 3, 4)],
    "api-error": [(ALPHA, "skill", "model", 1, 0, 1)],
    "resume-and-fork-session": [(ALPHA, "skill", "model", 1, 1, 2), (BETA, "skill", "model", 0, 0, 1)],
    "compact-and-clear": [(ALPHA, "skill", "model", 1, 1, 2), (ALPHA, "skill", "model", 0, 0, 1)],
    "stop-hook-block": [(ALPHA, "skill", "model", 1, 0, 3)],
    "tui-reject-and-interrupt": [
        (BETA, "skill", "typed", 3, 0, 4),
        (ALPHA, "skill", "model", 1, 1, 1),
        (ALPHA, "skill", "model", 1, 1, 1),
        ("abstract:improve-skills", "command", "typed", 0, 0, 0),
    ],
    "tui-background-fork": [
        ("abstract:improve-yourself", "command", "typed", 0, 0, 1),
        (ALPHA, "skill", "typed", 0, 0, 421 / REPLY),  # cut off after one of its 50 output tokens
        ("abstract:forked", "skill", "model", 1, 1, 2),
        ("abstract:forked", "skill", "typed", 0, 0, 1),
    ],
    "tui-mid-turn-message": [
        ("obs:improve-yourself", "command", "typed", 0, 0, 1),
        (ALPHA, "skill", "model", 2, 0, 3),
        ("live", "skill", "typed", 0, 0, 1),
        ("live", "skill", "typed", 0, 0, 1),
        ("obs:improve-yourself", "command", "typed", 0, 0, 1),
        ("obs:improve-yourself", "command", "typed", 0, 0, 1),
    ],
    "old-2.1.112": OLD,
    "old-2.1.200": OLD,
}


def traces(scenario):
    files = sorted((FIXTURES / "transcripts" / scenario).glob("projects/*/*.jsonl"))
    return [trace for file in files for trace in sessions.traces(file)]


def test_every_recorded_scenario_is_listed():
    assert sorted(SCENARIOS) == sorted(folder.name for folder in (FIXTURES / "transcripts").iterdir())


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_scenario_gives_its_runs_and_skips_nothing(scenario, config, job):
    install_recorded(config, scenario)

    result = job("runs", "--days", 0, "--json")

    keys = ("skill", "kind", "route", "tool_calls", "tool_errors")
    found = [(*(run[key] for key in keys), run["tokens"] / REPLY) for run in result.json["runs"]]
    assert sorted(found) == sorted(SCENARIOS[scenario])
    assert (result.json["skipped"], result.err) == ({}, "")


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [
        ("permission-denied", [("finished", ["denied"] * 3)]),
        ("api-error", [("api-error", ["ok"])]),
        ("subagent-failure", [("api-error", [])]),
        (
            "tui-reject-and-interrupt",
            [
                ("finished", ["ok"] * 3),
                ("interrupted", ["rejected"]),
                ("interrupted", ["interrupted"]),
                ("no-reply", []),
            ],
        ),
    ],
)
def test_how_runs_and_their_calls_ended(scenario, expected):
    assert [(trace.ending, [call.status for call in trace.calls]) for trace in traces(scenario)] == expected


def test_a_load_error_keeps_its_message():
    failed = [trace for trace in traces("inline-shell-and-reinvocation") if trace.ending == "load-error"]

    assert ["/nonexistent.py" in trace.error for trace in failed] == [True, False, True]
    assert "requires approval" in failed[1].error


def test_the_persons_words_reach_the_run_that_they_answer():
    assert traces("model-invoked-skill")[0].words == [("next-prompt", "no, that is wrong; try again", "Alpha done.")]
    assert traces("tui-mid-turn-message")[1].words[0][:2] == ("mid-turn", "no, stop doing that")
    assert [trace.words for trace in traces("subagent-background")] == [[], [], []]


def test_a_skill_loaded_again_has_the_text_that_was_not_repeated():
    first, second = traces("compact-and-clear")

    assert second.text == first.text == "# Alpha\n\nDo the alpha steps. See [ref](references/ref.md).\n"


def test_the_wait_before_a_rejection_is_not_active_time():
    rejected, interrupted = traces("tui-reject-and-interrupt")[1:3]

    assert (rejected.duration_ms, interrupted.duration_ms) == (57, 2524)
    assert interrupted.calls[0].timed


@pytest.mark.parametrize("scenario", ["subagent-foreground", "subagent-background", "forked-skill", "old-2.1.112"])
@pytest.mark.parametrize("fork_first", [True, False])
def test_a_fork_without_the_subagents_files_adds_nothing_and_takes_nothing(scenario, fork_first, config, tmp_path):
    install_recorded(config, scenario)
    expected = stored_runs()
    (session,) = config.glob("projects/*/*.jsonl")
    shutil.copy(session, session.with_name("fork.jsonl"))
    if fork_first:
        shutil.rmtree(config / "abstract")
        shutil.move(session, tmp_path / "later")
        stored_runs()
        shutil.move(tmp_path / "later", session)

    def facts(run):
        return run.id, run.skill, run.route, run.version, run.tool_calls, run.tool_errors, run.tokens

    assert list(map(facts, stored_runs())) == list(map(facts, expected))

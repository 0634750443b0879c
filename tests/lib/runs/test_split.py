import json

import pytest

from support.sessions import Session

REJECTION = "The user doesn't want to proceed with this tool use. The tool use was rejected."


@pytest.fixture
def session(config):
    return Session(config)


def test_a_run_ends_with_its_turn(session):
    (trace,) = session.typed().bash().say().wait(3600).user("thanks, now lint").bash("lint").say().traces()

    assert (trace.tool_calls, trace.tokens, trace.duration_ms, trace.ending) == (1, 30, 4000, "finished")
    assert trace.words == [("next-prompt", "thanks, now lint", "Done.")]


def test_a_run_in_progress_is_open(session):
    (trace,) = session.typed().ask("Bash", command="make").traces()

    assert (trace.ending, trace.calls[0].status) == ("open", "pending")


def test_calls_beside_the_skill_call_are_not_the_skills(session):
    session.user("go").ask("Skill", reply_id="one", skill="deploy").result("Launching skill: deploy")
    session.body("Deploy.", sourceToolUseID="call").ask("Read", reply_id="one", file_path="x").result().say()

    assert [(trace.tool_calls, trace.tokens) for trace in session.traces()] == [(0, 15)]


def test_the_next_prompt_is_found_past_what_nobody_typed_as_one(session):
    session.typed().say("Launched.").user("<task-notification>done</task-notification>").say("Shall I push?")
    session.user("<command-name>/model</command-name>").user("<local-command-stdout>Set</local-command-stdout>")
    session.user("<bash-input>ls</bash-input>")
    session.user([{"type": "text", "text": "<ide_opened_file>a</ide_opened_file>"}, {"type": "text", "text": "no"}])

    (trace,) = session.traces()

    assert (trace.words, trace.last_reply, trace.tokens) == ([("answer", "no", "Shall I push?")], "Shall I push?", 15)


def test_a_queued_notification_is_no_message_from_the_person(session):
    queued = {"type": "queued_command", "prompt": "<task-notification>x</task-notification>"}

    assert session.typed().record(attachment=queued, type="attachment").say().traces()[0].words == []


def test_the_prompt_that_the_model_missed_is_kept(session):
    session.user("ship it").say("What?").typed().say().user("again").invoked().say().typed().say()

    assert [trace.earlier_prompt for trace in session.traces()] == ["ship it", "", ""]


@pytest.mark.parametrize("opening", ["<command-message>model</command-message>", ""])
def test_a_built_in_is_no_run_however_it_is_announced(session, opening):
    session.user(f"{opening}<command-name>/model</command-name>")

    assert session.user("<local-command-stdout>Set</local-command-stdout>").user("hi").say().traces() == []


def test_a_command_announced_by_its_name_is_a_run_once_its_text_loads(session):
    (trace,) = session.user("<command-name>/ship</command-name>").body("Ship.").say().traces()

    assert (trace.skill, trace.kind, trace.text) == ("ship", "command", "Ship.")


def test_the_oldest_tool_for_commands_is_read(session):
    session.user("go").ask("SlashCommand", command="/ship now").result().body("Ship now.").say()

    assert [(trace.skill, trace.arguments, trace.text) for trace in session.traces()] == [("ship", "now", "Ship now.")]


def test_a_bare_name_is_completed_without_attribution(session):
    listing = {"type": "skill_listing", "content": "- kit:lint: Lints.\n- kit:ship: Ships.\n- ship: Ships too."}
    session.record(attachment=listing, type="attachment").user("go").invoked("lint", base=None).say()
    session.invoked("ship", base=None).say().invoked(
        "tidy", base="C:\\u\\plugins\\cache\\m\\box\\1.0\\skills\\tidy"
    ).say()

    assert [trace.skill for trace in session.traces()] == ["kit:lint", "ship", "box:tidy"]


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        (REJECTION, "rejected", []),
        (
            f"{REJECTION} To tell you how to proceed, the user said:\nuse pnpm",
            "rejected",
            [("rejection", "use pnpm", "")],
        ),
        (f"{REJECTION} To tell you how to proceed, the user said:\nThe user wants to clarify", "rejected", []),
        ("[Request interrupted by user for tool use]", "interrupted", []),
        ("Permission to use Bash with command rm has been denied.", "denied", []),
        ("Claude requested permissions to write to x, but you haven't granted it yet.", "denied", []),
        ("Exit code 1\nPermission to repo.git denied to deploy key", "error", []),
    ],
)
def test_older_hosts_tell_a_denial_by_its_text_alone(session, text, status, words):
    (trace,) = session.typed().bash("rm x", text, error=True).traces()

    assert (trace.calls[0].status, trace.words) == (status, words)


def test_a_result_written_before_its_call_is_paired_with_it(session):
    session.user("go").result("Launching skill: deploy").body("Deploy.", sourceToolUseID="call")
    session.wait(-3).ask("Skill", skill="deploy").result("stale", call="edit")
    session.wait(5).result("no match", error=True, call="edit").wait(-2).ask("Edit", call="edit").say()

    (trace,) = session.traces()

    assert (trace.text, [(call.status, call.output) for call in trace.calls]) == ("Deploy.", [("error", "no match")])


def test_calls_that_share_a_masked_id_are_paired_in_order(session):
    session.typed().ask("Bash", command="a").ask("Bash", command="b").result("first").result("second", error=True)

    assert [(call.input["command"], call.output) for call in session.traces()[0].calls] == [
        ("a", "first"),
        ("b", "second"),
    ]


def test_a_record_that_is_written_twice_counts_once(session):
    session.typed().bash().say().raw(session.path.read_bytes())

    assert [(trace.tool_calls, trace.tokens) for trace in session.traces()] == [(1, 30)]


@pytest.mark.parametrize(("tool", "seconds"), [("AskUserQuestion", 0), ("ExitPlanMode", 0), ("Edit", 2), ("Bash", 120)])
def test_waiting_for_the_person_is_not_active_time(session, tool, seconds):
    (trace,) = session.typed().ask(tool).wait(5000).result().say().traces()

    assert trace.duration_ms == (3 + seconds) * 1000


def test_a_call_is_timed_from_its_approval_and_calls_made_together_overlap(session):
    session.typed().ask("Bash", call="a").ask("Bash", call="b").wait(900)
    session.record(type="call-started", toolUseId="a").record(type="call-started", toolUseId="b")

    (trace,) = session.wait(30).result(call="a").result(call="b").traces()

    assert ([call.duration_ms for call in trace.calls], trace.duration_ms) == ([32000, 32000], 36000)


def test_a_wait_inside_an_agent_is_not_its_parents_time_either(session):
    session.typed().ask("Task", subagent_type="helper", prompt="help")
    session.agent("a1", "helper").user("help").ask("Edit").wait(900).result().say()
    session.wait(904).result(toolUseResult={"agentId": "a1", "totalDurationMs": 904_000}).say()

    assert [(trace.skill, trace.duration_ms) for trace in session.traces()] == [("deploy", 7000), ("helper", 4000)]


def test_an_agent_whose_file_is_gone_has_the_totals_that_it_reported(session):
    totals = {"agentId": "a1", "status": "completed", "totalToolUseCount": 7, "totalTokens": 9, "totalDurationMs": 80}
    session.user("go").ask("Task", subagent_type="helper").result(toolUseResult=totals)
    session.ask("Agent").result(toolUseResult={"agentId": "a2", "status": "async_launched"}).say()
    assert [trace.ending for trace in session.traces()] == ["finished", "open"]

    usage = "<usage><subagent_tokens>50</subagent_tokens><tool_uses>2</tool_uses><duration_ms>60</duration_ms></usage>"
    session.user(f"<task-notification><task-id>a2</task-id><status>completed</status>{usage}</task-notification>")

    assert [(t.skill, t.ending, t.tool_calls, t.tokens, t.duration_ms) for t in session.traces()] == [
        ("helper", "finished", 7, 9, 80),
        ("general-purpose", "finished", 2, 50, 60),
    ]


def test_an_agents_file_beside_the_session_is_read(session):
    session.user("go").ask("Task", subagent_type="helper", prompt="help")
    agent = session.agent("a1", "helper").user("help").bash("x", "boom", error=True).say()
    agent.path.rename(session.path.with_name("agent-a1.jsonl"))
    session.result(toolUseResult={"agentId": "a1"}).say()

    assert [(trace.skill, trace.tool_errors) for trace in session.traces()] == [("helper", 1)]


def test_subagent_records_in_the_sessions_own_file_are_not_the_persons(session):
    session.typed().ask("Task", subagent_type="helper")
    session.sidechain = True
    session.user("no, stop").bash()
    session.sidechain = False

    assert [(t.skill, t.tool_calls, t.words) for t in session.result().say().traces()] == [
        ("deploy", 1, []),
        ("helper", 0, []),
    ]


def test_the_hosts_own_helpers_are_no_runs(session):
    helper = session.user("go").say().agent("acompact-1", "").user("Summarise").say()
    helper.path.with_suffix(".meta.json").write_text(json.dumps(None))

    assert session.traces() == []


def test_long_output_is_cut_between_words(session):
    (trace,) = session.typed().bash("cat", "start " + "secret" * 1000 + " end").traces()

    assert trace.calls[0].output == "start\n…\nend"


def test_a_bare_name_is_completed_though_no_reply_came(session):
    session.typed("tidy", base="/u/plugins/cache/m/box/1.0/skills/tidy").user("[Request interrupted by user]")

    assert [trace.skill for trace in session.traces()] == ["box:tidy"]

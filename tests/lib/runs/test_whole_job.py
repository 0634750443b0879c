"""A run goes on through its own questions and the skills that it calls."""

import pytest

from abstract.runs import gates
from support.repos import write
from support.sessions import Session, stored_runs

GATED = "1. Draft, and ask for approval.\n2. Run `pricer upload --live`.\n"
QUOTING = "/srv/shop/.claude/skills/quoting/SKILL.md"


@pytest.fixture
def session(config):
    return Session(config)


def shape(session):
    return [(trace.skill, trace.route, trace.tool_calls, trace.turns) for trace in session.traces()]


def test_a_gate_does_not_end_the_run_and_the_wait_is_not_its_time(session):
    session.typed("prices", GATED).say("Here is the draft. Shall I upload it?").wait(3600).user("approved")
    session.bash("pricer upload --live", "Exit code 2\npricer: unrecognized option '--live'", error=True).say()
    session.user("that's wrong, you forgot the wholesale list").bash().say()

    (run,) = stored_runs()

    assert (run.turns, run.tool_calls, run.duration_ms) == (2, 1, 5000)
    assert [mark.kind for mark in run.marks if mark.counts] == ["broken-command", "correction"]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("Which folder?", "site/"),
        ("The draft is above. I will wait for your approval.", "looks good"),
        ("The draft is above.", "go ahead"),
        ("Please provide the path to the module.", "@src/"),
        ("Pick one:\n1. Build\n2. Edit", "2"),
        ("Want me to push it?", "yes, and tag it too"),
        ("どのフォルダに保存しますか？", "docs でお願いします"),
        ("Welcher Ordner soll es sein?", "Nimm bitte den Ordner mit den alten Berichten"),
    ],
)
def test_an_answer_carries_the_run_on(reply, said):
    assert gates.carries_on(reply, said)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("Committed.", "add tests for the parser"),
        ("Committed.", "ok"),
        ("Committed. Anything else?", "the footer looks odd on a phone, have a look"),
        ("Want me to push it?", "the login page is slow, find out why"),
        ("Which folder?", "thanks, now run the linter"),
        ("Which folder?", "by the way, what is the capital of Peru?"),
        ("Ready for the design?", "commit and /design"),
        ("See https://example.com/?page=2 for the rest.", "fix the header"),
    ],
)
def test_another_subject_ends_it(reply, said):
    assert not gates.carries_on(reply, said)


def test_a_skill_goes_on_through_one_that_it_calls_and_hears_what_the_person_says(session):
    session.typed("ship", "1. Use the lint skill.\n2. Tag it.\n").invoked("lint", "Lint.").bash().say().user(
        "no, wrong"
    )

    ship, lint = session.traces()

    assert shape(session) == [("ship", "typed", 2, 1), ("lint", "model", 1, 1)]
    assert (lint.parent, ship.delegated) == (ship.id, {lint.calls[0].id})
    assert ([words.text for words in ship.words], lint.words) == (["no, wrong"], [])


def test_a_skill_that_ends_by_handing_over_leaves_the_person_to_the_next(session):
    session.typed("plan", "Invoke the planning skill.\n").invoked("planning", "Plan.").say().user("no, wrong")

    assert [len(trace.words) for trace in session.traces()] == [0, 1]


def test_two_skills_for_two_parts_of_a_request_are_apart(session):
    session.user("lint, then deploy").invoked("lint", "Lint.").bash().invoked().bash().bash().say()

    assert shape(session) == [("lint", "model", 2, 1), ("deploy", "model", 2, 1)]


def test_a_typed_skill_that_the_model_loads_again_is_one_run(session):
    assert shape(session.typed().invoked().bash().say()) == [("deploy", "typed", 2, 1)]


def test_both_of_two_stacked_skills_ran(session):
    session.typed("a", "Do A.")
    session.user("<command-message>b</command-message><command-name>/b</command-name>", stackedExpansion=True)

    assert [(t.skill, t.ending, t.parent) for t in session.body("Do B.").bash().say().traces()] == [
        ("a", "finished", ""),
        ("b", "finished", ""),
    ]


def test_a_teammate_is_a_run(session):
    session.user("go").ask("Agent", subagent_type="helper", team_name="crew", prompt="help")

    assert shape(session.result(toolUseResult={"status": "teammate_spawned"}).say()) == [("helper", "model", 0, 1)]


def test_a_skill_that_is_read_as_told_is_a_run(session):
    session.typed("letter", "Read ../quoting/SKILL.md first.\nThen write.\n").ask("Read", file_path=QUOTING)

    letter, quoting = session.result("1\t---\n2\tname: quoting\n3\t---\n4\tUse guillemets.").say().traces()

    assert (quoting.skill, quoting.route, quoting.text, quoting.parent) == (
        "quoting",
        "read",
        "Use guillemets.",
        letter.id,
    )


@pytest.mark.parametrize(
    ("prompt", "then", "runs"),
    [
        ("Read the quoting skill and write the letter", "Bash", 1),
        ("Read the quoting skill and fix its typo", "Edit", 0),
        ("Review .claude/skills/quoting/SKILL.md", "Bash", 0),
        ("Where is SKILL.md used?", "Bash", 0),
    ],
)
def test_a_read_is_a_run_only_when_the_skill_is_to_be_followed(session, prompt, then, runs):
    session.user(prompt).ask("Read", file_path=QUOTING).result("1\tQuote.").ask(then, file_path=QUOTING).result().say()

    assert len(session.traces()) == runs


def test_an_error_past_the_preview_of_a_long_output_is_seen(session):
    error = "git: unknown option --brief"
    saved = write(
        session.path.with_suffix("") / "tool-results/b1.txt", "fine\n" * 2000 + f"{error}\n" + "fine\n" * 2000
    )
    preview = f"<persisted-output>\nOutput too large. Full output saved to: /elsewhere/tool-results/{saved.name}\nfine"

    assert error in session.typed().bash("make; git log --brief", preview).traces()[0].calls[0].output


def test_a_wait_at_a_subagents_permission_prompt_is_not_its_time(session):
    session.user("go").ask("Agent", subagent_type="helper", prompt="help")
    agent = session.agent("a1", "helper").user("help").ask("Bash", command="make")
    agent.record(type="call-started", toolUseId="call").wait(20)
    agent.result(permissionDecision={"source": "user_temporary"}).say()

    assert session.traces()[0].calls[0].duration_ms == 2000


def test_a_caller_answers_for_its_own_step_after_the_skill_that_it_called(session):
    session.typed("ship", "1. Use the lint skill.\n2. Run `git tag --sing v1`.\n").invoked("lint", "Run `ruff check`.")
    session.bash("ruff check").bash(
        "git tag --sing v1", "Exit code 129\nerror: unknown option `sing'", error=True
    ).say()

    ship, lint = stored_runs()

    assert ([mark.kind for mark in ship.marks], lint.tool_calls, lint.marks) == (["broken-command"], 1, ())

"""Each signal: what it finds, and what it must not."""

import pytest

from abstract import schemas, store
from abstract.plan import reader
from abstract.runs.patterns import signals, step_counts
from abstract.runs.stored import history
from support.histories import History
from support.sessions import stored_bytes, stored_runs

STEPS = """# Ship

1. Ask which folder to publish.
2. Always run `make backup` first.
3. Stage the pages with `git add`.
4. Run `deployer push --env staging`.
5. If the cache is stale, run `make purge`.
6. Write a short summary.
"""
GLOB = "Exit code 1\n(eval):1: no matches found: pages/[{}].vue"
TYPES = [kind.replace("-", "_") for kind in signals.KINDS]


@pytest.fixture
def ship(config, project):
    return History(config, project, STEPS)


@pytest.fixture
def found(job):
    def run(*arguments):
        result = job("improve_skills", "--days", 0, "--json", *arguments).json
        assert schemas.problems("improve_skills", result) == []
        return [each for each in result["opportunities"] if each["type"] in TYPES]

    return run


def work(session, env="staging", backup=True):
    if backup:
        session.bash("make backup")
    return session.bash("git add index.html").bash(f"deployer push --env {env}").say("Published.")


def brief(entry):
    (evidence,) = entry["evidence"]
    return entry["type"], entry["frequency"], evidence["of"], evidence["line"]


def suggested(entry):
    return [item.suggested for item in reader.read(entry["plan"]).items if item.applicable]


def test_a_history_in_which_nothing_recurs_gets_no_act(ship, job):
    errors = ("fatal: bad object", "error: pathspec is odd", "fatal: cannot lock", "error: disk quota")
    remarks = ("No, that's wrong: the logo", "use a darker footer", "who wrote this page?", "rename the sitemap")
    for error, remark in zip(errors, remarks):
        work(ship.run().bash("git add x", f"Exit code 1\n{error}", error=True)).user(remark)

    ranked = job("improve_skills", "--days", 0, "--json").json["opportunities"]

    assert [each["type"] for each in ranked if each["action"] == "act" or each["type"] in TYPES] == []


def test_a_recurring_error_gives_its_line_and_what_worked(ship, found):
    for page in ("id", "slug", "tag"):
        session = ship.run().bash(f"git add pages/[{page}].vue", GLOB.format(page), error=True)
        work(session.bash(f"git add 'pages/[{page}].vue'"))
    work(ship.run())
    ship.run().say("There is nothing to publish.")

    (entry,) = found()

    assert (brief(entry), entry["action"]) == (("recurring_error", 3, 4, 9), "act")
    assert entry["evidence"][0]["fix"] == "git add 'pages/[id].vue'"


def test_a_hooks_denial_recurs_too_with_what_the_retry_added(ship, found):
    for _ in range(3):
        session = ship.run().ask("Agent", subagent_type="crafter", prompt="Build it")
        session.result("Hook PreToolUse:Agent denied this tool", error=True)
        work(session.ask("Agent", subagent_type="crafter", prompt="Build it\n# BOUNDARIES").result())

    (entry,) = found()

    assert entry["evidence"][0]["fix"] == "Agent crafter, with this added: # BOUNDARIES"
    assert entry["evidence"][0]["summary"] == "Agent crafter: Hook PreToolUse:Agent denied this tool"


@pytest.mark.parametrize(
    ("tool", "given", "error"),
    [
        ("Bash", {"command": "pytest"}, "Exit code 1\nFAILED tests/test_a.py::test_x - assert 1 == 2"),
        ("Bash", {"command": "npm run lint"}, "Exit code 1\nerror: unexpected token in app.js"),
        ("Bash", {"command": "site validate plan.yaml"}, "Exit code 1\nINVALID: 3 error(s)"),
        ("Bash", {"command": "python3 scan.py"}, 'Exit code 1\n{"error": "Missing required file: a.md"}'),
        ("Bash", {"command": "grep -r x ."}, "Exit code 1"),
        (
            "Bash",
            {"command": "ls notes 2>/dev/null"},
            "Exit code 2\nls: cannot access 'notes': No such file or directory",
        ),
        ("Bash", {"command": "git push"}, "Exit code 128\nfatal: could not resolve host: example.com"),
        ("Bash", {"command": "git add x"}, "<tool_use_error>Sibling tool call errored</tool_use_error>"),
        ("Edit", {"file_path": "a.md"}, "<tool_use_error>File has not been read yet.</tool_use_error>"),
    ],
)
def test_the_works_own_failures_are_no_signal(ship, found, tool, given, error):
    for _ in range(4):
        work(ship.run().ask(tool, **given).result(error, error=True))

    assert found() == []


def test_one_session_is_no_pattern(ship, found):
    session = ship.session()
    for _ in range(6):
        ship.run("add the Latin name", session).say("Which folder?").user("site/")
        work(session.bash("git add [a]", GLOB.format("a"), error=True), "stage", backup=False)

    assert found() == []


def test_an_error_that_newer_text_no_longer_meets_is_not_offered(ship, found):
    for _ in range(3):
        work(ship.run().bash("git add [a]", GLOB.format("a"), error=True))
    ship.rewrite(STEPS.replace("`git add`", "`git add`, quoting each path"))
    for _ in range(4):
        work(ship.run())

    assert found() == []


@pytest.mark.parametrize(
    "requests",
    [
        ("rose, and add the Latin name", "tulip. Add the Latin name too", "please add its Latin name", "iris"),
        ("バラ。学名も追加して", "ユリ。学名も追加してください", "キク。学名を追加", "ウメ"),
        (
            "Rose. Lateinischen Namen ergänzen",
            "bitte den lateinischen Namen ergänzen",
            "Lateinischen Namen ergänzen",
            "x",
        ),
    ],
)
def test_an_instruction_is_grouped_in_any_wording_and_language(ship, found, requests):
    for request in requests:
        work(ship.run(request))

    assert [brief(entry)[:3] for entry in found()] == [("repeated_instruction", 3, 4)]


def test_what_is_said_after_each_run_is_drafted_as_a_rule(ship, found):
    for _ in range(3):
        work(ship.run()).user("also update the index page").say()

    (entry,) = found()

    assert suggested(entry) == ["6. Write a short summary.\n\nUpdate the index page."]


def test_a_pasted_brief_is_one_entry(ship, found):
    for number in range(3):
        work(ship.run(f"v{number}. Link every ticket in the notes. Never mention internal hosts. Check broken images."))

    (entry,) = found()

    assert "Link every ticket in the notes. Never mention internal hosts. Check" in entry["evidence"][0]["summary"]


@pytest.mark.parametrize("said", ["go ahead", "yes, commit", "commit and push", "thanks, looks good", "create a PR"])
def test_go_aheads_and_habits_are_no_signal(ship, found, said):
    for _ in range(4):
        work(ship.run().say("Here is the plan. Shall I go on?").user(said).say()).user(said).say()

    assert found() == []


@pytest.mark.parametrize("form", ["@articles/{}.md", "articles/{}.md", "draft_posts/{}.en.mdx"])
def test_the_files_that_runs_are_given_are_no_instruction(ship, found, form):
    for name in ("rose", "tulip", "iris", "aster"):
        work(ship.run(form.format(name)))

    assert found() == []


def test_the_arguments_that_the_model_writes_are_not_the_persons(ship, found):
    for number in range(4):
        session = ship.session().user(f"publish page {number}").ask("Skill", skill="ship", args="with fresh thumbnails")
        work(session.result("Launching skill: ship").body(STEPS, ship.file.parent, sourceToolUseID="call"))

    assert found() == []


@pytest.mark.parametrize("by_tool", [False, True])
def test_a_question_with_one_answer_gets_a_default(ship, found, by_tool):
    for question, answer in zip(("Which folder?", "Which folder should I publish?", "What folder?"), ["site/"] * 3):
        session = ship.run()
        if by_tool:
            session.ask("AskUserQuestion").result(toolUseResult={"answers": {question: answer}})
        else:
            session.say(question).user(answer)
        work(session)

    (entry,) = found()

    assert brief(entry) == ("same_answer", 3, 3, 7)
    assert suggested(entry)[0].endswith("the default is `site/`.")


def test_a_question_whose_answers_differ_is_no_signal(ship, found):
    for answer in ("site/", "site/", "site/", "blog/", "docs/"):
        work(ship.run().say("Which folder?").user(answer))

    assert found() == []


def test_a_command_that_is_always_altered_is_drafted_as_it_is_run(ship, found):
    for _ in range(3):
        work(ship.run(), "stage")

    (entry,) = found()

    assert (brief(entry), suggested(entry)) == (("altered_command", 3, 3, 10), ["4. Run `deployer push --env stage`."])


@pytest.mark.parametrize(
    "forms",
    [["staging --quiet"] * 4, ["staging -- web"] * 4, ["stage", "prod", "dev", "qa"], ["stage"] * 3 + ["staging"] * 3],
)
def test_a_display_flag_or_a_change_that_varies_is_no_signal(ship, found, forms):
    for form in forms:
        work(ship.run(), form)

    assert found() == []


def test_filling_in_a_blank_is_no_alteration(ship, found):
    ship.rewrite(STEPS.replace("staging", "<env>"))
    for _ in range(3):
        work(ship.run(), "stage")

    assert found() == []


def test_a_required_step_that_is_skipped_is_found_and_a_conditional_one_is_not(ship, found):
    for backup in (False, False, False, True):
        work(ship.run(), backup=backup)

    assert [brief(entry) for entry in found()] == [("skipped_step", 3, 4, 8)]


@pytest.mark.parametrize("excuse", ["done earlier", "left to an agent", "never reached", "stopped"])
def test_a_step_is_not_skipped_if_it_was_done_before_or_out_of_sight_or_not_due(ship, found, excuse):
    for _ in range(3):
        session = ship.session()
        if excuse == "done earlier":
            work(ship.run(session=session.user("back it up").bash("make backup").say()), backup=False)
        elif excuse == "left to an agent":
            work(ship.run(session=session).ask("Agent", prompt="back it up").result(), backup=False)
        elif excuse == "never reached":
            ship.run(session=session).say("Which folder?")
        else:
            ship.run(session=session).bash("git add a").user("[Request interrupted by user]")

    assert found() == []


def test_steps_are_counted_and_one_that_cannot_be_seen_is_unknown(ship):
    work(ship.run())
    work(ship.run(), "stage", backup=False)
    with store.connect() as db:
        facts = history.facts_of(db, stored_runs()).values()

    counts = step_counts.count(ship.file.read_text(), facts)

    assert [(c.line, c.observable, c.followed, c.applicable, c.altered) for c in counts] == [
        (7, False, 0, 0, 0),
        (8, True, 1, 2, 0),
        (9, True, 2, 2, 0),
        (10, True, 2, 2, 1),
        (11, True, 0, 0, 0),
        (12, False, 0, 0, 0),
    ]


def test_facts_outlive_transcripts_stay_out_of_bundles_and_go_with_forget(ship, found, job, config, project):
    for _ in range(3):
        session = work(ship.run()).user("also update the zebra page").say()
        stored_runs()
        session.path.unlink()
    assert len(found("--dry-run")) == 1

    assert job("export_data", "--out", project / "b.jsonl").code == 0
    assert "zebra" not in (project / "b.jsonl").read_text()
    assert job("forget", "--all", "--yes").code == 0
    assert b"zebra" not in stored_bytes(config)


def test_a_second_procedure_is_not_due_unless_the_run_began_it(ship, found):
    ship.rewrite(f"{STEPS}\n## Across projects\n\n1. Run `tmux new-window`.\n2. Run `tmux attach`.\n")
    for _ in range(3):
        work(ship.run())

    assert found() == []

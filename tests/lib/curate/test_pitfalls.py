import pytest

from support.curating import asked, installed, session, stumbled
from support.repos import write


def test_an_error_comes_with_its_repair_and_a_check_where_its_opening_words_tell(config, project, found):
    for day in (1, 2, 3):
        stumbled(config, project, day)

    (pitfall,) = found()["pitfalls"]

    assert {key: pitfall[key] for key in ("sessions", "call", "fix", "home", "scope")} == {
        "sessions": 3,
        "call": "wrap yarn build",
        "fix": "yarn build",
        "home": "check",
        "scope": "wrap yarn",
    }


def test_a_wrong_path_gets_a_rule_for_its_folder_or_else_a_line(config, project, found):
    for day in (1, 2, 3):
        made = session(config, project, day).user("look around")
        for wrong, right in (("api/log/logging.go", "api/log/logger.go"), (".lint.yml", ".lint.yaml")):
            made.ask("Read", file_path=f"{project}/{wrong}").result("File does not exist.", error=True)
            made.ask("Read", file_path=f"{project}/{right}").result()

    assert {(each["fix"], each["home"], each["scope"]) for each in found()["pitfalls"]} == {
        ("Read api/log/logger.go", "rule", "api/log/**"),
        ("Read .lint.yaml", "claude-md", None),
    }


def test_a_skill_that_is_called_for_and_missing_until_it_exists(config, project, found):
    for day in (1, 2, 3):
        made = session(config, project, day).user("ship").ask("Skill", skill="ship")
        made.result("<tool_use_error>Unknown skill: ship</tool_use_error>", error=True)

    assert [(each["home"], each["scope"], each["sessions"]) for each in found()["pitfalls"]] == [("skill", "ship", 3)]
    installed(project / ".claude", "ship", "Ships.")
    assert found()["pitfalls"] == []


@pytest.mark.parametrize(
    ("failing", "error", "working"),
    [
        ("npm test", "FAIL src/cart.test.js\n1 failed", "npm test -- cart"),
        ("git merge main", "Automatic merge failed; fix conflicts and then commit the result.", "git status"),
        ("npm run lint", "$ lint --error-on-warnings", "npm run typecheck"),
    ],
)
def test_the_works_own_failures_are_no_pitfall(config, project, found, failing, error, working):
    for day in range(1, 7):
        stumbled(config, project, day, failing, error, working)

    assert found()["pitfalls"] == []


def test_nor_is_an_edit_before_a_read_or_an_error_inside_a_skill(config, project, found):
    for day in range(1, 7):
        made = session(config, project, day).user("edit it").ask("Edit", file_path="a.py", new_string="x")
        made.result("<tool_use_error>File has not been read yet. Read it first.</tool_use_error>", error=True).say()
        made.typed().bash("wrap yarn build", "error: unrecognized subcommand 'yarn'", error=True).bash("yarn build")

    assert found()["pitfalls"] == []


def test_verdicts_says_whether_it_came_back(config, project, job, found):
    for day in (1, 2, 3):
        stumbled(config, project, day)
    job("curate", "--handled", found()["pitfalls"][0]["id"])

    def outcome():
        (sequel,) = job("verdicts", "--json").json["curated"]
        return sequel["verdict"], sequel["again"], sequel["chances"]

    session(config, project, -0.1).user("something else").bash("make docs")
    assert (found()["pitfalls"], outcome()) == ([], ("too_early", 0, 0))
    for day in (-0.2, -0.3, -0.4):
        session(config, project, day).user("build it").bash("yarn build")
    assert outcome() == ("gone", 0, 3)
    stumbled(config, project, -0.5)
    assert outcome() == ("came_back", 1, 4)
    assert "came back: met in 1 of 4 sessions" in job("verdicts").out


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("CLAUDE.md", "# Shop\r\nHandlers are in `web/handlers/`.\r\n", True),
        ("src/AGENTS.md", "\nSee src/web/handlers.", True),
        (".claude/rules/layout.md", "\nSee ./src/web/handlers", True),
        ("CLAUDE.md", "\nKeep handlers short. See web/handlers_old and oldweb/handlers.", False),
    ],
)
def test_a_wrong_path_matters_where_the_instructions_give_it(config, project, found, name, text, named):
    write(project / name, text)
    for day in range(1, 6):
        made = session(config, project, day).user("look around").ask("Grep", path=f"{project}/src/web/handlers")
        made.result(f"Path does not exist: {project}/src/web/handlers", error=True)

    places = [(each["named_in"]["file"], each["named_in"]["line"]) for each in found()["pitfalls"]]

    assert (places, found()["held_back"]) == (([(str(project / name), 2)], 0) if named else ([], 1))


def test_a_file_name_that_is_guessed_now_and_then_is_held_back(config, project, found):
    for day in range(1, 25):
        made = session(config, project, day).user("hello")
        if day % 8 == 1:
            made.ask("Read", file_path=f"{project}/api/log/logging.go").result("File does not exist.", error=True)
            made.ask("Read", file_path=f"{project}/api/log/logger.go").result()

    assert [(each["kind"], each["held_back"]) for each in found("--all")["pitfalls"]] == [("guess", "small")]


@pytest.mark.parametrize(("edits", "lines"), [(False, ["- Run `make codegen` before `make check`."]), (True, [])])
def test_a_check_that_passes_once_another_command_has_run(config, project, found, edits, lines):
    for day in (1, 2, 3):
        made = session(config, project, day).user("go on").bash("make check 2>&1 | tail", "stale: api.ts", error=True)
        if edits:
            made.ask("Edit", file_path="a.py", new_string="x").result()
        made.bash("git status").bash("make codegen").bash("make check")

    assert [each["claude_md_line"] for each in found()["pitfalls"]] == lines


@pytest.mark.parametrize(("outside", "expected"), [(3, [(5, 2)]), (2, [])])
def test_a_hooks_denials_are_one_pitfall_under_either_name_of_the_tool(config, project, found, outside, expected):
    for day, tool in enumerate(["Task", "Task", "Agent", "Agent", "Agent"]):
        made = session(config, project, 9 - day)
        made.user("plan it") if day < outside else made.typed()
        agent, marker = ("Plan", "<!-- exempt -->") if tool == "Task" else ("builder", "# TICKET")
        made.ask(tool, subagent_type=agent, prompt="Go.").result(f"Hook PreToolUse:{tool} denied this tool", error=True)
        made.ask(tool, subagent_type=agent, prompt=f"{marker}\nGo.").result()

    pitfalls = found()["pitfalls"]

    assert [(each["sessions"], each["inside_skills"]) for each in pitfalls] == expected
    assert all(
        each["fix"] == "builder, once the call also had # TICKET; Plan, once the call also had <!-- exempt -->"
        for each in pitfalls
    )


def test_a_missing_skill_and_the_request_for_its_job_are_one_candidate(config, project, found):
    for day in (1, 2, 3):
        made = session(config, project, day).user("hello").ask("Skill", skill="ship")
        made.result("<tool_use_error>Unknown skill: ship</tool_use_error>", error=True)
        asked(config, project, day, "ship the weekly stock report")

    (pitfall,) = found()["pitfalls"]

    assert (found()["new_skills"], pitfall["sessions"]) == ([], 3)
    assert pitfall["request"]["summary"] == "ship the weekly stock report"


@pytest.mark.parametrize(
    ("failing", "error", "working"),
    [
        ("yarn bundle", "bash: yarn: command not found", "pnpm bundle"),
        ("pytest", "ModuleNotFoundError: No module named 'flask'", "uv run pytest"),
        ("npm test", "Error: DATABASE_URL is required", "DATABASE_URL=sqlite:// npm test"),
    ],
)
def test_the_same_arguments_in_another_form_are_a_repair(config, project, found, failing, error, working):
    for day in (1, 2, 3):
        stumbled(config, project, day, failing, error, working)

    assert [(each["call"], each["fix"]) for each in found()["pitfalls"]] == [(failing, working)]


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("Build with `wrap yarn build`.", "line"),
        ("```\n$ wrap yarn build  # slow\n```", "line"),
        ("Put `wrap` before every command.", "line"),
        ("Put `wrap` before every command but yarn.", "check"),
        ("Run `yarn build`, never `wrap yarn build`.", "check"),
    ],
)
def test_a_wrong_command_that_the_instructions_give_is_corrected_there(config, project, found, text, remedy):
    write(project / "AGENTS.md", text)
    for day in (1, 2, 3):
        stumbled(config, project, day)

    assert [(each["home"], each["fix"]) for each in found()["pitfalls"]] == [(remedy, "yarn build")]

import pytest

from support.curating import installed, session, stumbled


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

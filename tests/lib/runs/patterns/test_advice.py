"""A signal has one cause, quotes the line that it is about or none, and says nothing untrue of the text."""

import pytest

from abstract.plan import reader
from support.histories import History

NOT_FOUND = "Exit code 1\napi: Not Found (HTTP 404)"
DENIED = "Hook PreToolUse:Bash denied this tool"


@pytest.fixture
def ship(config, project):
    return History(config, project, "# Ship\n")


def entries(job):
    found = job("improve_skills", "--days", 0, "--json").json["opportunities"]
    return [{**each, **each["evidence"][0]} for each in found if each["evidence"][0]["of"]]


def told(ship, text, *requests):
    ship.rewrite(f"# Ship\n\n1. Build it.\n{text}\n")
    for request in requests:
        ship.run(request).say()


def test_a_line_that_only_shares_an_instructions_subject_is_not_said_to_speak_of_it(ship, job):
    line = "2. Gates: schema review, smoke build, signed bundle, changelog lint and tests of the mirror."
    told(ship, line, *["there are smoke tests"] * 3, "use existing smoke tests as the baseline")

    (entry,) = entries(job)

    assert (entry["general"], entry["cure"][:23]) == (True, "Make it a standing rule")
    assert entry["excerpts"] == ["use existing smoke tests as the baseline"]
    assert not any(item.applicable for item in reader.read(entry["plan"]).items)  # a remark is no rule
    assert "   | " not in job("improve_skills", "--days", 0).out


def test_a_line_that_says_the_same_is_quoted(ship, job):
    told(ship, "2. Tag it. Run the smoke tests, if you like.", *["run the smoke tests"] * 3)

    assert [(each["general"], each["line"]) for each in entries(job)] == [(False, 8)]


def test_a_path_with_the_words_of_a_question_does_not_ask_it(ship, job):
    ship.rewrite("Follow {root}/flows/theme/publish-theme.md to the letter.\n")
    for _ in range(3):
        ship.run().say("Which theme should I publish?").user("dusk").say()

    (entry,) = entries(job)

    assert entry["general"] and "the files that this one leads to" in entry["cure"]


def test_errors_of_the_same_words_for_different_addresses_are_counted_apart(ship, job):
    ship.rewrite("1. Run `api get shops/<shop>/tags`.\n2. Run `api get shops/orders/<order>`.\n")
    for route in ("1/orders/7", "2/orders/8", "3/orders/9", "4/tags/new", "5/owner"):
        ship.run().bash(f"api get shops/{route}", NOT_FOUND, error=True).say()

    (entry,) = entries(job)

    assert (entry["frequency"], "/orders/" in entry["call"]) == (3, True)
    assert entry["cure"].startswith("The call that fails is not quite this line's")


def test_the_retry_that_is_shown_still_does_what_the_failed_call_was_for(ship, job):
    for order, retry in ((7, "api get shops/1/owner"), (8, "api get shops/1/orders --pick 8 --all-pages"), (9, "ls")):
        ship.run().bash(f"api get shops/1/orders/{order}", NOT_FOUND, error=True).bash(retry).say()

    assert [each["fix"] for each in entries(job)] == ["api get shops/1/orders --pick 8 --all-pages"]


@pytest.mark.parametrize(("commands", "count"), [(["git push"] * 3, 1), (["git push", "git reset", "npm publish"], 0)])
def test_denials_with_no_reason_are_one_cause_only_for_one_command(ship, job, commands, count):
    for command in commands:
        ship.run().bash(f"cd site && {command}", DENIED, error=True).say()

    assert len(entries(job)) == count


@pytest.mark.parametrize(
    ("text", "command", "error"),
    [
        ("Run `git status`.", "git stash pop", "fatal: the stash is locked"),
        ("Run `ls drafts/`.", "ls notes/*.md", "(eval):1: no matches found: notes/*.md"),
    ],
)
def test_another_use_of_the_same_program_is_not_quoted(ship, job, text, command, error):
    ship.rewrite(f"# Ship\n\n1. {text}\n")
    for _ in range(3):
        ship.run().bash(command, f"Exit code 1\n{error}", error=True).say()

    assert [each["general"] for each in entries(job)] == [True]


def test_the_persons_own_arguments_are_not_quoted_as_a_line_of_a_text_that_has_no_file(ship, job):
    for _ in range(3):
        ship.session().typed("gone", "Build it.\nRequest: run the smoke tests\n", "run the smoke tests").say()

    (entry,) = entries(job)

    assert (entry["general"], entry["cure"][:23]) == (True, "Make it a standing rule")


@pytest.mark.parametrize(
    ("requests", "ending"),
    [
        (["Link every ticket! Check broken images"] * 3, 'request: "Link every ticket! Check broken images"'),
        (
            [f"Link every ticket. {odd}. Check broken images" for odd in ("Hurry", "Be brief", "Skip Tuesday")],
            'request: "Link every ticket … Check broken images"',
        ),
        (
            ["add the Latin name", "please add its Latin name", "add a Latin name"],
            'request, things like: "add the Latin name"',
        ),
    ],
)
def test_an_instruction_is_quoted_as_it_was_said(ship, job, requests, ending):
    told(ship, "", *requests)

    assert [each["summary"] for each in entries(job)] == [f"The person keeps saying, with the {ending}"]


@pytest.mark.parametrize(
    ("word", "cure"), [("notes/*.md", "`find`."), ("pages/[id].vue", "in quotes."), ("--only=*.md", "in quotes.")]
)
def test_a_word_that_zsh_could_not_match_gets_the_cure_that_suits_it(ship, job, word, cure):
    ship.rewrite("1. Run `git add`.\n")
    command = f"git add {word} && git commit -m \"$(cat <<'EOF'\nShip it\nEOF\n)\""
    for _ in range(3):
        ship.run().bash(command, f"Exit code 1\n(eval):1: no matches found: {word}", error=True).say()
    ship.run().say()

    (entry,) = entries(job)

    assert entry["cure"].endswith(cure)
    assert (entry["call"], entry["metric"]) == (f"git add {word} && git commit -m …", "in 3 of 3 runs with such a call")


def test_a_skills_plan_is_named_once_after_its_last_entry(ship, job):
    for _ in range(3):
        ship.run("add the Latin name").bash("api get shops/1/orders", NOT_FOUND, error=True).say()

    before, after = job("improve_skills", "--days", 0).out.split("\n2. ship")

    assert (before.count("   plan: "), after.count("   plan: ")) == (0, 1)

import pytest

from abstract import schemas
from abstract.quality import brief
from support.plans import item, plan_file
from support.quality import BODY, DESCRIPTION, make_skill, section

HOST_LIMIT = 30_000


@pytest.fixture
def briefly(job):
    def run(*arguments):
        result = job("quality_loop", *arguments, "--min-score", 10, "--brief")
        assert (result.code, len(result.out) < HOST_LIMIT) == (0, True)
        assert schemas.problems("quality_loop", result.json) == []
        return result.json

    return run


def test_a_long_move_is_folded_and_nothing_else_is_hidden(briefly, job, project):
    skill = make_skill(project, "PDF helper: any", BODY + section("Examples", 900))

    (short,) = briefly(skill)["skills"]
    (whole,) = job("quality_loop", skill, "--min-score", 10, "--json").json["skills"]

    assert len(whole["diff"]) > 2 * HOST_LIMIT
    assert (short["diff"].count("more, moved unchanged"), short["left_out"]["diff_lines"]) == (2, 0)
    hidden = set(whole["diff"].split("\n")) - set(short["diff"].split("\n"))
    assert {line[1:] for line in hidden if line[0] == "-"} == {line[1:] for line in hidden if line[0] == "+"}
    assert short | {"diff": whole["diff"]} == whole | {"left_out": short["left_out"]}


def test_lines_that_change_or_trade_places_as_they_move_are_shown():
    old = [f"step {number}" for number in range(8)]
    for new in (old[::-1], [*old[:4], "rm -r .", *old[4:]]):
        diff = "\n".join([*(f"-{line}" for line in old), *(f"+{line}" for line in new)])
        whole = {"skills": [{"before": 1, "findings": [], "obstacles": [], "diff": diff}]}

        assert brief.shortened(whole)["skills"][0]["diff"] == diff


def test_what_does_not_fit_is_counted(briefly, job, project):
    links = "".join(f"\nSee [form {number}](references/form{number}.md).\n" for number in range(40))
    skill = make_skill(project, "PDF helper.", BODY + links)
    table = "\n".join(f'"page" {number}' for number in range(3000))
    plan = plan_file(project, item("PDF helper.", DESCRIPTION), item("", table, path="assets/pages.txt"))

    (short,) = briefly(skill, "--plan", plan)["skills"]

    whole = job("quality_loop", skill, "--plan", plan, "--min-score", 10, "--json").json["skills"][0]["diff"]
    assert whole.startswith(short["diff"])
    assert len(short["diff"].splitlines()) + short["left_out"]["diff_lines"] == len(whole.splitlines())
    assert (len(short["findings"]), short["left_out"]["findings"] > 0) == (10, True)


def test_a_library_gives_its_lowest_scores_and_is_not_written_unseen(briefly, job, project):
    for number in range(14):
        make_skill(project / f"kit{number}", "PDF helper." if number == 9 else DESCRIPTION)

    short = briefly(".")

    assert ("kit9" in short["skills"][0]["path"], len(short["skills"]), short["left_out"]) == (True, 12, {"skills": 2})
    assert job("quality_loop", ".", "--brief", "--yes").code == 2

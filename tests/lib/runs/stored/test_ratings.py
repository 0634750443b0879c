from datetime import timedelta

import pytest

from abstract import clock, schemas, store
from abstract.runs.stored import ratings
from support.sessions import Session, stored_runs


@pytest.fixture
def runs(config):
    Session(config).typed("kit:deploy").say()
    recent = Session(config, start=clock.now() - timedelta(days=1))
    recent.typed("kit:deploy").say().typed("kit:deploy").say().typed("lint").say().typed("abstract:evaluate-skill")
    return [run.id for run in stored_runs()]


def given():
    with store.connect() as db:
        return {rating.run: rating.rating for rating in ratings.load(db)}


def test_the_newest_run_is_rated_and_a_low_rating_counts_against_it(runs, job):
    result = job("evaluate_skill", "deploy", "--rating", 2, "--friction", "slow", "--friction", "a\nb", "--json")

    assert schemas.problems("evaluate_skill", result.json) == []
    assert given() == {runs[2]: 2}
    rated = job("runs", "--json").json["runs"][1]
    assert (rated["outcome"], rated["reasons"]) == ("failure", ["Rated 2 of 5: slow; a b"])


def test_a_run_is_rated_once_unless_the_rating_is_replaced(runs, job):
    job("evaluate_skill", "deploy", "--rating", 1)

    assert (job("evaluate_skill", "deploy", "--rating", 5).code, given()) == (1, {runs[2]: 1})
    assert (job("evaluate_skill", "deploy", "--rating", 5, "--replace").code, given()) == (0, {runs[2]: 5})
    assert stored_runs()[2].outcome == "success"


def test_all_is_the_unrated_runs_of_the_last_week(runs, job):
    job("evaluate_skill", "--run", runs[1][:8], "--rating", 5)
    job("evaluate_skill", "deploy", "--all", "--rating", 3)

    assert given() == {runs[1]: 5, runs[2]: 3}
    assert [run["id"] for run in job("evaluate_skill", "--all", "--json").json["runs"]] == [runs[3]]


def test_a_date_picks_an_older_run(runs, job):
    job("evaluate_skill", "deploy", "--date", "2025-03-04", "--rating", 4)

    assert given() == {runs[0]: 4}


def test_with_no_arguments_it_shows_the_last_skill_other_than_itself(runs, job):
    assert runs[3][:8] in job("evaluate_skill").out
    assert given() == {}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nope", "--rating", 3], "no run of nope"),
        (["lint", "--rating", 6], "invalid choice"),
        (["lint", "--friction", "slow"], "Add --rating"),
        (["lint", "--date", "03/04/2025"], "not a date"),
        (["--run", "zzz", "--rating", 3], "no run with id zzz"),
        (["--run", "", "--rating", 3], "Give more of it"),
    ],
)
def test_a_bad_request_stores_nothing(arguments, message, runs, job):
    result = job("evaluate_skill", *arguments)

    assert (result.code, message in result.err, given()) == (2, True, {})


def test_the_suggested_command_works_for_a_run_that_is_already_rated(config, project, job):
    Session(config, project).typed().say()
    job("evaluate_skill", "--rating", 2)
    suggested = job("evaluate_skill").out.rpartition("evaluate_skill.py")[2].replace("<1-5>", "4")
    assert job("evaluate_skill", *suggested.split()).code == 0

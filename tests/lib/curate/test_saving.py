"""What comes first, and what is held back."""

import pytest

from support.curating import asked, session, stumbled, weekly_report


def other_work(config, project, days):
    for day in days:
        session(config, project, day).user("hello").say()


@pytest.mark.parametrize(("later_sessions", "held_back"), [(9, None), (10, "stopped")])
def test_a_request_that_the_work_has_left_behind_is_held_back(config, project, found, later_sessions, held_back):
    weekly_report(config, project)
    other_work(config, project, [1 + each % 3 for each in range(later_sessions)])

    assert [each["held_back"] for each in found("--all")["new_skills"]] == [held_back]


@pytest.mark.parametrize(("other_day", "held_back"), [(20, None), (1, "stopped")])
def test_a_burst_counts_only_until_the_work_goes_on_without_it(config, project, found, other_day, held_back):
    for _ in range(12):
        stumbled(config, project, 9)
    other_work(config, project, [other_day + each % 3 for each in range(10)])

    assert [each["held_back"] for each in found("--all")["pitfalls"]] == [held_back]


def test_what_saves_more_comes_before_what_has_more_sessions(config, project, job, found):
    weekly_report(config, project)
    for day in (7, 8, 9, 9):
        stumbled(config, project, day)

    result = found()

    assert result["ranked"] == [result["new_skills"][0]["id"], result["pitfalls"][0]["id"]]
    assert (result["new_skills"][0]["sessions"], result["pitfalls"][0]["sessions"]) == (3, 4)
    assert "Pitfall" not in job("curate", "--top", 1).out


def test_a_short_request_that_the_model_knows_how_to_do_is_only_counted(config, project, job, found):
    for day in range(1, 7):
        asked(config, project, day, "file a github issue", ("gh repo view", "gh issue create"))

    (small,) = found("--all")["new_skills"]

    assert (found()["new_skills"], found()["held_back"], small["held_back"]) == ([], 1, "small")
    assert "Held back: 1" in job("curate").out
    assert "would save little" in job("curate", "--show", small["id"]).out

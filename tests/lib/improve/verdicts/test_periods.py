import random

import pytest

from support.trials import Trial

ONE, TWO = ({"base_dir": f"/{name}/.claude/skills/deploy", "project": f"/{name}"} for name in ("one", "two"))


def sides(trial):
    """Each verdict's source, state, and successes/runs before and since."""
    return [
        f"{v.source} {v.state} {v.before.successes}/{v.before.runs} {v.after.successes}/{v.after.runs}"
        for v in trial.verdicts()
    ]


def test_one_version_is_no_change():
    assert sides(Trial().ran("a", "+-+")) == []


def test_a_new_version_is_a_hand_edit_with_a_lasting_id():
    trial = Trial().ran("a", "--+").ran("b", "++")
    first = trial.verdicts()[0].change

    assert sides(trial.ran("c", "-")) == ["edit superseded 1/3 2/2", "edit current 2/2 0/1"]
    assert trial.verdicts()[0].change == first


def test_our_change_is_not_counted_again_as_a_hand_edit():
    assert sides(Trial().ran("a", "---").applied("a", "b").ran("b", "++")) == ["plan current 0/3 2/2"]


def test_unknown_outcomes_stay_out_and_a_partial_one_is_no_success():
    assert sides(Trial().ran("a", "-?+").applied("a", "b").ran("b", "?~+")) == ["plan current 1/2 1/2"]


def test_a_session_that_still_has_the_old_text_counts_as_before():
    trial = Trial().ran("a", "---").applied("a", "b").ran("a", "--")

    assert sides(trial) == ["plan current 0/5 0/0"]
    assert "2 later runs still had the old text" in trial.verdicts()[0].notes[0]
    assert sides(trial.ran("b", "+").ran("a", "-").ran("b", "+")) == ["plan current 0/6 2/2"]


def test_time_decides_for_runs_with_no_version():
    assert sides(Trial().ran("", "---").applied("a", "b").ran("", "+").ran("b", "+")) == ["plan current 0/3 2/2"]


def test_time_decides_for_a_change_to_a_bundled_file():
    trial = Trial().ran("a", "---").applied("a", "a").ran("a", "++")

    assert sides(trial) == ["plan current 0/3 2/2"]
    assert sides(trial.undone().ran("a", "--")) == ["plan undone 0/3 2/2"]


def test_changes_with_no_run_between_are_judged_together():
    trial = Trial().ran("a", "---").applied("a", "b").applied("b", "c").ran("c", "++")

    assert sides(trial) == ["plan superseded 0/3 0/0", "plan current 0/3 2/2"]
    assert [verdict.runs_needed for verdict in trial.verdicts()] == [None, 2]
    assert "judged together" in trial.verdicts()[1].notes[0]


def test_a_touch_by_hand_before_the_first_run_stays_with_our_change():
    for trial in (Trial().ran("a", "---").applied("a", "b"), Trial().ran("x", "---").applied("a", "c")):
        assert sides(trial.ran("c", "++")) == ["plan current 0/3 2/2"]
        assert "judged together" in trial.verdicts()[0].notes[0]


def test_an_undo_is_no_new_edit_and_the_next_change_starts_from_the_old_text():
    trial = Trial().ran("a", "++").applied("a", "b").ran("b", "-").undone().ran("a", "+").applied("a", "c")

    assert sides(trial.ran("c", "+")) == ["plan undone 2/2 0/1", "plan current 3/3 1/1"]


def test_a_hand_edit_after_an_undo_is_seen():
    trial = Trial().ran("a", "++").applied("a", "b").undone().ran("c", "-")

    assert sides(trial) == ["plan undone 2/2 0/0", "edit current 2/2 0/1"]


def test_undoing_an_earlier_change_is_no_hand_edit():
    trial = Trial().ran("a", "+").applied("a", "b").ran("b", "-").applied("b", "c").ran("c", "-").undone(0)

    assert sides(trial.ran("d", "+")) == ["plan undone 1/1 0/1", "plan superseded 0/1 0/1"]


def test_a_change_applied_again_is_judged_afresh():
    trial = Trial().ran("a", "+").applied("a", "b").ran("b", "--").undone().applied("a", "b").ran("b", "+")

    assert sides(trial) == ["plan undone 1/1 0/2", "plan current 1/1 1/1"]


def test_two_projects_skills_of_one_name_are_not_edits_of_each_other():
    trial = Trial().ran("a", "++", **ONE).ran("x", "--", **TWO).ran("a", "+", **ONE)

    assert sides(trial) == []
    assert sides(trial.ran("y", "+", **TWO)) == ["edit current 0/2 1/1"]


def test_a_change_in_one_project_does_not_take_another_projects_runs():
    trial = Trial().ran("x", "--", **TWO).applied("a", "b", path=f"{ONE['base_dir']}/SKILL.md", project="/one")

    assert sides(trial.ran("x", "-", **TWO).ran("b", "+", **ONE)) == ["plan current 0/0 1/1"]


def test_an_edit_to_a_personal_command_holds_in_every_project():
    trial = Trial().ran("a", "+", project="/one").ran("b", "+", project="/one").ran("b", "+", project="/two")

    assert sides(trial.ran("c", "+", project="/two").ran("", "-", project="/one")) == [
        "edit superseded 1/1 2/2",
        "edit current 2/2 1/2",
    ]


def test_a_plugins_release_is_an_edit_although_its_folder_moved():
    trial = Trial("kit:deploy").ran("a", "-", base_dir="/cache/1.0").ran("b", "+", base_dir="/cache/1.1")

    assert sides(trial) == ["edit current 0/1 1/1"]


def test_teammates_runs_pool_by_version_whenever_they_ran():
    trial = Trial().ran("b", "+", origin="team").ran("a", "--").applied("a", "b").ran("b", "+")
    trial.ran("a", "--", origin="team").ran("b", "++", origin="team").ran("", "-", origin="team")

    assert sides(trial) == ["plan current 0/4 4/4"]
    assert trial.verdicts()[0].verdict == "improved"


def test_a_teammates_copy_of_our_change_makes_no_second_verdict():
    trial = Trial().ran("a", "--", origin="team").applied("a", "b", origin="team").ran("b", "++", origin="team")
    assert sides(trial) == ["plan current 0/2 2/2"]
    assert not trial.verdicts()[0].undoable

    trial.ran("a", "--").applied("a", "b").ran("b", "++")
    assert sides(trial) == ["plan current 0/4 4/4"]
    assert trial.verdicts()[0].change == trial.changes[1].id


def test_runs_stamped_before_the_change_that_they_ran_still_belong_to_it():
    assert sides(Trial().ran("a", "--").ran("b", "++").applied("a", "b")) == ["plan current 0/2 2/2"]


def test_only_the_nearest_hundred_runs_count():
    trial = Trial().ran("a", "+" * 20 + "-" * 100).applied("a", "b").ran("b", "+" * 100 + "-" * 20)

    assert sides(trial) == ["plan current 0/100 100/100"]


def test_any_history_gives_each_of_our_changes_exactly_one_verdict():
    chance = random.Random(8)
    for _ in range(400):
        trial = Trial()
        for _ in range(14):
            origin, (old, new) = chance.choice(["local", "local", "team"]), chance.choices(["", *"abcd"], k=2)
            if (draw := chance.random()) < 0.65:
                trial.ran(new, chance.choice("+-?"), origin=origin, **chance.choice([ONE, TWO, {}]))
            elif draw < 0.9:
                trial.applied(old, new, origin=origin)
            elif trial.changes:
                trial.undone(chance.randrange(len(trial.changes)))
        ids = [verdict.change for verdict in trial.verdicts()]

        assert len(ids) == len(set(ids))
        assert {change.id for change in trial.changes if change.origin == "local"} <= set(ids)


def launching_its_namesake(trial, version, outcomes):
    for sign in outcomes:
        trial.ran("launcher", "+", kind="command").ran(version, sign, kind="agent")
    return trial


def test_an_agent_is_no_edit_of_the_command_of_its_name():
    assert sides(launching_its_namesake(Trial(), "a", "+-+")) == []


@pytest.mark.parametrize("where", [{"path": "/one/.claude/agents/deploy.md"}, {"origin": "team"}])
def test_a_change_to_an_agent_is_judged_without_the_runs_of_the_command_of_its_name(where):
    trial = launching_its_namesake(Trial(), "a", "--+").applied("a", "b", **where)

    assert sides(launching_its_namesake(trial, "b", "++")) == ["plan current 1/3 2/2"]


def test_a_change_to_a_command_is_not_judged_by_the_agent_of_its_name():
    trial = Trial().ran("a", "--+", kind="agent").applied("x", "y", path="/one/.claude/commands/deploy.md")

    assert sides(trial.ran("a", "++", kind="agent")) == ["plan current 0/0 0/0"]


def test_a_change_undone_after_the_clock_was_set_back():
    trial = Trial().ran("a", "--+").applied("a", "b", undone="2001-01-01T00:00:00.000Z")

    assert sides(trial) == ["plan undone 1/3 0/0"]

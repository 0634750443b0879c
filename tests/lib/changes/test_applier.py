import datetime
from pathlib import Path

import pytest

from abstract import schemas, store
from abstract.changes import ledger, preparing
from abstract.errors import AbstractError
from abstract.runs import versions
from support.plans import RINSE, SKILL, STORE, apply, edit, item, make_skill, plan_file, prepare
from support.repos import commit_all, snapshot, write


@pytest.fixture
def skill(project):
    return make_skill(project)


def numbers(result):
    assert schemas.problems("apply_plan", result.json) == []
    return [[outcome["number"] for outcome in result.json[key]] for key in ("applied", "in_place", "skipped")]


def test_a_preview_writes_nothing_and_yes_writes_that_diff(skill, job, home):
    plan = plan_file(home, item(*RINSE, evidence=("2 runs",)), context={"Hypothesis": "Orders work"})
    untouched, version = snapshot(home), versions.of_file(skill)

    preview = job("apply_plan", plan, "--json")
    assert (preview.code, preview.json["change"], snapshot(home)) == (0, None, untouched)
    result = job("apply_plan", plan, "--json", "--yes", "--expect", preview.json["digest"])

    assert (result.code, numbers(result), result.json["diff"]) == (0, [[1], [], []], preview.json["diff"])
    with store.connect() as db:
        (change,) = ledger.load(db, "jam")
    assert (change.id, change.project) == (result.json["change"], str(home / "project"))
    assert (change.context, change.evidence) == ({"Hypothesis": "Orders work"}, ("2 runs",))
    assert (change.version_before, change.version_after) == (version, versions.of_file(skill))
    assert numbers(job("apply_plan", plan, "--json", "--yes")) == [[], [1], []]


def test_consent_is_for_one_diff_but_survives_an_edit_elsewhere(skill, job, home):
    plan = plan_file(home, item(*RINSE))
    consent = ("--yes", "--expect", job("apply_plan", plan, "--json").json["digest"])

    swapped = job("apply_plan", plan_file(home, item(RINSE[0], "1. Lick the jar."), name="other.md"), *consent)
    assert (swapped.code, skill.read_text()) == (1, SKILL)
    edit(skill, "# Jam", "# Jam\n\nMine.")
    assert job("apply_plan", plan, *consent).code == 0


def test_the_exit_code_counts_only_the_chosen_items(skill, job, home):
    plan = plan_file(home, item(*RINSE), item("absent", "x", priority="medium"), item(*STORE, priority="low"))

    assert job("apply_plan", plan, "--only", "high", "--yes").code == 0
    result = job("apply_plan", plan, "--only", "1-2,3", "--yes", "--json")

    assert (result.code, numbers(result)) == (1, [[3], [1], [2]])
    assert job("apply_plan", plan, "--only", "4").code == 2


def test_a_refused_plan_applies_nothing(skill, job, home):
    result = job("apply_plan", plan_file(home, item(*RINSE), item("", "x", path="../x.md")), "--yes", "--json")
    assert (result.code, numbers(result), skill.read_text()) == (1, [[], [], [1, 2]], SKILL)


def test_the_report_measures_and_the_backup_stays_out_of_skills(skill, job, home, config):
    link = item(*RINSE, impact=90, reason="<b>Direct</b>")
    plan = plan_file(home, link, item(RINSE[0], "x", priority="low", line=10), item("", "# Jars", path="jars.md"))
    after = prepare(skill, link, item("", "# Jars", path="jars.md")).review_after

    result = job("apply_plan", plan, "--yes", "--json").json

    report = Path(result["report"]).read_text()
    for line in ("# Skill Update Report: jam", "- **Files Created**: 1", "### jars.md (new)", "### SKILL.md:10:10"):
        assert line in report.splitlines()
    assert f"| {after.score100:g} |" in next(line for line in report.splitlines() if "Overall" in line)
    assert "<b>" not in report
    backup = Path(result["backup"])
    assert (backup.parent, (backup / "before/SKILL.md").read_text()) == (config / "abstract/backups", SKILL)
    assert "Skill Name: jam" in (backup / "backup-manifest.txt").read_text()


def test_the_preview_shows_the_boundary_and_hidden_characters(skill, job, home, project):
    plan = plan_file(home, item("", "a\u202eb\x1b[2J", path="../../../notes.txt"))

    shown = job("apply_plan", plan, "--root", project).out

    assert f"--root widens the boundary to {project}" in shown
    assert "+a<U+202E>b<U+001B>[2J" in shown


def test_a_later_preview_says_which_items_were_declined(skill, job, home):
    plan = plan_file(home, item(*RINSE), item(*STORE, title="Cool"))
    namesake = make_skill(home / "other")
    commit_all(home / "other")

    job("apply_plan", "--decline", plan, "--only", "2")

    assert job("apply_plan", plan, "--json").json["notes"] == [f"You declined item 2 on {datetime.date.today()}."]
    assert job("apply_plan", plan, "--skill", namesake, "--json").json["notes"] == []


def test_declining_can_write_nothing_since_it_is_approved_in_advance(skill, job, home):
    plan = plan_file(home, item(*RINSE))

    assert job("apply_plan", "--decline", plan, "--yes").code == 2
    assert job("apply_plan", "--decline", plan, "--patch", home / "a.patch", "--report", home / "a").code == 0
    assert (skill.read_text(), list(home.glob("a*"))) == (SKILL, [])


def test_after_a_preview_the_next_look_is_a_preview_too(skill, job):
    apply(skill, item(*RINSE))

    assert job("preview", "undo").out.endswith("preview.py undo CHANGE\n")
    assert job("undo").out.endswith("undo.py CHANGE\n")


def test_a_decline_is_recorded_and_changes_nothing(skill, job, home):
    plan = plan_file(home, item(*RINSE), item(*STORE, title="Cool"), context={"Addresses": "a1"})

    assert numbers(job("apply_plan", plan, "--decline", "--only", "2", "--json")) == [[], [], []]

    with store.connect() as db:
        assert [(d.skill, d.titles, d.context) for d in ledger.declined(db)] == [
            ("jam", ("Cool",), {"Addresses": "a1"})
        ]
    assert skill.read_text() == SKILL


def test_dry_rounds_build_on_each_other(skill):
    first = prepare(skill, item(*RINSE), item("", "one", path="a.md"))
    second = prepare(skill, item(RINSE[1], "1. Scald."), item("one", "two", path="a.md"), base=first.contents)

    assert second.contents == {skill: SKILL.replace(RINSE[0], "1. Scald."), skill.parent / "a.md": "two\n"}


def test_too_many_items_are_refused(skill):
    with pytest.raises(AbstractError, match="over the limit"):
        prepare(skill, *[item(*RINSE)] * (preparing.MAX_ITEMS + 1))


def test_the_advice_fits_what_happened(skill, job, home):
    plan = plan_file(home, item(*RINSE))
    twice = plan_file(home, item("# as the folder", "# as the folder\nname: jelly"), name="twice.md")

    refused = job("apply_plan", twice)
    assert "Keep only one." in refused.err
    assert "settle what was refused" in refused.out
    assert "No item is chosen." in job("apply_plan", plan, "--only", "low").out
    job("apply_plan", plan, "--yes")
    assert "made no commit" in job("apply_plan", plan, "--yes", "--commit").out


def test_a_patch_replaces_only_an_earlier_patch(project, job):
    make_skill(project)
    plan, notes = plan_file(project, item(*RINSE)), write(project / "todo.md", "Improve the jam skill\n\n* soon\n")

    assert [job("apply_plan", plan, "--patch", name).code for name in ("a.patch", "a.patch", notes)] == [0, 0, 2]
    assert notes.read_text() == "Improve the jam skill\n\n* soon\n"

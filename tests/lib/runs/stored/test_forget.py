import json
import os
from datetime import timedelta

import pytest

from abstract import clock, schemas, store
from abstract.improve.learnings import file_writer, recording
from abstract.retro.authorship import snapshots
from support.repos import snapshot, write
from support.sessions import Session, stored_bytes, stored_runs
from support.trials import Trial


@pytest.fixture
def sessions(config, home, job):
    made = {}
    for folder, skill in (("acme", "hush"), ("acme/nested", "hush-too"), ("acme-two", "open")):
        write(home / folder / ".git/HEAD", "")
        made[skill] = (
            Session(config, home / folder).typed(skill, f"The {skill} text.").say().user(f"no, {skill} is wrong")
        )
        write(snapshots.folder(home / folder) / "blobs/copy", f"a {skill} file")
        job("evaluate_skill", skill, "--rating", 1, "--friction", f"{skill} friction")
    write(config / "abstract/plans/draft.md", "hush evidence")
    write(config / "abstract/reports/report.html", "hush prompt")
    write(config / "abstract/hooks/notice", "hush failed")
    write(config / "abstract/worktasks/1.json", json.dumps({str(home / "acme/hush/plan.md"): {}}))
    write(config / "abstract/worktasks/2.json", json.dumps({str(home / "acme-two/kept/plan.md"): {}}))
    write(config / "abstract/backups/LEARNINGS-1.md", "open friction")
    with store.connect() as db:
        db.execute("CREATE TABLE later (project TEXT, note TEXT)")
        db.execute("INSERT INTO later VALUES (?, 'hush note')", [str(home / "acme")])
        report = file_writer.write(db, 0).path
    write(report, report.read_text().replace("## Pinned Learnings\n", "## Pinned Learnings\n\nKeep me.\n"))
    return made


def test_without_yes_it_shows_what_would_go(sessions, home, config, job):
    before = stored_runs(), snapshot(config / "skills"), snapshot(config / "abstract/snapshots")

    result, shown = job("forget", home / "acme", "--json").json, job("forget", home / "acme").out

    assert result["rows"] == {"later": 1, "ratings": 2, "runs": 2, "texts": 2}
    assert schemas.problems("forget", result) == []
    assert "runs: 2" in shown
    assert shown.rstrip().endswith("acme --yes")
    assert (stored_runs(), snapshot(config / "skills"), snapshot(config / "abstract/snapshots")) == before


def test_nothing_of_a_forgotten_project_is_left_on_disk(sessions, home, config, job):
    transcripts = snapshot(config / "projects")

    assert job("forget", home / "acme", "--yes").code == 0

    assert [run.skill for run in stored_runs()] == ["open"]
    stored = stored_bytes(config)
    assert [word for word in (b"hush", b"acme/") if word in stored] == []
    assert [word for word in (b"open friction", b"a open file", b"kept/plan", b"Keep me.") if word not in stored] == []
    assert snapshot(config / "projects") == transcripts


def test_forgotten_runs_stay_out_and_later_ones_come_in(sessions, home, config, job):
    job("forget", home / "acme", "--yes")
    (config / "abstract/store.db").write_bytes(b"damaged" * 100)
    sessions["hush"].time = clock.now() + timedelta(days=36500)
    sessions["hush"].typed("fresh").say()

    assert [run.skill for run in stored_runs()] == ["open", "fresh"]


def test_everything_can_be_forgotten(sessions, config, job):
    write(config / "skills/logs/kit/lint/a.jsonl", '{"timestamp": "2025-01-01T00:00:00Z", "outcome": "success"}')

    job("forget", "--all", "--yes")

    assert stored_runs() == []
    assert [word for word in (b"hush", b"open friction", b"acme") if word in stored_bytes(config)] == []


def test_this_project_is_the_default_even_before_anything_was_read(config, project, job):
    Session(config, project).typed().say()

    job("forget", "--yes")

    assert stored_runs() == []


def test_another_tools_learnings_are_left_alone(sessions, config, job):
    report = write(config / "skills/LEARNINGS.md", "# Mine\n")

    job("forget", "--all", "--yes")

    assert report.read_text() == "# Mine\n"


@pytest.mark.parametrize("given", ["/no/such/place", ""])
def test_a_mistyped_project_is_an_error(given, job):
    assert job("forget", given, "--yes").code == 2


def test_the_memory_loses_what_came_from_the_project_and_nothing_else(home, config, job):
    recording.memory().record_insight("theirs", "strategy_success", "Another tool's note")
    recording.tracker().record_generation("theirs", "1.0", 0.5)
    with store.connect() as db:
        for name in ("hush", "open"):
            where = {"project": str(home / name)}
            trial = Trial(name).ran("a", "-----", **where).applied("a", "b", **where).ran("b", "+++++", **where)
            recording.record_applied(db, trial.ran("by-hand", "-----", **where).save(db).changes[0])
        recording.settled_verdicts(db)

    job("forget", home / "hush", "--yes")

    assert b"hush" not in stored_bytes(config)
    assert [folder.name for folder in (config / "skills/improvements").iterdir()] == ["open"]
    assert (list(recording.memory().insights), len(recording.memory().outcomes["open"])) == (["theirs", "open"], 2)
    assert recording.tracker().get_all_skill_refs() == ["theirs", "open"]


def test_forgetting_everything_clears_what_a_store_since_damaged_had_written(config, job):
    recording.memory().record_insight("theirs", "strategy_success", "Another tool's note", key="their:key")
    recording.memory().record_insight("_meta", "strategy_success", "Changes of the kind hush helped", key="kind:hush")
    recording.tracker().record_generation("theirs", "1.0", 0.5)
    with store.connect() as db:
        trial = Trial("hush").ran("a", "-----").applied("a", "b").ran("b", "+++++").ran("by-hand", "-----")
        recording.record_applied(db, trial.save(db).changes[0])
        file_writer.write(db, 0)
    write(config / "abstract/store.db", "damaged" * 100)
    write(config / "skills/performance_history.json.corrupt", "{")

    result = job("forget", "--all", "--yes", "--json")

    assert b"hush" not in stored_bytes(config)
    assert (list(recording.memory().insights), recording.tracker().get_all_skill_refs()) == (["theirs"], ["theirs"])
    assert result.err.count("corrupt was set aside as damaged, and may hold the same") == 2


def test_the_drafts_of_a_project_that_has_no_run_go_too(config, project, job):
    draft = write(config / "abstract/plans/draft.md", "hush evidence")

    job("forget", project, "--yes")

    assert not draft.exists()


@pytest.mark.parametrize("read_first", [True, False])
def test_a_run_dated_in_the_future_stays_forgotten_and_keeps_no_new_run_out(read_first, config, job):
    odd = Session(config, start=clock.now() + timedelta(days=400)).typed("odd").say()
    assert not read_first or len(stored_runs()) == 1

    job("forget", "--all", "--yes")
    if read_first:
        odd.say()
    Session(config, start=clock.now()).typed("new").say()

    assert [run.skill for run in stored_runs()] == ["new"]


def test_a_cutoff_that_an_earlier_release_put_in_the_future_ends_when_it_was_written(config):
    os.utime(write(config / "abstract/forgotten.json", '{"all": "2999-01-01T00:00:00.000Z"}'), (1.75e9, 1.75e9))
    Session(config).typed("old").say()
    Session(config, start=clock.now()).typed("new").say()

    assert [run.skill for run in stored_runs()] == ["new"]

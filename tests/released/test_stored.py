"""What release 0.1.0 itself wrote opens whole: a store with its backups, drafts and snapshots, and bundles."""

import contextlib
import json
import shutil
import sqlite3

import pytest

from abstract.retro import snapshots
from support import FIXTURES, ROOT
from support.repos import commit_all, write

RELEASE = FIXTURES / "released/0.1.0"
WRITTEN_IN = "/home/dev"


@pytest.fixture
def printed(home):
    """What 0.1.0 printed of this state."""
    return json.loads((RELEASE / "printed.json").read_text().replace(WRITTEN_IN, str(home)))


@pytest.fixture
def shop(home, config, monkeypatch):
    """The project and the state, moved to this test's home. The transcripts have expired."""
    project, state = home / "shop", config / "abstract"
    shutil.copytree(ROOT / "evals/example/project", project)
    shutil.copytree(RELEASE / "skills", config / "skills")
    shutil.copytree(RELEASE / "state", state)
    for path in state.glob("plans/*/*"):
        path.write_text(path.read_text().replace(WRITTEN_IN, str(home)))
    with contextlib.closing(sqlite3.connect(state / "store.db", isolation_level=None)) as db:
        columns = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE c.type = 'TEXT'"
        for table, column in db.execute(columns).fetchall():
            db.execute(f'UPDATE {table} SET "{column}" = replace("{column}", ?, ?)', (WRITTEN_IN, str(home)))
    (backup,) = state.glob("backups/*")
    shutil.copy(backup / "after/SKILL.md", project / ".claude/skills/release-notes")
    commit_all(project)
    next(state.glob("snapshots/*")).rename(snapshots.folder(project))
    monkeypatch.chdir(project)
    return project


def within(found, expected):
    """The entries with only the keys that 0.1.0 printed."""
    return [{key: entry[key] for key in expected[0]} for entry in found]


def test_the_store_gives_its_runs_with_their_ratings_and_answers(shop, job, printed):
    assert within(job("runs", "--days", 0, "--json").json["runs"], printed["runs"]) == printed["runs"]


def test_a_doubtful_correction_keeps_its_id_and_its_words(shop, job, printed):
    waiting = job("corrections", "--days", 0, "--json").json["corrections"]

    assert within(waiting, printed["corrections"]) == printed["corrections"]


def test_a_change_is_judged_and_can_be_undone_from_its_backup(shop, job, printed):
    changes = [each["change"] for each in job("verdicts", "--json").json["changes"]]
    skill = ".claude/skills/release-notes/SKILL.md"

    assert changes == printed["changes"]
    assert job("undo", changes[0], "--yes").code == 0
    assert (shop / skill).read_bytes() == next(RELEASE.glob("state/backups/*/before/SKILL.md")).read_bytes()


def test_a_draft_still_shows_its_evidence(shop, job, config):
    shown = job("show_evidence", next(config.glob("abstract/plans/*/improvement-plan-release-notes.md")))

    assert "fatal: unrecognized argument: --no-merge (3 runs)" in shown.out


def test_the_snapshots_still_hold_what_was_delivered_and_what_the_user_made_of_it(shop):
    write(shop / "API.md", "# API\n\nPrices are in cents.\n")

    sights = snapshots.load(shop).sights("API.md")

    assert [(sight.lines[-1], sight.by_agent) for sight in sights] == [
        ("Prices are in dollars.", True),
        ("Prices are in cents.", False),
    ]


@pytest.mark.parametrize("name", ["bundle.jsonl", "bundle-with-text.jsonl"])
def test_a_bundle_is_imported_whole(name, job, printed):
    assert job("import_data", RELEASE / name).code == 0

    runs = job("runs", "--days", 0, "--json").json["runs"]

    assert [(run["id"], run["skill"], run["version"]) for run in runs] == [
        (run["id"], run["skill"], run["version"]) for run in printed["runs"]
    ]
    assert any("--no-merge" in reason for run in runs for reason in run["reasons"]) == ("text" in name)
    assert printed["changes"][0] in [each["change"] for each in job("verdicts", "--json").json["changes"]]

import shutil
import sqlite3

import pytest

from abstract import store
from abstract.errors import AbstractError
from support.repos import write
from support.sessions import Session, stored_runs

DAMAGE = {
    "overwritten": lambda data: b"not a database" * 300,
    "cut short": lambda data: data[: len(data) // 2],
    "spoilt inside": lambda data: data[:20480] + b"\xff" * (len(data) - 20480),
}


def count(db):
    return db.execute("SELECT count(*) FROM sources").fetchone()[0]


def insert(db, key):
    db.execute("INSERT INTO sources VALUES (?, '', '', 0, '{}')", [key])


def test_a_new_store_is_private_and_versioned():
    with store.connect() as db:
        assert db.execute("PRAGMA user_version").fetchone()[0] == store.SCHEMA_VERSION
    assert store.location().parent.stat().st_mode & 0o777 == 0o700


def test_a_transaction_is_all_or_nothing_and_an_inner_one_joins_it():
    with store.connect() as db:
        with pytest.raises(sqlite3.IntegrityError), store.transaction(db):
            with store.transaction(db):
                insert(db, "a")
            insert(db, "a")
        assert count(db) == 0


@pytest.mark.parametrize("step", ["ALTER TABLE sources ADD note;", "ALTER TABLE sources ADD note; NONSENSE;"])
def test_a_migration_keeps_the_data_and_is_all_or_nothing(step, tmp_path, monkeypatch):
    with store.connect() as db:
        insert(db, "a")
    write(shutil.copytree(store._MIGRATIONS, tmp_path / "steps") / f"{store.SCHEMA_VERSION + 1}/step.sql", step)
    monkeypatch.setattr(store, "_MIGRATIONS", tmp_path / "steps")
    monkeypatch.setattr(store, "SCHEMA_VERSION", store.SCHEMA_VERSION + 1)
    if "NONSENSE" in step:
        with pytest.raises(AbstractError), store.connect():
            pass
        write(tmp_path / f"steps/{store.SCHEMA_VERSION}/step.sql", step.replace("NONSENSE;", ""))

    with store.connect() as db:
        assert [tuple(row) for row in db.execute("SELECT key, note FROM sources")] == [("a", None)]


def test_a_store_from_a_newer_release_is_left_alone(job):
    with store.connect() as db:
        db.execute("PRAGMA user_version = 99")

    result = job("runs")

    assert (result.code, "Update the abstract plugin" in result.err) == (2, True)
    assert list(store.location().parent.glob("*.corrupt")) == []


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_is_set_aside_and_the_job_goes_on(damage, config, job):
    Session(config).typed().say()
    stored_runs()
    for name in ("store.db.corrupt", "store.db.2.corrupt"):
        damaged = DAMAGE[damage](store.location().read_bytes())
        store.location().write_bytes(damaged)

        result = job("runs", "--days", 0, "--json")

        assert (len(result.json["runs"]), name in result.err) == (1, True)
        assert (config / "abstract" / name).read_bytes() == damaged


def test_damage_that_shows_only_in_use_is_set_aside_too(config, job, monkeypatch):
    Session(config).typed().say()
    stored_runs()
    store.location().write_bytes(DAMAGE["spoilt inside"](store.location().read_bytes()))
    monkeypatch.setattr(store, "_CHECKED_BYTES", 0)

    assert "store.db.corrupt" in job("runs").err
    assert len(stored_runs()) == 1


def test_a_store_that_cannot_be_opened_gets_one_line(job):
    store.location().mkdir(parents=True)

    result = job("runs")

    assert (result.code, len(result.err.splitlines()), "store.db" in result.err) == (2, 1, True)

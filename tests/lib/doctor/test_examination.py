import json
import os
import sqlite3
import time

import pytest

from abstract import crashes, packages, schemas, store
from abstract.doctor import inventory
from support.plans import RINSE, SKILL, apply, item
from support.repos import write
from support.sessions import Session
from support.trials import Trial

DAY = 86_400


@pytest.fixture
def doctor(job):
    def run(status="problem"):
        result = job("doctor", "--json")
        problems = [check for check in result.json["checks"] if check["status"] == "problem"]
        assert schemas.problems("doctor", result.json) == [] and all(check["cure"] for check in problems)
        assert (result.code, result.json["ok"]) == (int(bool(problems)), not problems)
        return [f"{c['name']}: {c['message']} {c['cure']}" for c in result.json["checks"] if c["status"] == status]

    return run


def aged(path, days):
    os.utime(path, (time.time() - days * DAY,) * 2)


def install(config, name="abstract", version="1"):
    cache = config / "plugins/cache/shop" / name / version
    cache.mkdir(parents=True)
    listed = {"version": 2, "plugins": {f"{name}@shop": [{"scope": "user", "installPath": str(cache)}]}}
    write(config / "plugins/installed_plugins.json", json.dumps(listed))
    return cache


def test_a_new_home_has_no_problem(doctor, job):
    assert doctor() == []
    assert "no problems" in job("doctor").out


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('{"improve": {"treshold": 1}}', "improve.treshold is not a setting. Did you mean improve.threshold?"),
        ('{"zzz": 1}', "zzz is not a setting. Remove it."),
        ('{"review": {"rules": {"long-bdy": "off"}}}', "Did you mean review.rules.long-body?"),
        ('{"review": {"min_score": 11}}', "review.min_score: 11 is greater than the maximum of 10"),
        ('{"collect": "no"}', "collect must be true or false"),
        ('{"collect": true,}', "is not valid JSON (line 1"),
    ],
)
@pytest.mark.parametrize("file", [".claude/abstract/settings.json", "project/.abstract/settings.json"])
def test_a_fault_in_the_settings_is_told_once(doctor, home, file, text, told):
    write(home / file, text)

    (problem,) = doctor()

    assert problem.startswith("settings: ") and told in problem


def test_hooks_that_stopped_while_sessions_went_on(doctor, config):
    install(config)
    session, fired = Session(config).user("Hello").path, write(config / "abstract/hooks/Stop", "")
    assert any("Last fired: Stop just now" in line for line in doctor("ok"))

    aged(fired, 3)
    (problem,) = doctor()
    assert "last fired 3 days ago, but a session was active just now" in problem and "/hooks" in problem
    write(config / "settings.json", '{"enabledPlugins": {"abstract@shop": false}}')
    assert "claude plugin enable abstract" in doctor()[0]
    write(config / "settings.json", '{"disableAllHooks": true}')
    assert "Remove disableAllHooks from ~/.claude/settings.json" in doctor()[0]

    aged(session, 3)
    assert doctor() == []


def test_hooks_that_never_fired_are_a_problem_once_they_have_had_a_session(doctor, config):
    aged(Session(config).user("Hello").path, 1)
    assert any("the plugin is not installed" in line for line in doctor("note"))
    cache = install(config)
    assert doctor() == []

    aged(cache, 2)
    assert "have never fired, though a session was active 1 day ago" in doctor()[0]


def test_a_crash_is_a_problem_for_a_week(doctor, config):
    crashes.record("runs", KeyError("uuid"))

    assert "crashes: A bug in runs, just now: KeyError: 'uuid'" in doctor()[0]
    aged(config / "abstract/crash.log", 8)
    assert doctor() == []


def test_skipped_lines_and_a_silent_host_are_told(doctor, config):
    for _ in range(5):
        Session(config, host="9.0.1").user("Hello").raw("not json\n").say()

    notes = "\n".join(doctor("note"))

    assert "Skipped 5 lines: not a record" in notes and "No run was found in 5 sessions of Claude Code 9.0.1" in notes
    assert any("Found 5 sessions" in line for line in doctor("ok"))


def test_a_run_with_no_time_is_not_called_a_line(doctor, config):
    path = Session(config).typed().say().path
    path.write_text(path.read_text().replace("timestamp", "other"))

    assert "Skipped 1 run whose records have no time" in "".join(doctor("note"))


@pytest.mark.parametrize("start", [0, 8192])
def test_a_damaged_store_is_left_as_it_is_and_the_cure_works(doctor, start):
    with store.connect() as db:
        Trial().ran("v1", "+" * 50).save(db)
    sound = store.location().read_bytes()
    store.location().write_bytes(damaged := sound[:start] + b"x" * (len(sound) - start))

    (problem,) = doctor()

    assert "store.db is damaged" in problem and store.location().read_bytes() == damaged
    os.rename(*problem.rpartition("mv ")[2].split())
    assert doctor() == [] and any("was set aside" in line for line in doctor("note"))


def test_the_store_of_a_newer_release(doctor):
    with store.connect(), sqlite3.connect(store.location()) as db:
        db.execute("PRAGMA user_version = 99")

    (problem,) = doctor()

    assert "has format 99" in problem and "Update the abstract plugin" in problem


def test_a_kept_change_that_an_update_discarded(doctor, config):
    change = apply(write(install(config, "larder") / "skills/jam/SKILL.md", SKILL), item(*RINSE), keep=True)
    assert doctor() == []

    write(install(config, "larder", "2") / "skills/jam/SKILL.md", SKILL)

    (problem,) = doctor()
    assert f"discarded change {change.id}" in problem and f"reapply.py {change.id} --yes" in problem


def test_missing_programs_are_named(doctor, monkeypatch, project):
    monkeypatch.setenv("PATH", str(project))

    assert [problem.partition(":")[0] for problem in doctor()] == ["python", "git"]


def test_a_missing_package_is_not_installed_just_to_look(doctor, monkeypatch, config):
    monkeypatch.delenv("ABSTRACT_NO_INSTALL")
    monkeypatch.setattr(packages, "_is_usable", lambda module: False)
    monkeypatch.setattr(packages, "_install", lambda *_: pytest.fail("installed"))

    assert sum("will be installed when it is first needed" in line for line in doctor("note")) == 3


def test_each_stored_byte_is_in_one_place(config):
    for name, size in (("backups/a/before/SKILL.md", 30), ("backups/b/x", 4), ("hooks/told", 5)):
        write(config / "abstract" / name, "x" * size)
    write(config / "skills/LEARNINGS.md", "x" * 7)

    sizes = {os.path.relpath(place.path, config): place.bytes for place in inventory.places()}

    assert sizes == {"abstract/backups": 34, "skills/LEARNINGS.md": 7, "abstract": 5}

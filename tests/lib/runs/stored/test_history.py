from datetime import timedelta

import pytest

from abstract import clock, store
from abstract.errors import AbstractError
from abstract.runs.records import Mark, Run
from abstract.runs.stored import history


def run(name, skill="deploy", days_ago=0, **fields):
    started = clock.stamp(clock.now() - timedelta(days=days_ago))
    return Run(name, skill, "skill", "typed", "v1", started, 1, 2, 0, 3, "success")._replace(**fields)


@pytest.fixture
def db():
    with store.connect() as connection:
        yield connection


def test_runs_come_back_as_saved_oldest_first(db):
    marked = run("a", marks=(Mark("broken-command", True, "s", "é'\"", "quote", 3, "call", "fix", "word"),))
    old, other = run("b", days_ago=40), run("c", "lint", days_ago=1)

    assert [history.save(db, [marked, old, other]), history.save(db, [old])] == [3, 0]
    assert history.load(db) == [old, other, marked]
    assert history.load(db, days=30, skill="deploy") == [marked]


def test_a_teammates_copy_replaces_only_another_such_copy(db):
    own = run("a", session="s", prompt="mine")
    history.save(db, [run("a", origin="team"), own, run("a", origin="team"), run("b", origin="team")])
    history.save(db, [run("b", origin="team", outcome="failure")])

    assert {one.id: (one.origin, one.outcome) for one in history.load(db)} == {
        "a": ("transcript", "success"),
        "b": ("team", "failure"),
    }


def test_a_name_is_found_as_people_give_it(db):
    history.save(db, [run(name, name) for name in ("kit:lint", "kit:ship", "box:ship", "test", "kit:test")])

    names = [history.canonical_name(db, given) for given in ("/kit:lint", "Lint", "test", "int", "%")]

    assert names == ["kit:lint", "kit:lint", "test", "int", "%"]
    with pytest.raises(AbstractError, match="box:ship or kit:ship"):
        history.canonical_name(db, "ship")

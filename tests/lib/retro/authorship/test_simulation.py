"""A few of the histories that benchmarks/authorship.py counts."""

import pytest

from support.delivery_history import History


@pytest.mark.parametrize("seed", range(4))
def test_each_edit_finds_its_owner_and_nothing_else_is_the_users(seed, project, retrospect, monkeypatch):
    history = History(seed, project, hooks=bool(seed % 2)).live(10)
    monkeypatch.chdir(history.root)

    score = history.score(retrospect()["hunks"])

    assert (score["right"], score["wrongly_mine"]) == (score["edits"], 0), history.steps
    assert score["edits"]

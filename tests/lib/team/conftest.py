import pytest

from abstract.retro.datasets import labels
from abstract.runs.records import Rating
from abstract.runs.stored import ratings
from support.teams import LABEL, Machine
from support.trials import Trial


@pytest.fixture
def machine(tmp_path, job):
    return lambda name: Machine(tmp_path / name, job)


@pytest.fixture
def first(machine):
    """It has a record of every type."""
    trial = Trial().ran("v1", "+-", prompt="Ship it").applied("v1", "v2", {"Addresses": "broken-command:make_ship"})
    one = machine("first").has(trial)
    with one.db() as db:
        ratings.save(db, Rating(trial.runs[0].id, 2, ("Slow",), ("Say why",), trial.tick()))
        labels.save(db, [LABEL], "/srv/shop")
    return one


@pytest.fixture
def second(machine):
    return machine("second")

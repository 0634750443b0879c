import pytest

from abstract import schemas
from support import curating


@pytest.fixture
def found(job):
    """What `curate --json` gives now, held to its schema."""

    def run(*arguments):
        result = job("curate", "--json", *arguments)
        assert (result.code, schemas.problems("curate", result.json)) == (0, [])
        return result.json

    return run


@pytest.fixture
def draft(job, monkeypatch):
    return curating.drafter(job, monkeypatch)


@pytest.fixture
def apply(job):
    """Applies what a draft showed, and gives the change's id."""
    return lambda drafted, *flags: curating.printed(
        job("curate_apply", curating.printed(drafted, "Draft"), "--yes", *flags), "Change"
    )

import pytest

from abstract import schemas
from support.repos import commit_all, write
from support.sessions_at_work import Session, skill


@pytest.fixture
def repo(project):
    """A plain repository with two skills."""
    skill(project, "alpha")
    skill(project, "beta")
    write(project / "notes.txt", "".join(f"note {number}\n" for number in range(1, 11)))
    commit_all(project)
    return project


@pytest.fixture(params=[True, False], ids=["hooks", "transcripts-only"])
def session(request, repo):
    return Session(repo, hooks=request.param)


@pytest.fixture
def retrospect(job):
    def run(*arguments):
        result = job("retrospect", "--json", *arguments)
        assert result.code == 0, result.err
        assert schemas.problems("retrospect", result.json) == []
        return result.json

    return run


@pytest.fixture
def hunks(retrospect):
    """Each hunk as (path, start, end, added, removed, owner)."""
    keys = ("path", "start", "end", "added", "removed", "skill")
    return lambda *arguments: [tuple(hunk[key] for key in keys) for hunk in retrospect(*arguments)["hunks"]]

import pytest

from support.plans import make_skill
from support.repos import commit_all


@pytest.fixture
def skill(project):
    """Committed. Tests that need no repository define their own."""
    path = make_skill(project)
    commit_all(project)
    return path

import pytest

from support.audits import Desk


@pytest.fixture
def desk(project, config, job):
    return Desk(project, config, job)

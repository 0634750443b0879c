import pytest

from abstract import opt_out, settings
from support.repos import commit_all, write
from support.sessions import stored_bytes
from support.sessions_at_work import Session, deliver, skill, user_edits


@pytest.mark.parametrize("saved", ['{"collect": false}', '\ufeff{"collect": false}\r\n', "{broken", '{"collect": 1}'])
def test_an_opt_out_covers_the_folders_below_it(saved, home, project):
    write(project / ".abstract/settings.json", saved)

    assert [opt_out.collects(str(folder)) for folder in (home, project, project / "a/b")] == [True, False, False]


def test_the_retrospective_obeys_an_opt_out_above_the_project(home, config, project, job):
    write(home / ".abstract/settings.json", '{"collect": false}')
    skill(project, "alpha")
    commit_all(project)
    deliver(Session(project)).stop()
    user_edits(project / "app.py", "hello", "welcome")

    job("retrospect")

    assert not settings.load(project)["collect"]
    assert b"def greet" not in stored_bytes(config)

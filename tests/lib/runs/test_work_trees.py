"""The work trees of a repository are one project."""

import pytest

from abstract import store
from abstract.improve import skill_runs
from abstract.runs.stored import forgotten, history
from abstract.skill import discovery
from support.ranked import skill
from support.repos import commit_all, git, write
from support.sessions import Session, stored_runs


@pytest.fixture
def tree(config, home, project):
    skill(project)
    commit_all(project)
    git(project, "worktree", "add", "-q", home / "beside")
    skill(home / "beside", body="Ship it another way.\n")
    for folder in (project, home / "beside"):
        Session(config, folder).typed("ship", base=folder / ".claude/skills/ship").say()
    return home / "beside"


def test_runs_belong_to_one_project_and_one_skill_from_anywhere(tree, home, project):
    runs = stored_runs()

    assert [run.project for run in runs] == [str(project)] * 2
    for here, owner in ((project, project), (tree, tree), (home, project)):
        (subject,) = skill_runs.gather(discovery.installed(here), runs)
        assert (len(subject.runs), subject.path) == (2, owner / ".claude/skills/ship/SKILL.md")


def test_an_opt_out_that_is_not_committed_covers_them_all(tree, project):
    write(project / ".abstract/settings.json", '{"collect": false}')
    assert stored_runs() == []


def test_forgetting_from_a_work_tree_forgets_the_project(tree, job):
    stored_runs()
    assert job("forget", tree, "--yes").code == 0
    with store.connect() as db:
        assert history.load(db) == []


def test_a_work_tree_that_was_forgotten_by_its_own_path_stays_out(tree):
    forgotten.add([str(tree)], "2026-01-01T00:00:00.000Z")
    assert len(stored_runs()) == 1

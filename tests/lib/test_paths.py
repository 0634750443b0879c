import shutil

import pytest

from abstract import folders, paths
from support.repos import commit_all, git, write


def test_the_state_folder_is_private(config):
    assert paths.state_dir("plans") == config / "abstract/plans"
    assert (config / "abstract").stat().st_mode & 0o777 == 0o700


def test_the_project_is_found_from_a_subfolder(project):
    (project / ".claude").mkdir()
    (project / "src/deep").mkdir(parents=True)
    assert paths.project_dir(project / "src/deep") == project


def test_the_personal_folder_does_not_make_home_a_project(project):
    assert paths.project_dir() == project


def test_paths_are_shortened_for_people(project, config):
    assert [paths.shorten(p) for p in (project / "a.md", config, "/etc/x")] == ["a.md", "~/.claude", "/etc/x"]


def test_an_empty_git_folder_is_no_repository(project):
    (project / ".git").mkdir()
    (project / "app").mkdir()
    assert (paths.repository_root(project / "app"), paths.project_dir(project / "app")) == (None, project / "app")


@pytest.mark.parametrize("place", ["../beside", ".claude/worktrees/inside"])
def test_the_work_trees_of_a_repository_are_one_project(place, project):
    write(project / "api/.claude/settings.json", "{}")
    commit_all(project)
    tree = (project / place).resolve()
    git(project, "worktree", "add", "-q", tree)

    assert [paths.main_project(tree / each) for each in ("src", "api/src")] == [project, project / "api"]
    assert paths.project_dir(tree / "src") == tree
    assert folders.in_each_tree(str(tree / "api")) == [str(project / "api"), str(tree / "api")]

    shutil.rmtree(tree)
    assert paths.main_project(tree) == (project if "inside" in place else tree)


def test_a_bare_repository_has_no_main_work_tree(project, home):
    commit_all(project)
    git(home, "clone", "-q", "--bare", project, "bare.git")
    git(home / "bare.git", "worktree", "add", "-q", home / "tree")
    assert paths.main_project(home / "tree") == home / "tree"

import pytest

from abstract import git, paths
from abstract.errors import AbstractError
from support.repos import commit_all, write


def test_the_root_is_found_for_a_file_not_yet_made(project):
    assert paths.repository_root(project / "a/b.md") is None
    commit_all(project)
    assert paths.repository_root(project / "a/b.md") == project


def test_a_path_is_never_a_pattern(project):
    write(project / "*.md", "star")
    write(project / "a.md", "a")
    commit_all(project)
    assert git.run(project, "ls-files", "--", "*.md").text == "*.md"


def test_bytes_pass_through_unchanged(project):
    commit_all(project)
    blob = git.run(project, "hash-object", "-w", "--stdin", stdin=b"\xff\r\n\n").text
    assert git.run(project, "cat-file", "blob", blob).out == b"\xff\r\n\n"


def test_a_failure_quotes_git(project):
    with pytest.raises(AbstractError, match=r"git log failed.*not a git repository"):
        git.run(project, "log")


def test_a_reading_with_a_time_limit_gives_what_any_other_does_and_never_raises(project):
    commit_all(project)

    assert git.attempt(project, "log", "--format=%s", within=10) == git.run(project, "log", "--format=%s")
    assert git.attempt(project, "log", "nonesuch", within=10).status == 128
    assert git.attempt(project / "gone", "log", within=10).status == 1

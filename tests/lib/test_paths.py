from abstract import paths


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

import json

import pytest

from abstract import schemas, settings
from abstract.errors import AbstractError
from abstract.hooks import runtime
from support.repos import write


def save(user, local):
    for path, values in zip(settings.locations(), (user, local)):
        write(path, json.dumps(values))


def test_the_project_overrides_the_user_key_by_key(project):
    save({"improve": {"top": 3, "threshold": 1}}, {"improve": {"top": 5}})
    assert settings.load()["improve"] == {**settings.DEFAULTS["improve"], "top": 5, "threshold": 1}
    save({"worktask": {"stakeholder": False, "plans_dir": "a"}}, {"worktask": {"plans_dir": "b"}})
    assert runtime.settings({"cwd": str(project)})["worktask"] == {"stakeholder": False, "plans_dir": "b"}


def test_a_project_cannot_lift_the_users_locks_or_opt_out(project):
    save({"collect": False, "locked": ["a"]}, {"collect": True, "locked": ["b"]})
    assert (settings.load()["collect"], settings.load()["locked"]) == (False, ["a", "b"])
    assert runtime.settings({"cwd": str(project)})["collect"] is False


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_jobs_and_hooks_read_a_file_saved_on_windows(project, encoding):
    write(settings.locations()[0], '\r\n{\r\n"notices": false\r\n}\r\n'.encode(encoding))
    assert settings.load()["notices"] is False
    assert runtime.settings({"cwd": str(project)})["notices"] is False


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"collect": "no"}, "collect must be true or false"),
        ({"improve": {"top": "3"}}, "improve.top must be a number"),
        ({"improve": {"top": 2.5}}, "improve.top must be a whole number"),
        ({"improve": {"top": -1}}, "improve.top must be 0 or more"),
        ({"improve": {"weights": {"slow_execution": "x"}}}, "improve.weights.slow_execution must be a number"),
        ({"locked": [3]}, "each entry of locked must be text"),
        ([], "the file must be an object"),
    ],
)
def test_a_wrong_value_is_named(values, message):
    save({}, values)
    with pytest.raises(AbstractError, match=message):
        settings.load()


def test_the_schema_and_the_defaults_name_the_same_settings():
    def names(tree, children):
        return {key: names(children(value), children) for key, value in tree.items() if key != "$schema"}

    published = names(schemas.validator("settings").schema["properties"], lambda node: node.get("properties", {}))
    assert published == names(settings.DEFAULTS, lambda value: value if isinstance(value, dict) else {})
    assert schemas.problems("settings", settings.DEFAULTS) == []


def test_a_key_in_another_case_means_the_same():
    save({}, {"Collect": False, "LOCKED": ["a"], "Improve": {"Top": 3}})
    chosen = settings.load()
    assert (chosen["collect"], chosen["locked"], chosen["improve"]["top"]) == (False, ["a"], 3)


def test_hooks_too_take_a_key_in_another_case(project):
    save({"Notices": False}, {"Worktask": {"Stakeholder": False}})
    chosen = runtime.settings({"cwd": str(project)})
    assert (chosen["notices"], chosen["worktask"]) == (False, {"stakeholder": False})

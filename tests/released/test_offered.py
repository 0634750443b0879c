"""A program written against a release keeps working: all that the release offered is still there."""

import importlib
import json

import pytest

from support import FIXTURES, offered

RELEASES = {path.parent.name: json.loads(path.read_text()) for path in FIXTURES.glob("released/*/offered.json")}
# No other package imported these, so they could go with their code.
HELPERS_THAT_WENT = {
    *(f"abstract.runs.{name}" for name in ("conversation", "draft", "work", "subagents")),
    "abstract.retro.activity.Write",
    "abstract.improve.from_edits.UserEdit",
}


@pytest.mark.parametrize("part", ["flags", "json_keys", "components", "setting_names"])
@pytest.mark.parametrize("release", RELEASES)
def test_nothing_that_was_offered_has_gone(release, part):
    now = getattr(offered, part)()
    then = RELEASES[release][part]

    assert then.keys() - now.keys() == set()
    assert {name: gone for name in then if (gone := set(then[name]) - set(now[name]))} == {}


def takes(now, then):
    """Whether every call that fitted the old arguments fits the new."""
    old, new = then.split(), now.split()
    placed = [word for word in old if word[0] != "*"]
    in_order = [word.rstrip("=") for word in new[: len(placed)]] == [word.rstrip("=") for word in placed]
    named = {word.strip("*=") for word in old} <= {word.strip("*=") for word in new}
    required = [{word.lstrip("*") for word in words if word[-1] != "="} for words in (new, old)]
    return in_order and named and required[0] <= required[1]


def test_which_changes_to_arguments_break_a_call():
    kept = ["a b=", "a= b= c=", "a b= *c="]
    broken = ["a", "a b", "b= a=", "a *b=", "a b= *c", "a c= b="]

    assert [takes(now, "a b=") for now in kept + broken] == [True] * len(kept) + [False] * len(broken)


@pytest.mark.parametrize("release", RELEASES)
def test_every_name_is_at_its_old_path_and_takes_its_old_arguments(release):
    broken = []
    for path, names in RELEASES[release]["names"].items():
        for name, arguments in names.items():
            if {path, f"{path}.{name}"} & HELPERS_THAT_WENT:
                continue
            module = importlib.import_module(path)
            if not hasattr(module, name):
                broken.append(f"{path}.{name} is gone")
            elif arguments is not None and not takes(offered.arguments(getattr(module, name)), arguments):
                broken.append(f"{path}.{name} took ({arguments})")
    assert broken == []

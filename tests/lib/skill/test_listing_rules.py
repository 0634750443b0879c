import json

import pytest

from abstract import paths
from abstract.skill import discovery, listing
from support.repos import write
from support.reviews import make_skill


@pytest.mark.parametrize(
    ("chosen", "characters"),
    [
        ({}, 30_000),
        ({"model": "sonnet"}, 30_000),
        ({"model": "claude-opus-4-7"}, 30_000),
        ({"model": "claude-sonnet-4-5-20250929"}, 8000),
        ({"model": "claude-sonnet-4-20250514"}, 8000),
        ({"model": "claude-sonnet-4-5[1m]"}, 40_000),
        ({"skillListingBudgetFraction": 0.02}, 60_000),
        ({"skillListingBudgetFraction": 0.02, "env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "12000"}}, 12_000),
        ({"model": 4, "skillListingBudgetFraction": "much", "env": [], "skillOverrides": 1}, 30_000),
    ],
)
def test_the_room_follows_the_model_and_the_settings(project, config, chosen, characters):
    write(config / "settings.json", json.dumps(chosen))
    assert listing.rules(project).room == characters - listing.BUILT_IN


def test_a_managed_setting_wins(project, config, home, monkeypatch):
    monkeypatch.setattr(paths, "managed_dir", lambda: home / "managed")
    write(config / "settings.json", '{"model": "sonnet"}')
    write(home / "managed/managed-settings.json", '{"model": "claude-sonnet-4-5"}')
    assert listing.rules(project).room == 8000 - listing.BUILT_IN


@pytest.mark.parametrize(
    ("override", "entry"),
    [("on", "- merge-pdf: Merges PD…"), ("name-only", "- merge-pdf"), ("user-invocable-only", ""), ("off", "")],
)
def test_overrides_and_the_longest_description(project, override, entry):
    chosen = {"skillOverrides": {"merge-pdf": override}, "skillListingMaxDescChars": 10}
    write(project / ".claude/settings.local.json", json.dumps(chosen))
    assert listing.entry(discovery.at(make_skill(project / ".claude/skills"))) == entry

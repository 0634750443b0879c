"""The plugin as Claude Code sees it."""

import re

from abstract.skill import discovery
from support import ROOT
from support.host import CLAUDE
from support.repos import copy_plugin
from support.scripted_api import say


def test_it_validates_strictly(host, home):
    plugin = copy_plugin(home / "plugin")
    for target in (plugin, plugin / ".claude-plugin/plugin.json"):
        result = host.run(CLAUDE, "plugin", "validate", "--strict", target)
        assert result.returncode == 0, result.stdout


def test_it_adds_at_most_900_characters_to_the_listing_and_no_command(host, home):
    host.install(copy_plugin(home / "plugin"))

    session = host.session("Hello", turns=[say("Hello.")])

    entries = re.findall(r"(?m)^- abstract:.*\n", session.requests[0].text)
    entries = [entry for entry in entries if "(Tools: " not in entry]  # the agents have a list of their own
    listed = {entry.split(": ")[0].removeprefix("- abstract:") for entry in entries}
    assert listed == {folder.name for folder in (ROOT / "skills").iterdir()}
    assert len("".join(entries)) <= 900
    loaded = next(event for event in session.events if event.get("subtype") == "init")
    ours = {each.name for each in discovery.installed() if each.plugin == "abstract"}
    assert {name for name in loaded["slash_commands"] + loaded["agents"] if name.startswith("abstract:")} <= ours
    assert len([name for name in loaded["agents"] if name.startswith("abstract:")]) == 4

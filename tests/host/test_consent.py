"""What stands between `--yes` and a write, in each permission mode."""

import json

import pytest

from support import ROOT
from support.repos import write
from support.scripted_api import bash, say

RUN = f'sh "{ROOT}/scripts/run.sh"'


@pytest.mark.parametrize(
    ("mode", "entry", "asked"),
    [("auto", "sdk-cli", True), ("default", "claude-desktop", True), ("default", "sdk-cli", False)],
)
def test_a_rule_that_allows_a_write_gives_way_to_the_user(mode, entry, asked, host, config):
    """Print mode has nobody to put the question to, so there a question shows as a denial."""
    write(config / "settings.json", json.dumps({"permissions": {"allow": [f"Bash({RUN} forget.py *)"]}}))
    host.env["CLAUDE_CODE_ENTRYPOINT"] = entry
    commands = [f"{RUN} forget.py --all", f"{RUN} forget.py --all --yes", f"true && {RUN} forget.py --yes --all | cat"]

    session = host.session(
        "Go", turns=[*map(bash, commands), say("Done.")], allow="", plugins=[ROOT], flags=["--permission-mode", mode]
    )

    assert [failed for _, failed in session.results] == [False, asked, asked], session.results
    assert ("forget with --yes changes files" in session.results[1][0]) == asked
    assert (config / "abstract/forgotten.json").exists() != asked

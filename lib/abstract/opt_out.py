"""Whether anything may be collected in a folder. Hooks ask this too, so it imports next to nothing."""

from __future__ import annotations

import os

from abstract import folders, quick_json


def settings_files(folder: str) -> list[str]:
    """The user's, and those in and above the folder: an opt-out covers the folders below it, in every work tree."""
    config = os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")
    above = folders.upwards(folder) if os.path.isabs(folder) else []
    if above and (main := folders.in_main_tree(folder)) != folder:
        above += [each for each in folders.upwards(main) if each not in above]
    return [os.path.join(config, "abstract", "settings.json"), *(f"{each}/.abstract/settings.json" for each in above)]


def collects(folder: str) -> bool:
    """Settings that cannot be read may hold an opt-out, so they count as one."""
    try:
        found = filter(os.path.isfile, settings_files(folder))
        return all(quick_json.read_object(file).get("collect", True) is True for file in found)
    except (OSError, ValueError, TypeError):
        return False

"""The forms of a skill's name."""

from __future__ import annotations


def bare(name: str) -> str:
    """Without the plugin or the folders that a colon sets before it."""
    return name.rpartition(":")[2]

"""This plugin among the others. Its parts keep the books of the user's work, and are no part of that work."""

from __future__ import annotations

NAME = "abstract"


def has(skill: str) -> bool:
    return skill.startswith(f"{NAME}:")

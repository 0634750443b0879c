"""The folders above a path. Hooks use this, so it imports only `os`."""

from __future__ import annotations

import os


def upwards(start: str) -> list[str]:
    """The folder itself, then each one above it."""
    found = [start]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found


def repository_root(start: str) -> str:
    """The real path of the work tree that holds `start`, which need not exist; "" if there is none."""
    return next((each for each in upwards(os.path.realpath(start)) if os.path.exists(os.path.join(each, ".git"))), "")

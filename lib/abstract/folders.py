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
    return next(filter(is_work_tree, upwards(os.path.realpath(start))), "")


def is_work_tree(folder: str | os.PathLike[str]) -> bool:
    """As git judges it: an empty `.git`, which sandboxes and archives leave behind, is no repository."""
    marker = os.path.join(folder, ".git")
    if os.path.isdir(marker):
        return os.path.lexists(os.path.join(marker, "HEAD"))
    return os.path.isfile(marker) and os.path.getsize(marker) > 0

"""Find the files that Codex has written, without opening them."""

from __future__ import annotations

import os
import sys

from abstract import folders, settings
from abstract.session import SessionFile

COMPRESSED = ".jsonl.zst"
OPENS_COMPRESSED = sys.version_info >= (3, 14)

_FOLDERS = ("sessions", "archived_sessions")


def find() -> list[SessionFile]:
    """Oldest first."""
    homes = [home for name in _FOLDERS if os.path.isdir(home := os.path.join(folders.codex(), name))]
    if not homes or not settings.uses_codex():
        return []
    files = (os.path.join(root, name) for home in homes for root, _, names in os.walk(home) for name in names)
    return sorted(filter(None, (_source(path) for path in files if path.endswith((".jsonl", COMPRESSED)))))


def holds(path: str) -> bool:
    inside = tuple(os.path.join(folders.codex(), name, "") for name in _FOLDERS)
    return path.startswith(inside) or os.path.basename(path).startswith("rollout-")


def is_closed(path: str) -> bool:
    """Whether it is compressed, and this Python cannot open it."""
    return path.endswith(COMPRESSED) and not OPENS_COMPRESSED


def _source(path: str) -> SessionFile | None:
    if not os.path.isfile(path):
        return None
    try:
        status = os.stat(path)
    except OSError:  # it was archived or compressed just now
        return None
    state = f"{status.st_size} {status.st_mtime_ns}{' closed' * is_closed(path)}"  # so that a newer Python reads it
    return SessionFile(status.st_mtime_ns, path, status.st_size, state)

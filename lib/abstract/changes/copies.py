"""Read a changed file: as it is now, and as its backup has it."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from abstract import files
from abstract.changes.change import Change, ChangedFile
from abstract.errors import AbstractError


def digest(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()


def read(path: Path) -> bytes | None:
    return files.read_bytes(path) if os.path.lexists(path) else None


def sides(change: Change, file: ChangedFile) -> tuple[bytes | None, bytes]:
    """The file before the change (None if the change created it) and after."""
    before, after = (read(location(change, side, file)) for side in ("before", "after"))
    if after is None or (digest(before), digest(after)) != (file.before, file.after):
        cure = "Restore the file from git, or edit it by hand."
        raise AbstractError(f"the backup of {file.name} in {change.backup} is missing or damaged", cure)
    return before, after


def location(change: Change, side: str, file: ChangedFile) -> Path:
    """`..` becomes `%2E%2E`, so that the copy of a file above the skill stays in the backup."""
    parts = ("%2E%2E" if part == ".." else part for part in file.name.split("/"))
    return Path(change.backup, side, *parts)

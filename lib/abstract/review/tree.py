"""An index of the files on disk. Each folder is listed once, however many skills ask about it."""

from __future__ import annotations

import os
from typing import NamedTuple


class FolderListing(NamedTuple):
    files: frozenset[str] = frozenset()  # with links of any kind
    folders: frozenset[str] = frozenset()
    links: frozenset[str] = frozenset()
    is_known: bool = True  # a folder may be closed to listing, and its files still be there


_ABSENT, _CLOSED = FolderListing(), FolderListing(is_known=False)


class Tree:
    """It never looks again, so it serves one review."""

    def __init__(self) -> None:
        self._listings: dict[str, FolderListing] = {}
        self._lowered: dict[str, frozenset[str]] = {}

    def listing(self, folder: str) -> FolderListing:
        if folder not in self._listings:
            self._listings[folder] = _list(folder)
        return self._listings[folder]

    def exists(self, path: str) -> bool:
        folder, name = os.path.split(path)
        listed = self.listing(folder)
        if name in listed.files or name in listed.folders:
            return name not in listed.links or os.path.exists(path)
        if listed is _ABSENT:
            return False
        if folder not in self._lowered:
            self._lowered[folder] = frozenset(map(str.lower, listed.files | listed.folders))
        # Only the disk knows whether it minds case, or how it composes accents.
        is_unsure = name in ("", ".", "..") or not name.isascii() or name.lower() in self._lowered[folder]
        return (is_unsure or not listed.is_known) and os.path.exists(path)


def _list(folder: str) -> FolderListing:
    try:
        entries = list(os.scandir(folder))
    except PermissionError:
        return _CLOSED
    except (OSError, ValueError):
        return _ABSENT
    folders = frozenset([entry.name for entry in entries if entry.is_dir(follow_symlinks=False)])
    links = frozenset([entry.name for entry in entries if entry.is_symlink()])
    return FolderListing(frozenset([entry.name for entry in entries]) - folders, folders, links)

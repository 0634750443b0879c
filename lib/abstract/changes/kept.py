"""Changes kept in a copy that gets replaced, and which of them an update has discarded. Needs no packages."""

from __future__ import annotations

import os
import sqlite3
from pathlib import Path

from abstract import files, markup, terminal
from abstract.changes import copies, ledger, merging
from abstract.changes.ledger import Change, ChangedFile
from abstract.errors import AbstractError
from abstract.skill import plugins, source


def holder(path: Path) -> tuple[str, str]:
    """What replaces `path` (an installed plugin as name@marketplace, or a keeper) and the copy's folder; or blanks."""
    for install in plugins.installs():
        if Path(os.path.realpath(path)).is_relative_to(folder := os.path.realpath(install.cache)):
            return _key(install), folder
    keeper = source.locate(path).keeper
    return (keeper, os.path.dirname(os.path.realpath(path))) if keeper else ("", "")


def present_folder(change: Change) -> str:
    """The cached copy that Claude Code now runs; "" if the plugin is not installed."""
    if not change.in_plugin_cache:  # such a copy is replaced where it is
        return change.plugin_folder if os.path.isdir(change.plugin_folder) else ""
    installs = sorted((i for i in plugins.installs() if _key(i) == change.plugin), key=lambda i: i.project is not None)
    folders = [os.path.realpath(install.cache) for install in installs]
    return change.plugin_folder if change.plugin_folder in folders else next(iter(folders), "")


def moved(change: Change, path: str, folder: str) -> Path:
    """Where one of the change's files is in another copy of its plugin."""
    return Path(folder, os.path.relpath(os.path.realpath(path), change.plugin_folder))


def lost(db: sqlite3.Connection) -> list[Change]:
    """Oldest first. One that the new release has taken up is not lost, nor is one whose plugin was removed."""
    changes, found = ledger.kept(db), []
    for index, change in enumerate(changes):
        folder = present_folder(change)
        if folder and any(
            _is_gone(change, file, folder, changes[:index], changes[index + 1 :]) for file in change.files
        ):
            found.append(change)
    return found


def notice(db: sqlite3.Connection) -> str:
    gone = lost(db)
    if not gone:
        return ""
    names = markup.one_line(", ".join(dict.fromkeys(change.skill for change in gone)), 200)
    what = terminal.plural(len(gone), "kept change")
    return (
        f"{cause(gone).capitalize()} discarded {what} to {names}. Restore with: {terminal.command('reapply', '--yes')}"
    )


def cause(gone: list[Change]) -> str:
    return "a plugin update" if all(change.in_plugin_cache for change in gone) else "an update"


def _is_gone(change: Change, file: ChangedFile, folder: str, earlier: list[Change], later: list[Change]) -> bool:
    try:
        data = copies.read(moved(change, file.path, folder))
        if data is None or copies.digest(data) == file.after:
            return data is None
        if folder == change.plugin_folder and change.in_plugin_cache:
            # Later edits are the user's own. Only a reinstall brings back the bytes from before a kept change.
            originals = {f.before for c in (*earlier, change) for f in c.files if f.path == file.path}
            return copies.digest(data) in originals
        before, after = copies.sides(change, file)
        merged = merging.carry(*(files.decode(version or b"").text for version in (before, after, data)))
    except AbstractError:
        return True  # `reapply` will name the cause
    return bool(merged.carried or (merged.conflicts and not _is_built_on(file, data, later)))


def _is_built_on(file: ChangedFile, data: bytes, later: list[Change]) -> bool:
    return any(each.path == file.path and each.after == copies.digest(data) for c in later for each in c.files)


def _key(install: plugins.Install) -> str:
    return f"{install.plugin.entry['name']}@{install.marketplace}"

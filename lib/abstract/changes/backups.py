"""Both versions of every changed file. They stay out of `skills/`, where a scan would take them for skills."""

from __future__ import annotations

import os
import re
import shutil
import sqlite3
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from abstract import clock, files, markup, paths, terminal
from abstract.changes import copies, journal, relocation
from abstract.changes.copies import sides as sides  # where 0.1.0 had it
from abstract.changes.journal import Write
from abstract.changes.ledger import Change, ChangedFile
from abstract.errors import AbstractError
from abstract.runs import versions


def label(skill: str, moment: datetime) -> str:
    """`<name>-<YYYYMMDD-HHMMSS>` in local time, fit for a file name."""
    return f"{re.sub(r'[^A-Za-z0-9_.-]+', '-', skill)[:80].strip('.-') or 'skill'}-{moment.astimezone():%Y%m%d-%H%M%S}"


def carry_out(db: sqlite3.Connection, change: Change, writes: Sequence[Write]) -> Change:
    """Back up, write and record. Returns the change with its files, its backup and its run versions filled in."""
    change = _make(change, writes)
    try:
        change = _with_run_versions(change)
        journal.carry_out(db, writes, change)
    except (AbstractError, sqlite3.Error):
        if not journal.unfinished():
            discard(change)
        raise
    return change


def _with_run_versions(change: Change) -> Change:
    """A change that is made again keeps its date, and so its runs, unless those were of other text."""
    main = [
        copies.location(change, "after", file) for file in change.files if file.path == os.path.realpath(change.path)
    ]
    before = versions.of_file(Path(change.path)) if os.path.lexists(change.path) else ""
    after = versions.of_file(main[0]) if main else before
    if (before, after) == (change.version_before, change.version_after):
        return change
    return change._replace(version_before=before, version_after=after, applied=clock.stamp())


def _make(change: Change, writes: Sequence[Write]) -> Change:
    moment = clock.now()
    folder = paths.state_dir("backups") / label(change.skill, moment)
    if folder.exists():
        folder = folder.with_name(f"{folder.name}-{os.urandom(3).hex()}")
    records = tuple(
        ChangedFile(str(w.path), w.name, copies.digest(w.before), copies.digest(w.after), w.new_folders) for w in writes
    )
    change = change._replace(backup=str(folder), files=records)
    try:
        for write, record in zip(writes, records):
            for side, data in (("before", write.before), ("after", write.after)):
                if data is not None:
                    files.write_atomic(copies.location(change, side, record), data)
        if not _original(change).exists() and os.path.lexists(change.path):  # or the change makes the skill
            files.write_atomic(_original(change), files.read_bytes(Path(change.path)))
        relocation.remember(change)
        files.write_atomic(folder / "backup-manifest.txt", _manifest(change, moment))
    except OSError as error:
        discard(change)
        cure = "Nothing was changed. Check the free disk space and the permissions."
        raise AbstractError(f"cannot write a backup to {folder}: {error.strerror or error}", cure) from None
    return change


def discard(change: Change) -> None:
    shutil.rmtree(change.backup, ignore_errors=True)


def original(change: Change) -> bytes | None:
    """The skill's own file as the change found it, whether or not the change touched it."""
    return copies.read(_original(change))


def _original(change: Change) -> Path:
    return Path(change.backup, "before", Path(change.path).name)


def _manifest(change: Change, moment: datetime) -> str:
    local = moment.astimezone()
    lines = [
        "Backup Manifest",
        "",
        f"Skill Name: {markup.one_line(change.skill)}",
        f"Source Path: {Path(change.path).parent}",
        f"Backup Date: {local:%Y-%m-%d %H:%M:%S}",
        f"Timestamp: {local:%Y%m%d-%H%M%S}",
        "",
        "Files Backed Up:",
        *(file.name + ("" if file.before else " (new)") for file in change.files),
        "",
        "Restore Instructions:",
        terminal.command("undo", change.id, "--yes"),
        "Or by hand: copy the files in before/ over the source path, and delete those marked (new).",
    ]
    return "\n".join(lines) + "\n"

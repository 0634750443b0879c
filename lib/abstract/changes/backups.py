"""Both versions of every changed file. They stay out of `skills/`, where a scan would take them for skills."""

from __future__ import annotations

import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from abstract import clock, files, markup, paths, terminal
from abstract.changes import journal
from abstract.changes.journal import Write
from abstract.changes.ledger import Change, ChangedFile
from abstract.errors import AbstractError
from abstract.runs import versions


def label(skill: str, moment: datetime) -> str:
    """`<name>-<YYYYMMDD-HHMMSS>` in local time, fit for a file name."""
    return f"{re.sub(r'[^A-Za-z0-9_.-]+', '-', skill)[:80].strip('.-') or 'skill'}-{moment.astimezone():%Y%m%d-%H%M%S}"


def carry_out(db: sqlite3.Connection, change: Change, writes: Sequence[Write]) -> Change:
    """Back up, write and record. Returns the change with its files and its backup's folder filled in."""
    change = _make(change, writes)
    try:
        journal.carry_out(db, writes, change)
    except AbstractError:
        discard(change)
        raise
    return change


def _make(change: Change, writes: Sequence[Write]) -> Change:
    moment = clock.now()
    folder = paths.state_dir("backups") / label(change.skill, moment)
    if folder.exists():
        folder = folder.with_name(f"{folder.name}-{os.urandom(3).hex()}")
    records = tuple(
        ChangedFile(str(w.path), w.name, journal.digest(w.before), journal.digest(w.after), w.new_folders)
        for w in writes
    )
    change = change._replace(backup=str(folder), files=records)
    try:
        for write, record in zip(writes, records):
            for side, data in (("before", write.before), ("after", write.after)):
                if data is not None:
                    files.write_atomic(_copy(change, side, record), data)
        files.write_atomic(folder / "backup-manifest.txt", _manifest(change, moment))
    except OSError as error:
        discard(change)
        cure = "Nothing was changed. Check the free disk space and the permissions."
        raise AbstractError(f"cannot write a backup to {folder}: {error.strerror or error}", cure) from None
    return change


def discard(change: Change) -> None:
    shutil.rmtree(change.backup, ignore_errors=True)


def sides(change: Change, file: ChangedFile) -> tuple[bytes | None, bytes]:
    """The file before the change (None if the change created it) and after."""
    before, after = (journal.read(_copy(change, side, file)) for side in ("before", "after"))
    if after is None or (journal.digest(before), journal.digest(after)) != (file.before, file.after):
        cure = "Restore the file from git, or edit it by hand."
        raise AbstractError(f"the backup of {file.name} in {change.backup} is missing or damaged", cure)
    return before, after


def run_versions(main: Path, writes: Sequence[Write]) -> tuple[str, str]:
    """What runs of the skill's own file are labelled with, before the writes and after."""
    before = versions.of_file(main)
    after = next((write.after for write in writes if str(write.path) == os.path.realpath(main)), None)
    if after is None:
        return before, before
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, main.name).write_bytes(after)
        return before, versions.of_file(Path(folder, main.name))


def _copy(change: Change, side: str, file: ChangedFile) -> Path:
    """`..` becomes `%2E%2E`, so that the copy of a file above the skill stays in the backup."""
    parts = (part.replace("%", "%25") if part != ".." else "%2E%2E" for part in file.name.split("/"))
    return Path(change.backup, side, *parts)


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

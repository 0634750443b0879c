"""Bring the store up to date with the transcripts and old logs on disk."""

from __future__ import annotations

import contextlib
import sqlite3
from collections import Counter
from typing import NamedTuple

from abstract import files, opt_out, paths, settings, store, terminal
from abstract.hosts import registry
from abstract.runs import marks
from abstract.runs.stored import files_read

_READING_VERSION = 2  # raise it when reading changes: every session on disk is then read and judged again
_EDITION = _READING_VERSION + marks.VERSION


class Summary(NamedTuple):
    files: int  # read this time
    new_runs: int
    skipped: dict[str, int]  # by cause, in all the files on disk
    found: int = 0  # sessions and logs on disk
    collecting: bool = True


def catch_up(db: sqlite3.Connection) -> Summary:
    """One process reads at a time."""
    if not settings.collects():
        for source in registry.find():
            opt_out.covers(source.path, "")  # which remembers the sessions that no hook saw
        return Summary(0, 0, {}, collecting=False)
    with locked(), store.derived(db):
        on_disk = {files_read.key(source.path): source for source in registry.find()}
        known = files_read.states(db)
        due = [source for key, source in on_disk.items() if known.get(key) != f"{_EDITION} {source.state}"]
        read, new, passed_over = 0, 0, Counter[str]()
        if due:
            from abstract.runs.intake import take_in  # most calls find nothing new, and need not pay for this

            read, new, passed_over = take_in(db, due, _EDITION)
        if expired := known.keys() - on_disk.keys():
            with store.transaction(db):
                files_read.drop(db, expired)
        return Summary(read, new, dict((files_read.skipped(db) + passed_over).most_common()), len(on_disk))


def locked() -> contextlib.AbstractContextManager[bool]:
    """While this is held, nothing is read in."""
    return files.locked(paths.state_dir() / "catch-up.lock")


def show_skipped(summary: Summary) -> None:
    """One line on stderr, if any input was left out."""
    if summary.skipped:
        causes = ", ".join(f"{count:,} {cause}" for cause, count in summary.skipped.items())
        terminal.notice(f"skipped in transcripts and logs: {causes}.")

"""The store, the transcripts that feed it, and the changes that it records."""

from __future__ import annotations

import contextlib
import os
import shlex
import sqlite3
from collections.abc import Iterator

from abstract import clock, paths, sandbox, settings, store, terminal
from abstract.changes import journal, kept, ledger
from abstract.doctor.check import NOTE, OK, PROBLEM, Check
from abstract.errors import AbstractError
from abstract.hosts import registry, skips
from abstract.hosts.codex import session_files as codex_files
from abstract.improve.learnings import recording
from abstract.runs import catch_up, intake
from abstract.runs.stored import files_read
from abstract.terminal import plural

_MOST_NAMED = 10


def obstacle() -> Iterator[Check]:
    """What keeps the store from being used. It only looks: opening a damaged one as usual would set it aside."""
    path = store.location()
    for each in (path.parent, path):
        if each.exists() and not os.access(each, os.R_OK | os.W_OK) and not sandbox.confines():
            raise AbstractError(f"{paths.shorten(each)} cannot be written", "Check its owner and permissions.")
    if damage := path.exists() and _damage():
        aside = f"mv {shlex.quote(str(path))} {shlex.quote(f'{path}.{clock.now():%Y%m%d%H%M%S}.corrupt')}"
        cure = f"Restore a copy, or start anew from the transcripts, without ratings or undo: {aside}"
        yield Check(PROBLEM, f"{paths.shorten(path)} is damaged ({damage}).", cure)
    else:
        with store.connect():  # which refuses the store of a newer release
            pass


def health() -> Iterator[Check]:
    path = store.location()
    with store.connect() as db:
        runs, team = db.execute("SELECT count(*), count(nullif(origin = 'team', 0)) FROM runs").fetchone()
        changes = db.execute("SELECT count(*) FROM changes").fetchone()[0]
    shared = f" ({team:,} from teammates)" if team else ""
    yield Check(OK, f"It is sound, and holds {plural(runs, 'run')}{shared} and {plural(changes, 'change')}.")
    if os.name == "posix" and path.parent.stat().st_mode & 0o077:
        message = f"Other users can read {paths.shorten(path.parent)}, which holds prompts and copies of files."
        yield Check(NOTE, message, f"Run: chmod 700 {shlex.quote(str(path.parent))}")
    for copy in store.damaged_copies():
        yield Check(NOTE, f"{paths.shorten(copy)} is a damaged store that was set aside.", "Delete it when you wish.")
    for copy in recording.damaged_copies():
        cure = "Fix it and rename it to get its entries back, or delete it."
        yield Check(NOTE, f"{paths.shorten(copy)} could not be read, and was set aside.", cure)


def transcripts() -> Iterator[Check]:
    with store.connect() as db:
        summary, silent = catch_up.catch_up(db), files_read.silent_hosts(db)
    where = paths.shorten(paths.config_dir() / "projects")
    if not summary.collecting:
        yield Check(NOTE, f"Collection is off in {paths.shorten(settings.locations()[0])}, so none is read.")
    elif own := len(registry.CLAUDE_CODE.find()):
        yield Check(OK, f"Found {plural(own, 'session')} in {where}, old logs included.")
    else:
        yield Check(NOTE, f"None in {where}.", "If Claude Code keeps them elsewhere, set CLAUDE_CONFIG_DIR.")
    if summary.collecting:
        yield from _codex()
    if summary.collecting and not settings.collects(paths.project_dir()):
        yield Check(NOTE, "Collection is off in this project.")
    for cause, count in summary.skipped.items():
        if cause == intake.UNREADABLE:
            cure = f"Check the permissions in {where}, and in {paths.shorten(paths.codex_dir())} if you use Codex."
            yield Check(PROBLEM, f"{plural(count, 'file')} could not be read.", cure)
        elif cause == skips.UNDATED:
            yield Check(NOTE, f"Skipped {plural(count, 'run')} whose records have no time.")
        elif cause != skips.COMPRESSED:
            cure = "Update the abstract plugin, if runs are missing." if cause == skips.UNKNOWN_TYPE else ""
            yield Check(NOTE, f"Skipped {plural(count, 'line')}: {cause}.", cure)
    if silent:
        read, versions = plural(sum(host.sessions for host in silent), "session"), ", ".join(h.version for h in silent)
        message = f"No run was found in {read} of Claude Code {versions}, whose transcripts may have a new format."
        yield Check(NOTE, message, "If you used a skill in them, update the abstract plugin, or report this.")


def _codex() -> Iterator[Check]:
    found, where = registry.CODEX.find(), paths.shorten(paths.codex_dir())
    if found:
        yield Check(OK, f"Found {plural(len(found), 'session')} of Codex in {where}.")
    elif paths.codex_dir().is_dir() and not settings.uses_codex():
        yield Check(NOTE, f"The setting `codex` is off, so nothing in {where} is read.")
    if closed := [os.path.basename(each.path) for each in found if codex_files.is_closed(each.path)]:
        more = f" and {len(closed) - _MOST_NAMED:,} older" if len(closed) > _MOST_NAMED else ""
        message = f"This Python cannot open {plural(len(closed), 'compressed session')}"
        cure = "Run a job once with Python 3.14 or newer, or unpack them with `zstd -d --rm`."
        yield Check(NOTE, f"{message}: {', '.join(closed[-_MOST_NAMED:])}{more}.", cure)


def changes() -> Iterator[Check]:
    if journal.unfinished():
        cure = f"Run `{terminal.command('undo')}`, which rolls it back before it lists the others."
        yield Check(PROBLEM, "A change to a skill was cut short, or is being made right now.", cure)
    with store.connect() as db:
        lost, standing = kept.lost(db), [c for c in ledger.load(db) if c.origin == "local" and not c.undone]
    for change in lost:
        message = f"A plugin update discarded change {change.id} to {change.skill}."
        yield Check(PROBLEM, message, f"Run: {terminal.command('reapply', change.id, '--yes')}")
    if bare := [change.id for change in standing if not os.path.isdir(change.backup)]:
        yield Check(NOTE, f"The backup is gone for {', '.join(bare)}, so `undo` cannot restore the files.", "Use git.")
    elif not lost and not journal.unfinished():
        yield Check(OK, f"{plural(len(standing), 'change')} in force, and none lost.")


def _damage() -> str:
    try:
        with contextlib.closing(sqlite3.connect(store.location(), timeout=60)) as db:
            found = str(db.execute("PRAGMA integrity_check(1)").fetchone()[0])
    except sqlite3.OperationalError:  # busy or out of reach, which connecting will report
        return ""
    except sqlite3.DatabaseError as error:
        return str(error)
    return "" if found == "ok" else found.splitlines()[-1]

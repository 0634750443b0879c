"""Bring the requests and errors up to date with the transcripts. It is apart from the runs, which need far less."""

from __future__ import annotations

import functools
import itertools
import os
import sqlite3
from pathlib import Path

from abstract import clock, markup, paths, settings, store, terminal, workers
from abstract.curate import observing, records
from abstract.curate.observing import Observed
from abstract.curate.records import SeenRequest, SeenSession, Stumble
from abstract.errors import UnreadableFile
from abstract.hosts import registry
from abstract.runs import catch_up as runs_catch_up
from abstract.runs.stored import files_read, forgotten
from abstract.session import SessionFile

_EDITION = 3  # raise it when `observing` changes, so that every session on disk is read again
_WORTH_A_PROCESS = 8 * 1024 * 1024
_BATCH = 64  # files to a commit
_MOST_KEPT = 20_000  # requests, and as many errors; the oldest go first


def catch_up(db: sqlite3.Connection) -> int:
    """How many sessions could not be read."""
    if not settings.collects():
        return 0
    with runs_catch_up.locked():  # which `forget` holds too
        on_disk = {files_read.key(source.path): source for source in registry.find() if not source.is_log}
        known = dict(db.execute("SELECT key, state FROM curated_sources").fetchall())
        due = [source for key, source in on_disk.items() if known.get(key) != _state(source)]
        count = min(workers.available(), len(due), 1 + sum(source.size for source in due) // _WORTH_A_PROCESS)
        _project.cache_clear()
        readings = workers.mapped(functools.partial(_read, forgotten.load()), due, count)
        found, unreadable = terminal.progress(zip(readings, due), "Reading requests", len(due)), 0
        with store.derived(db):
            while batch := list(itertools.islice(found, _BATCH)):  # stored while the rest is being read
                with store.transaction(db):
                    for (observed, settled), source in batch:
                        _store(db, observed, source if settled else None)
                        unreadable += settled is None
            with store.transaction(db):
                _prune(db, known.keys() - on_disk.keys(), bool(due))
    return unreadable


def _store(db: sqlite3.Connection, observed: Observed | None, settled: SessionFile | None) -> None:
    if observed:
        records.save(db, SeenSession, [observed.session])
        records.save(db, SeenRequest, observed.requests)
        records.save(db, Stumble, observed.stumbles)
    if settled:
        db.execute("REPLACE INTO curated_sources VALUES (?, ?)", (files_read.key(settled.path), _state(settled)))


def _prune(db: sqlite3.Connection, gone: set[str], has_grown: bool) -> None:
    db.executemany("DELETE FROM curated_sources WHERE key = ?", [(key,) for key in gone])
    for table in ("curated_requests", "curated_errors") if has_grown else ():
        newest = f"SELECT time FROM {table} ORDER BY time DESC LIMIT 1 OFFSET {_MOST_KEPT}"
        db.execute(f"DELETE FROM {table} WHERE time <= ({newest})")


def _state(source: SessionFile) -> str:
    return f"{_EDITION} {source.state}"


def _read(cutoffs: dict[str, str], source: SessionFile) -> tuple[Observed | None, bool | None]:
    """What the session holds, and whether it need not be read again; None if it could not be."""
    try:
        session = registry.read(source.path, "requests")
        # A prompt does not say where it was typed, so a session that went on under an opt-out stays out altogether.
        if not session.id or registry.closed_folders(source.path, session):
            return None, False
        observed = observing.observe(session, _project(session.cwd))
    except (OSError, UnreadableFile):
        return None, None
    except Exception as error:  # one odd session must not keep all the others out
        from abstract import crashes

        terminal.notice(f"{source.path} was passed over: {crashes.record('curate', error)}")
        return None, None
    return _not_forgotten(observed, cutoffs, session.cwd, source) if observed and cutoffs else observed, True


def _not_forgotten(found: Observed, cutoffs: dict[str, str], cwd: str, source: SessionFile) -> Observed | None:
    """Nothing happened after its file was last written, whatever a wrong clock said."""
    written = clock.stamp_at(source.modified / 1e9)

    def is_kept(time: str) -> bool:
        return not any(
            forgotten.covers_time(cutoffs, each, min(time, written)) for each in (found.session.project, cwd)
        )

    if not is_kept(found.session.ended):
        return None
    used = {skill: kept for skill, times in found.session.used.items() if (kept := list(filter(is_kept, times)))}
    return Observed(
        found.session._replace(used=used),
        [each for each in found.requests if is_kept(each.time)],
        [each for each in found.stumbles if is_kept(each.time)],
    )


@functools.cache
def _project(cwd: str) -> str:
    cwd = markup.printable(cwd[:4096])
    return os.fspath(paths.main_project(Path(cwd))) if os.path.isabs(cwd) else cwd

"""The SQLite store. Each part owns its tables; `migrations/<version>/*.sql` builds them in order."""

from __future__ import annotations

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from abstract import files, paths, sandbox, terminal
from abstract.errors import AbstractError

SCHEMA_VERSION = 2
_MIGRATIONS = Path(__file__).with_name("migrations")
_CHECKED_BYTES = 4 * 1024 * 1024  # a few milliseconds; in a larger store, damage shows when it is met
_DAMAGE = ("malformed", "not a database")


def location() -> Path:
    return paths.state_path("store.db")


def damaged_copies() -> list[Path]:
    """Those that were set aside and are still there."""
    return sorted(location().parent.glob("store.db*.corrupt"))


@contextlib.contextmanager
def connect() -> Iterator[sqlite3.Connection]:
    """Open the store, up to date and in autocommit mode. Rows can be read by column name.

    In the host's sandbox it is a copy in memory, which refuses all writes but those under `derived`.
    """
    try:
        db = _copy() if sandbox.confines() else _open_or_renew()
    except sqlite3.DatabaseError as error:
        raise _unusable(error) from None
    try:
        with contextlib.closing(db):
            yield db
    except sqlite3.DatabaseError as error:
        if _is_damage(error) and not sandbox.confines():
            _set_aside(error)
            raise AbstractError("the store was damaged", "Run the command again to start a new one.") from None
        if isinstance(error, sqlite3.OperationalError) and "no such" not in str(error) and "syntax" not in str(error):
            raise _unusable(error) from None
        raise


@contextlib.contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All or nothing, taking the write lock at once. Inside another transaction it joins that one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
    except BaseException:
        db.rollback()
        raise
    db.commit()


@contextlib.contextmanager
def derived(db: sqlite3.Connection) -> Iterator[None]:
    """For writes that can be worked out again, such as runs from transcripts, and so may go to a passing copy."""
    before = db.execute("PRAGMA query_only").fetchone()[0]
    db.execute("PRAGMA query_only = OFF")
    try:
        yield
    finally:
        db.execute(f"PRAGMA query_only = {before}")


def _copy() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.row_factory = sqlite3.Row
    if location().exists():
        # Without a log beside it, SQLite would want to make one.
        access = "mode=ro" if os.path.exists(f"{location()}-wal") else "immutable=1"
        with contextlib.closing(sqlite3.connect(f"{location().as_uri()}?{access}", uri=True, timeout=60)) as stored:
            stored.backup(db)
    _migrate(db)
    db.executescript("PRAGMA foreign_keys = ON; PRAGMA query_only = ON;")
    return db


def _open_or_renew() -> sqlite3.Connection:
    try:
        return _open()
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            raise
        _set_aside(error)
        return _open()


def _open() -> sqlite3.Connection:
    lock = paths.state_dir() / "store.lock"
    db = sqlite3.connect(location(), timeout=60, isolation_level=None)
    try:
        db.row_factory = sqlite3.Row
        with files.locked(lock):  # SQLite does not wait for a rival while it switches to WAL
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;")
            _migrate(db)
            if db.execute("SELECT 1 FROM redaction_due").fetchone():
                from abstract.store import redacting_again

                redacting_again.run(db)
        db.execute("PRAGMA foreign_keys = ON")
        if location().stat().st_size <= _CHECKED_BYTES and db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise sqlite3.DatabaseError("database disk image is malformed")
    except BaseException:
        db.close()
        raise
    return db


def _migrate(db: sqlite3.Connection) -> None:
    found = db.execute("PRAGMA user_version").fetchone()[0]
    if found > SCHEMA_VERSION:
        problem = f"{location()} has format {found}, and this release reads up to {SCHEMA_VERSION}"
        raise AbstractError(problem, "Update the abstract plugin.")
    for version in range(found + 1, SCHEMA_VERSION + 1):
        steps = "\n".join(files.read_text(step) for step in sorted((_MIGRATIONS / str(version)).glob("*.sql")))
        db.executescript(f"BEGIN IMMEDIATE;\n{steps}\nPRAGMA user_version = {version};\nCOMMIT;")


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    return any(sign in str(error) for sign in _DAMAGE)


def _unusable(error: sqlite3.DatabaseError) -> AbstractError:
    return AbstractError(f"cannot use {location()}: {error}", "Check its permissions and the free disk space.")


def _set_aside(error: sqlite3.DatabaseError) -> None:
    with files.locked(paths.state_dir() / "store.lock"):
        if not location().exists() or _sound():  # another process has already dealt with it
            return
        aside = files.set_aside(location())
        for suffix in ("-wal", "-shm"):
            with contextlib.suppress(FileNotFoundError):
                os.replace(f"{location()}{suffix}", f"{aside}{suffix}")
    terminal.notice(f"the store was damaged ({error}). It is kept as {aside}; runs are read again from transcripts.")


def _sound() -> bool:
    try:
        with contextlib.closing(sqlite3.connect(location())) as db:
            return bool(db.execute("PRAGMA integrity_check").fetchone()[0] == "ok")
    except sqlite3.DatabaseError:
        return False

"""Change several files, all or none, even if the process is killed or the disk fills.

Both versions of each file are staged first, so going forward or back takes only renames. A journal names them. The
change counts once the ledger has it; until then, whoever finds the journal rolls it back.
"""

from __future__ import annotations

import contextlib
import errno
import os
import sqlite3
import stat
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import announcements, files, interrupts, paths, sandbox, store, terminal
from abstract.changes import ledger
from abstract.changes.copies import digest as digest
from abstract.changes.copies import read as read
from abstract.errors import AbstractError, Refused

_holder = threading.local()


class Write(NamedTuple):
    """None stands for a file that is not there."""

    path: Path  # with links resolved
    name: str
    before: bytes | None
    after: bytes | None
    mode: int | None = None  # for a new file
    new_folders: int = 0  # how many folders above it exist only for its sake


class _Step(NamedTuple):
    path: str
    old: str  # the staged copies
    new: str
    before: str
    after: str
    new_folders: int


def creation(path: Path, name: str, data: bytes) -> Write:
    """A new file, executable if it starts with a shebang."""
    return Write(path, name, None, data, 0o755 if data.startswith(b"#!") else None, missing_folders(path))


def missing_folders(path: Path) -> int:
    return next(count for count, folder in enumerate(path.parents) if os.path.lexists(folder))


@contextlib.contextmanager
def exclusive() -> Iterator[None]:
    """One writer at a time, starting from a whole state. It may be nested."""
    if getattr(_holder, "holds", False):
        yield
        return
    with files.locked(paths.state_dir() / "changes.lock"):
        _holder.holds = True
        try:
            _finish_interrupted()
            yield
        finally:
            _holder.holds = False


def unfinished() -> bool:
    """Whether a change is under way, or was cut short."""
    return _journal().exists()


def recover() -> None:
    """For readers, who need the lock only if something is unfinished."""
    if unfinished():
        with exclusive():
            pass


def carry_out(db: sqlite3.Connection, writes: Sequence[Write], change: ledger.Change) -> None:
    """Make the writes and save the change. Call it inside `exclusive`."""
    try:
        if any(sandbox.confines(write.path.parent) for write in writes):  # not even a rollback would work there
            raise OSError(errno.EROFS, "Claude Code's sandbox keeps it read-only")
        try:
            _attempt(db, writes, change, paths.state_dir("staging"))
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            _attempt(db, writes, change, None)
    except OSError as error:
        outcome = "The next run will roll it back" if unfinished() else "Nothing was changed"
        cure = f"{outcome}. Check the free disk space and the permissions."
        raise AbstractError(f"cannot write {change.skill}: {error.strerror or error}", cure) from None


@interrupts.held()
def _attempt(db: sqlite3.Connection, writes: Sequence[Write], change: ledger.Change, staging: Path | None) -> None:
    """Staging is out of the skill's sight, unless that is on another file system, which no rename can cross."""
    steps = [_step(write, staging) for write in writes]
    entry = {"change": change.id, "state": _state(change), "backup": change.backup, "steps": steps}
    files.write_json(_journal(), entry)
    try:
        for write, step in zip(writes, steps):
            _stage(write, step.old, write.before)
            _stage(write, step.new, write.after)
        for write, step in zip(writes, steps):
            if read(write.path) != write.before:
                raise Refused(f"{write.path} has changed since the preview", "Nothing was changed. Preview it again.")
            _put(step, step.new if step.after else None)
        db.execute("PRAGMA synchronous = FULL")  # the journal goes next, so the record must survive a power cut
        ledger.save(db, change)
    finally:
        if done := _state(ledger.get(db, change.id)) == entry["state"]:
            announcements.add(f"{'Undone' if change.undone else 'Change'}: {change.id}")
        _settle(steps, done)


def _step(write: Write, staging: Path | None) -> _Step:
    stem = (staging or write.path.parents[missing_folders(write.path)]) / f".abstract-{os.urandom(6).hex()}"
    return _Step(
        str(write.path), f"{stem}.old", f"{stem}.new", digest(write.before), digest(write.after), write.new_folders
    )


def _stage(write: Write, copy: str, data: bytes | None) -> None:
    if data is None:
        return
    with open(copy, "xb") as file:
        if write.before is not None:
            status = os.stat(write.path)
            with contextlib.suppress(OSError, AttributeError):  # only root may give a file away, and Windows cannot
                os.chown(copy, status.st_uid, status.st_gid)
            os.chmod(copy, stat.S_IMODE(status.st_mode))
        elif write.mode is not None:
            os.chmod(copy, write.mode)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _put(step: _Step, copy: str | None) -> None:
    if copy is None:
        os.unlink(step.path)
    else:
        os.makedirs(os.path.dirname(step.path), exist_ok=True)
        files.replace(copy, step.path)


def _settle(steps: list[_Step], done: bool) -> None:
    """Roll back unless done, leaving alone any file that someone has edited since."""
    for step in reversed(steps):
        if not done and _present(step) == step.after and (not step.before or os.path.exists(step.old)):
            _put(step, step.old if step.before else None)
    with contextlib.suppress(OSError):  # the files are right, and the next run will finish tidying
        for copy in (copy for step in steps for copy in (step.old, step.new)):
            Path(copy).unlink(missing_ok=True)
        for step in (step for step in steps if not os.path.lexists(step.path)):
            _remove_empty(list(Path(step.path).parents)[: step.new_folders])
        _journal().unlink()


def _remove_empty(folders: list[Path]) -> None:
    for folder in folders:
        with contextlib.suppress(OSError):  # it is in use, by another step or by the user
            folder.rmdir()


def _present(step: _Step) -> str | None:
    try:
        return digest(read(Path(step.path)))
    except AbstractError:
        return None


def _finish_interrupted() -> None:
    if not unfinished():
        return
    entry = files.read_json(_journal())
    with store.connect() as db:
        done = _state(ledger.get(db, entry["change"])) == entry["state"]
    _settle([_Step(*step) for step in entry["steps"]], done)
    if not done:
        terminal.notice(f"an earlier change was cut short, and has been rolled back (its backup: {entry['backup']}).")


def _state(change: ledger.Change | None) -> list[str]:
    """What differs in the ledger once a change is made, undone or made again."""
    return [change.backup, change.undone] if change else []


def _journal() -> Path:
    return paths.config_dir() / "abstract" / "journal.json"

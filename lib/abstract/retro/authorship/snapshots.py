"""Copies of delivered files, bounded in size and age, with a log of when each was seen."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from abstract import files, paths, redaction
from abstract.errors import UnreadableFile
from abstract.retro.authorship import contents, watch
from abstract.retro.authorship.sights import Sight

MOST_WATCHED = 500  # each costs every hook one `stat`
_LOG, _GONE = "log.json", "gone"
_MOST_ENTRIES = 20_000
_MOST_READS = 3
_LONGEST_SNAPSHOT = 15  # seconds


class Glance(NamedTuple):
    """A file as it was just read. `data` is None if it is absent or too large."""

    time: float
    state: list[int]
    data: bytes | None
    reflog: int = -1

    @property
    def modified(self) -> float:
        return self.state[1] / 1e9 if self.state else 0.0


class Snapshot(NamedTuple):
    """`blob` names the copy. It is `gone` for a deleted file, and empty for one that was not kept."""

    path: str
    blob: str
    time: float
    modified: float
    unchanged_at: float
    by_agent: bool
    reflog: int


class Shelf(NamedTuple):
    """A project's snapshots. `watched` has each file's state at its last one; `edited` is for the notice."""

    folder: Path
    entries: list[Snapshot]
    watched: dict[str, list[int]]
    edited: list[str]

    def sights(self, path: str) -> list[Sight]:
        return [Sight(entry.time, self.lines(entry.blob), *entry[3:]) for entry in self.entries if entry.path == path]

    def lines(self, blob: str) -> list[str] | None:
        content = contents.read(self.folder / "blobs" / blob)
        return [] if blob == _GONE else None if content.problem else content.lines

    def unchanged_at(self, path: str, modified: float, checked: float) -> float:
        """Every hook looks at the watched files, so one that changed after the last hook was unchanged until then."""
        return checked if path in self.watched and (not modified or modified > checked) else 0.0


def folder(project: Path | str) -> Path:
    return paths.state_path("snapshots", watch.folder_name(watch.project_root(str(project))))


def last_check(project: Path) -> float:
    state = watch.state(str(folder(project) / watch.CHECKED))
    return state[1] / 1e9 if state else 0.0


def wait_for_hooks(project: Path) -> None:
    """Let detached snapshots finish. One that was killed leaves its marker, which is ignored once it is old."""
    for marker in folder(project).glob(f"{watch.WORKING}*"):
        while (state := watch.state(str(marker))) and abs(time.time() - state[1] / 1e9) < _LONGEST_SNAPSHOT:
            time.sleep(0.02)
        marker.unlink(missing_ok=True)


def load(project: Path) -> Shelf:
    return _load(folder(project))


def left_by(former_name: Path) -> Shelf:
    """The shelf of a folder that is gone."""
    return _load(folder(former_name).with_name(watch.folder_name(str(former_name))))


def _load(home: Path) -> Shelf:
    """A damaged shelf is an empty one: the transcripts still tell most of it."""
    try:
        listed = files.read_json(home / watch.WATCHED)
        entries = [Snapshot(*row) for row in files.read_json(home / _LOG, 64 * 1024 * 1024)]
        return Shelf(home, entries, dict(listed["watched"]), list(listed["edited"]))
    except (UnreadableFile, TypeError, KeyError, ValueError):
        return Shelf(home, [], {}, [])


@contextlib.contextmanager
def editing(project: Path, limits: Mapping[str, Any]) -> Iterator[Shelf]:
    """The shelf, under a lock. It is pruned and saved afterwards."""
    with files.locked(paths.state_dir() / "snapshots.lock"):
        shelf = load(project)
        yield shelf
        _prune_files(limits)
        oldest = time.time() - limits["snapshot_days"] * 86400
        entries = sorted((entry for entry in shelf.entries if entry.time > oldest), key=lambda entry: entry.time)
        newest_first = dict.fromkeys(entry.path for entry in reversed(entries[-_MOST_ENTRIES:]))
        watched = {path: shelf.watched[path] for path in list(newest_first)[:MOST_WATCHED] if path in shelf.watched}
        files.write_atomic(shelf.folder / _LOG, json.dumps(entries[-_MOST_ENTRIES:]))
        edited = sorted(watched.keys() & set(shelf.edited))
        files.write_atomic(shelf.folder / watch.WATCHED, json.dumps({"watched": watched, "edited": edited}))


def glance(project: Path, path: str, limit: int) -> Glance:
    """A file that is saved while it is read is read again, or the user's text would bear the date of the agent's."""
    file = str(project / path)
    for _ in range(_MOST_READS):
        moment, state = time.time(), watch.state(file)
        data = watch.read(file, limit=limit) if state and state[0] <= limit else None
        if watch.state(file) == state:
            break
    return Glance(moment, state, data, watch.head_log_length(str(project)))


def add(shelf: Shelf, path: str, seen: Glance, checked: float, by_agent: bool) -> None:
    blob = "" if seen.state else _GONE
    # Only the session that wrote a withheld file may know its secret, so the user's later edit is withheld too.
    withheld = not by_agent and not next((each.blob for each in reversed(shelf.entries) if each.path == path), _GONE)
    if seen.data is not None and not contents.is_for_secrets(path) and not withheld:
        blob = keep(shelf.folder, seen.data)
    unchanged_at = shelf.unchanged_at(path, seen.modified, checked)
    shelf.entries.append(Snapshot(path, blob, seen.time, seen.modified, unchanged_at, by_agent, seen.reflog))
    shelf.watched[path] = seen.state


def keep(home: Path, data: bytes) -> str:
    """Store a copy and return its name, unless it is binary or holds a secret."""
    content = contents.of_bytes(data)
    if content.problem or redaction.find_secrets(contents.text_of(content.lines)):
        return ""
    name = hashlib.sha256(data).hexdigest()[:32]
    files.write_atomic(home / "blobs" / name, data, 0o600)
    return name


def _prune_files(limits: Mapping[str, Any]) -> None:
    """Over all projects, since one that is never opened again has no hook to do it."""
    oldest, room = time.time() - limits["snapshot_days"] * 86400, limits["snapshot_total_mb"] * 1024 * 1024
    copies = []
    for home in paths.state_dir("snapshots").iterdir():
        if home.stat().st_mtime < oldest and all(status.st_mtime < oldest for _, status in _statuses([home])):
            shutil.rmtree(home, ignore_errors=True)
        copies += _statuses([home / "blobs", home / "seams"])
    for path, status in sorted(copies, key=lambda copy: -copy[1].st_mtime):
        room -= status.st_size
        if room < 0 or status.st_mtime < oldest:
            os.unlink(path)


def _statuses(folders: Iterable[Path]) -> list[tuple[str, os.stat_result]]:
    found = []
    for entry in (entry for each in folders if each.is_dir() for entry in os.scandir(each)):
        with contextlib.suppress(FileNotFoundError):  # a hook's marker
            found.append((entry.path, entry.stat()))
    return found

"""A JSON file that several programs write, kept whole: what we do not know of is saved as it was read."""

from __future__ import annotations

import contextlib
import functools
import json
import math
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from abstract import clock, files, terminal
from abstract.errors import AbstractError, UnreadableFile

Entry = dict[str, Any]

_MAX_BYTES = 200 * 1024 * 1024
_DAMAGE = ("syntax", "binary", "encoding")


class MemoryFile:
    """`shape` gives each top-level key's type: `list` for a list of entries, `dict` for such lists by name."""

    def __init__(self, path: str | os.PathLike[str], shape: dict[str, type], create: bool) -> None:
        self.path = Path(os.path.expanduser(path))
        self._shape = shape
        self._data = self._empty()
        self._seen: tuple[int, ...] = ()
        self.read()
        if create and not self.path.exists():
            with self.edit():
                pass

    def read(self) -> Entry:
        """The present content: the same object for as long as the file is unchanged."""
        identity = self._identity()
        if identity != self._seen:
            try:
                self._data, self._seen = self._parse(), identity
            except UnreadableFile as error:
                if error.cause not in _DAMAGE:
                    raise
                with self._locked():  # a writer may have fixed it meanwhile
                    self._data = self._parse_or_set_aside()
        return self._data

    @contextlib.contextmanager
    def edit(self) -> Iterator[Entry]:
        """Read, change and save under one lock, so that no writer loses another's entry."""
        with self._locked():
            data = self._parse_or_set_aside()
            unchanged = json.dumps(data) if self.path.exists() else None
            yield data
            if json.dumps(data) != unchanged:
                self._save(data)
            self._data, self._seen = data, self._identity()

    def _empty(self) -> Entry:
        return {key: kind() for key, kind in self._shape.items()}

    def _locked(self) -> contextlib.AbstractContextManager[bool]:
        target = Path(os.path.realpath(self.path))
        return files.locked(target.with_name(f".{target.name}.lock"))

    def _identity(self) -> tuple[int, ...]:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _parse(self) -> Entry:
        if not self.path.exists():
            return self._empty()
        data = files.read_json(self.path, _MAX_BYTES)
        if not isinstance(data, dict):
            raise UnreadableFile("syntax", f"{self.path} is not a JSON object", "")
        for key, kind in self._shape.items():
            if data.get(key) is None:
                data[key] = kind()
            lists = data[key].values() if isinstance(data[key], dict) else [data[key]]
            if not isinstance(data[key], kind) or not all(isinstance(entries, list) for entries in lists):
                raise UnreadableFile("syntax", f"{self.path} has something other than entries under {key!r}", "")
        return data

    def _parse_or_set_aside(self) -> Entry:
        try:
            return self._parse()
        except UnreadableFile as error:
            if error.cause not in _DAMAGE:
                raise
            aside = files.set_aside(self.path)
            terminal.notice(f"{error.problem}. It is kept as {aside.name}; fix it and rename it to get it back.")
            return self._empty()

    def _save(self, data: Entry) -> None:
        files.write_atomic(self.path, json.dumps(data, indent=2) + "\n")  # escaped, so that any string survives


@functools.cache  # once, however often the file is opened
def report_unscored(path: Path, count: int) -> None:
    if count:
        terminal.notice(
            f"{path}: {terminal.plural(count, 'entry', 'entries')} with no number for a score: kept, unused."
        )


def is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and -math.inf < value < math.inf


def described(entry: Mapping[str, Any], key: str) -> str:
    """An entry's words, which another program may have left out."""
    return str(entry.get(key) or "(not described)")


def checked_score(value: float) -> float:
    if not is_number(value):
        raise AbstractError(f"{value!r} is not a score", "Give a number from 0 to 1.")
    return value


def difference(later: float, earlier: float) -> float:
    """Rounded, so that 0.7 - 0.6 reaches a bar of 0.1."""
    return round(later - earlier, 9)


def timestamp() -> str:
    return clock.now().isoformat(timespec="microseconds")


Document = MemoryFile  # its name in 0.1.0

"""Read one of Codex's session files. A subagent has a file of its own, which counts as its parent's session."""

from __future__ import annotations

import itertools
from collections import Counter

from abstract import settings
from abstract.hosts import skips
from abstract.hosts.codex import lines, session_files
from abstract.hosts.codex.reader import RolloutReader
from abstract.loose_json import Record, string
from abstract.session import Detail, Session, Thread

HOST = "codex"

_META_WITHIN = 5  # records


def read(path: str, detail: Detail) -> Session:
    meta, skipped = _meta(path), Counter[str]()
    reader, cwd = RolloutReader(meta, detail), string(meta.get("cwd"))
    if session_files.is_closed(path):
        skipped[skips.COMPRESSED] += 1
    elif settings.uses_codex(cwd):
        for line in lines.read(path, skipped):
            reader.take(line)
    version, threads = f"Codex {string(meta.get('cli_version'))}", [Thread(reader.events())]
    return Session(HOST, version, _id_in(meta), cwd, threads, skipped, arrivals=reader.arrivals())


def session_id(path: str) -> str:
    """A file's name does not tell: a subagent's has its own id, and one written after an undo has two."""
    return _id_in(_meta(path))


def opening(path: str) -> tuple[str, str]:
    meta = _meta(path)
    return string(meta.get("cwd")), string(meta.get("parent_thread_id") or meta.get("forked_from_id") or meta.get("id"))


def _id_in(meta: Record) -> str:
    return string(meta.get("parent_thread_id")) or string(meta.get("id"))


def _meta(path: str) -> Record:
    first = () if session_files.is_closed(path) else itertools.islice(lines.read(path, Counter()), _META_WITHIN)
    return next((line.payload for line in first if line.kind == "session_meta"), {})

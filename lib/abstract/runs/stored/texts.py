"""Give each run its version, and keep each version's text for when the file has changed or gone."""

from __future__ import annotations

import contextlib
import functools
import os
import sqlite3
from pathlib import Path
from typing import cast

from abstract import clock
from abstract.errors import AbstractError
from abstract.redaction import redact
from abstract.runs import versions
from abstract.runs.records import Run, Trace
from abstract.runs.versions import Text
from abstract.session import Kind
from abstract.skill import discovery

_COMPARED = 20  # a command with inline shell whose file is never seen has as many texts as runs


class Texts:
    """One catch-up's view: it looks each file up once."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._installed = functools.lru_cache(maxsize=64)(_installed)
        self._read = functools.lru_cache(maxsize=256)(_read)

    def versioned(self, run: Run, seen: Text | None) -> Run:
        """`run.version` comes in as the hash of `seen`, which is a first guess."""
        if seen is None:
            return self._by_file_age(run)
        if not self._has(run.version, run):
            version, text = self._identify(run, _redacted(seen))
            run = run._replace(version=version)
            verb = "REPLACE" if text.from_file else "INSERT OR IGNORE"
            self._db.execute(f"{verb} INTO texts VALUES (?, ?, ?, ?, ?, ?)", (version, run.skill, run.project, *text))
        return run

    def for_judging(self, trace: Trace, project: str) -> Trace:
        """An agent's text, or that of a skill read in part, may not be recorded. An older file stands in for it."""
        if trace.text or not (trace.kind == "agent" or trace.route == "read") or not trace.calls:
            return trace
        component = _in_folder(trace.skill, trace.base_dir) or self._named(trace.skill, project, ("agent",))
        if component and (current := self._read(component.path)) and _is_older(component.path, trace.started):
            return trace._replace(text=current[1].body)
        return trace

    def _has(self, version: str, run: Run) -> bool:
        query = "SELECT 1 FROM texts WHERE version = ? AND skill = ? AND project = ?"
        return self._db.execute(query, (version, run.skill, run.project)).fetchone() is not None

    def _identify(self, run: Run, seen: Text) -> tuple[str, Text]:
        query = """SELECT version, text, inserted, from_file FROM texts WHERE skill = ?
                   GROUP BY version ORDER BY max(from_file) DESC, rowid DESC LIMIT ?"""
        known = {row[0]: Text(row[1], row[2], bool(row[3])) for row in self._db.execute(query, (run.skill, _COMPARED))}
        component = self._component(run)
        if component and (current := self._read(component.path)):
            self._adopt(run.skill, *current, known)
        if run.version in known:
            return run.version, known[run.version] if known[run.version].from_file else seen
        matches = [(version, text) for version, text in known.items() if versions.same_text(text, seen)]
        # Inline shell output can pass for lines since removed, so the file that explains the most wins.
        version, text = max(matches, key=lambda m: (m[1].from_file, len(m[1].body)), default=(run.version, seen))
        return version, text if text.from_file else seen

    def _adopt(self, skill: str, version: str, text: Text, known: dict[str, Text]) -> None:
        """Runs that were read before their file was first seen take its version."""
        if version not in known or not known[version].from_file:
            for guess, earlier in list(known.items()):
                if not earlier.from_file and guess != version and versions.same_text(text, earlier):
                    names = (version, guess, skill)
                    self._db.execute("UPDATE runs SET version = ? WHERE version = ? AND skill = ?", names)
                    self._db.execute("UPDATE OR REPLACE texts SET version = ? WHERE version = ? AND skill = ?", names)
                    del known[guess]
        known[version] = text

    def _by_file_age(self, run: Run) -> Run:
        """No text was recorded, but a file that is older than the run is the one that ran."""
        component = self._component(run)
        if not component or not (current := self._read(component.path)):
            return run
        return run._replace(
            kind=cast(Kind, component.kind), version=current[0] if _is_older(component.path, run.started) else ""
        )

    def _component(self, run: Run) -> discovery.Component | None:
        if run.base_dir:
            return _in_folder(run.skill, run.base_dir)
        kinds = ("agent",) if run.kind == "agent" else ("command",) if run.version else ("skill", "command")
        return self._named(run.skill, run.project, kinds)

    def _named(self, name: str, project: str, kinds: tuple[str, ...]) -> discovery.Component | None:
        return discovery.find(name, [c for c in self._installed(project) if c.name == name and c.kind in kinds])


def _in_folder(name: str, folder: str) -> discovery.Component | None:
    return discovery.Component(name, "skill", Path(folder, "SKILL.md"), Path(folder), "path") if folder else None


def _is_older(path: Path, started: str) -> bool:
    return os.path.getmtime(path) <= clock.parse(started).timestamp()


def _installed(project: str) -> list[discovery.Component]:
    with contextlib.suppress(AbstractError, OSError, ValueError):
        return discovery.installed(Path(project))
    return []


def _read(path: Path) -> tuple[str, Text] | None:
    with contextlib.suppress(AbstractError, ValueError):
        text = versions.read(path)
        return versions.of_text(text), _redacted(text)
    return None


def _redacted(text: Text) -> Text:
    body, inserted = (redact(part).encode("utf-8", "replace").decode() for part in text[:2])
    return Text(body, inserted if len(inserted) <= len(body) else "", text.from_file)

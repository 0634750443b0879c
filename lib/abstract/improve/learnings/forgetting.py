"""Take out of the memory, the tracker and the tracking entries what was written there of forgotten runs and changes.

Entries that other programs wrote carry none of our keys, so they stay.
"""

from __future__ import annotations

import contextlib
import sqlite3
from collections.abc import Collection, Iterable
from pathlib import Path

from abstract import files, paths
from abstract.changes import ledger
from abstract.errors import UnreadableFile
from abstract.improve.learnings import recording
from abstract.improve.verdicts import comparison
from abstract.memory.document import Entry, MemoryFile
from abstract.runs.stored import history

_OUR_KEYS = ("applied:", "undone:", "kind:")


def keys(db: sqlite3.Connection) -> set[str]:
    """What the store gives rise to in those files: each change's id, and each skill with a version."""
    runs, changes = history.load(db), ledger.load(db)
    hand_edits = (verdict.change for verdict in comparison.compare(runs, changes))
    return {*(change.id for change in changes), *hand_edits, *(f"{run.skill} {run.version}" for run in runs)}


def written_keys() -> set[str]:
    """Those of all our entries, by the files' own word: a store that was damaged or deleted knows none of them."""
    memory = recording.memory()
    insights = [e for entries in memory.insights.values() for e in entries if str(e.get("key")).startswith(_OUR_KEYS)]
    outcomes = [e for entries in memory.outcomes.values() for e in entries if "change" in e and "days_to_verdict" in e]
    return set(map(_key, (*insights, *outcomes, *filter(_is_our_score, recording.tracker().history))))


def places() -> list[Path]:
    """Those that exist."""
    names = (recording.MEMORY, recording.TRACKER, recording.TRACKING)
    return [path for name in names if (path := paths.skills_dir() / name).exists()]


def erase(gone: Collection[str]) -> None:
    for path in places():
        if path.name == recording.MEMORY:
            with MemoryFile(path, {"insights": dict, "outcomes": dict}, create=False).edit() as data:
                for section in ("insights", "outcomes"):
                    kept = {skill: _without(entries, gone) for skill, entries in data[section].items()}
                    data[section] = {skill: left for skill, left in kept.items() if left or not data[section][skill]}
        elif path.name == recording.TRACKER:
            with MemoryFile(path, {"history": list}, create=False).edit() as data:
                data["history"] = _without(data["history"], gone)
        else:
            _erase_tracking(path, gone)


def _erase_tracking(folder: Path, gone: Collection[str]) -> None:
    for file in list(folder.glob("*/*.json")):
        with contextlib.suppress(UnreadableFile):
            if _key(files.read_json(file)) in gone:
                file.unlink()
                if not any(file.parent.iterdir()):
                    file.parent.rmdir()


def _without(entries: Iterable[object], gone: Collection[str]) -> list[object]:
    return [entry for entry in entries if _key(entry) not in gone]


def _key(entry: object) -> str:
    if not isinstance(entry, dict):
        return ""
    if _is_our_score(entry):
        return f"{entry.get('skill_ref')} {entry.get('version')}"
    return str(entry.get("change") or entry.get("improvement_id") or str(entry.get("key", "")).partition(":")[2])


def _is_our_score(entry: Entry) -> bool:
    return isinstance(entry.get("metadata"), dict) and entry["metadata"].get("source") == recording.FROM_RUNS

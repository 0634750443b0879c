"""Failure labels: one row for each edit of the user's, with counts and a summary but never the text."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from abstract import clock, markup, paths, redaction, terminal
from abstract.errors import AbstractError
from abstract.retro.datasets import storage, tsv

COLUMNS = ("path", "target", "category", "confidence", "added", "removed", "summary")
TAXONOMY_ROWS = 100


class Worktask(NamedTuple):
    id: str
    run_index: int = 0
    stage: str = "ST"


class Label(NamedTuple):
    path: str
    target: str
    category: str
    confidence: str
    added: int
    removed: int
    summary: str


def enabled() -> bool:
    return os.environ.get("SELF_IMPROVE_LABELS", "").strip() != "0"


def now() -> str:
    """The datasets count in whole seconds."""
    return clock.stamp()[:19] + "Z"


def read_table(source: str | None) -> list[Label]:
    labels = []
    for row in tsv.read(source, COLUMNS, titled=True):
        path, target, category, confidence, _, _, summary = row.cells.values()
        if not (target or category or confidence) and (not summary or tsv.is_total(path)):
            terminal.notice(f"{row.where} classifies nothing, like a title or a total, and is left out")
            continue
        counts = row.count("added"), row.count("removed")
        labels.append(Label(path, target, category.lower(), confidence.lower(), *counts, summary))
    return labels


def as_row(label: Label, worktask: Worktask) -> dict[str, Any]:
    path = label.path or "unknown"
    summary = markup.printable(redaction.redact(label.summary))
    identity = "\x1f".join(map(str, (worktask.id, worktask.run_index, path, label.added, label.removed, summary)))
    return {
        "ts": now(),
        "worktask_id": worktask.id,
        "run_index": worktask.run_index,
        "stage": worktask.stage,
        "path": path,
        "target": label.target or "unknown",
        "category": label.category or "unclassified",
        "confidence": label.confidence or "unknown",
        "lines_added": label.added,
        "lines_removed": label.removed,
        "summary": summary or "unknown",
        "label_id": hashlib.sha256(identity.encode("utf-8", "surrogateescape")).hexdigest()[:16],
    }


def append(dataset: storage.Dataset, rows: Sequence[dict[str, Any]]) -> int:
    """Add the rows that the dataset lacks, and say how many they were."""

    def new_rows() -> list[dict[str, Any]]:
        known = {str(row.get("label_id")): row for row in storage.read(dataset.labels)}
        if not known:
            _check_unused(dataset.labels)
            terminal.notice(
                f"your edits are now recorded as labels in {paths.shorten(dataset.labels)}: counts and a one-line "
                "summary, never the text. SELF_IMPROVE_LABELS=0 turns this off."
            )
        for row in rows:
            first = known.setdefault(row["label_id"], row)
            if first.get("category") != row["category"]:
                where = markup.one_line(row["path"])
                terminal.notice(f"label {row['label_id']} ({where}) is already recorded, under another category")
        return [row for row in rows if known[row["label_id"]] is row]

    storage.warn_of_fallback(dataset)
    return storage.append(dataset.labels, new_rows) if rows else 0


def _check_unused(path: Path) -> None:
    """A file with no row must be blank, or begin with one that was cut short. Any other is not ours to add to."""
    if not path.is_file():
        return
    with open(path, "rb") as file:
        start = file.read(100).replace(b"\0", b"").strip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if not b'{"ts"'.startswith(start[:5]):
        raise AbstractError(f"{path} is not a label dataset, so it is left as it is", "Give another --dataset.")


def save(db: sqlite3.Connection, rows: Iterable[dict[str, Any]], project: str = "") -> int:
    """Keep labels in the store too, merging by id. Returns how many were new."""
    values = [(row["label_id"], project, json.dumps(row)) for row in rows]
    return max(0, db.executemany("INSERT OR IGNORE INTO retro_labels VALUES (?, ?, ?)", values).rowcount)


def load(db: sqlite3.Connection) -> list[dict[str, Any]]:
    return [json.loads(row[0]) for row in db.execute("SELECT row FROM retro_labels ORDER BY id")]


def statistics(rows: Sequence[dict[str, Any]], min_count: int) -> dict[str, Any]:
    def tally(key: str, blank: str = "unknown") -> dict[str, int]:
        counts = Counter(str(row.get(key) or blank) for row in rows)
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))

    def recurring(counts: dict[str, int]) -> dict[str, int]:
        return {name: count for name, count in counts.items() if 0 < min_count <= count}

    targets, categories = tally("target"), tally("category", "unclassified")
    return {
        "total": len(rows),
        "worktasks": len(tally("worktask_id")),
        "by_target": targets,
        "by_category": categories,
        "by_confidence": tally("confidence"),
        "recurrence_threshold": min_count,
        "recurring": {"targets": recurring(targets), "categories": recurring(categories)},
        "taxonomy": {"rows": len(rows), "threshold": TAXONOMY_ROWS, "ready": len(rows) >= TAXONOMY_ROWS},
    }

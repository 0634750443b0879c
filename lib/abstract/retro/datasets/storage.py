"""Where the label and count datasets live, and how rows are added to them."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from abstract import files, paths, terminal
from abstract.errors import AbstractError

LABELS, COUNTS = "failure-labels.jsonl", "pipeline-counts.jsonl"
_MAX_BYTES = 1024 * 1024 * 1024


class Dataset(NamedTuple):
    """`source` is explicit, plugin-data, env or fallback."""

    labels: Path
    source: str

    @property
    def counts(self) -> Path:
        return self.labels.with_name(COUNTS)


def resolve(dataset: str | None, plugin_data: str | None) -> Dataset:
    if dataset:
        return Dataset(Path(dataset), "explicit")
    for folder, source in ((plugin_data, "plugin-data"), (os.environ.get("CLAUDE_PLUGIN_DATA"), "env")):
        if not folder or "$" in folder:  # the host left its variable unsubstituted
            continue
        if os.path.isabs(folder):
            return Dataset(Path(folder, "self-improvement", LABELS), source)
        if source == "plugin-data":
            raise AbstractError(f"--plugin-data is {folder!r}, a relative path", "Give an absolute one.")
    return Dataset(Path(os.environ.get("CLAUDE_PROJECT_DIR") or ".", "evals", LABELS), "fallback")


def warn_of_fallback(dataset: Dataset) -> None:
    if dataset.source == "fallback":
        terminal.notice(
            f"no plugin data folder is known, so the fallback dataset is {paths.shorten(dataset.labels)}, "
            "inside the project. Pass --plugin-data to keep it outside."
        )


def read(path: Path) -> list[dict[str, Any]]:
    """The objects of a JSON Lines file. Other lines are counted on stderr, and an absent file has none."""
    if not os.path.lexists(path):
        return []
    text = files.decode_loosely(files.read_bytes(path, _MAX_BYTES))
    rows, bad = [], []
    for number, line in enumerate(files.unix_newlines(text).split("\n"), 1):
        try:
            row = json.loads(line.lstrip("\ufeff"))
        except (ValueError, RecursionError):
            row = None
        if isinstance(row, dict):
            rows.append(row)
        elif line.strip("\ufeff \t"):
            bad.append(number)
    if bad:
        count = terminal.plural(len(bad), "line that is", "lines that are")
        terminal.notice(f"{paths.shorten(path)}: skipped {count} not a JSON object (first: line {bad[0]})")
    return rows


def append(path: Path, choose: Callable[[], Sequence[dict[str, Any]]]) -> int:
    """Add the rows that `choose` gives. It runs under the file's lock, so it may read what is there."""
    path.parent.parent.mkdir(parents=True, exist_ok=True)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
    with files.locked(path):
        rows = choose()
        with open(path, "r+b") as file:
            start = file.read(2)
            encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(start, "utf-8")
            newline = "\n".encode(encoding)
            file.seek(max(0, file.seek(0, os.SEEK_END) - len(newline)))
            unfinished = file.read() not in (b"", newline)
            lines = "".join(json.dumps(row, separators=(",", ":"), ensure_ascii=False) + "\n" for row in rows)
            file.write((newline if unfinished and rows else b"") + lines.encode(encoding, "backslashreplace"))
    return len(rows)

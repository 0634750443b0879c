"""The bundle file: a header, one record to a line, and an end that vouches for all before it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from abstract import __version__, files, terminal
from abstract.errors import AbstractError
from abstract.loose_json import Record
from abstract.markup import one_line
from abstract.team import validation

FORMAT, VERSION = "abstract-bundle", 1
TYPES = ("run", "rating", "change", "label")  # a rating needs its run, so the order matters

_MAX_BYTES = 512 * 1024 * 1024  # about a million runs
_COPY_AGAIN = "Copy or export it again."

encode = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def render(records: Sequence[Record], exported: str, with_text: bool) -> str:
    header = {"type": "header", "format": FORMAT, "version": VERSION, "release": __version__, "exported": exported}
    lines = [encode({**header, "includes_text": with_text})]
    lines += map(encode, terminal.progress(records, "Writing records", len(records)))
    return "\n".join([*lines, encode({"type": "end", "records": len(lines) - 1, "sha256": _checksum(lines)}), ""])


def read(path: Path) -> Iterator[Record]:
    """Each record, with its `as_of`. Trust none until the last has come. A file may hold several bundles in a row."""
    text = files.read_text(path, _MAX_BYTES).split("\n")
    lines = [(number, bare) for number, line in enumerate(text, 1) if (bare := line.strip("\ufeff \t"))]
    if not lines:
        raise AbstractError(f"{path} is empty", _COPY_AGAIN)
    seen: list[str] = []
    exported = ""
    for number, line in terminal.progress(lines, f"Checking {one_line(path.name)}", len(lines)):
        record = _parsed(line)
        if not seen and (record is not None or not _opens_a_header(line)):
            _check_header(path, number, record or {})
        if record is None:
            cause = "is cut short" if number == lines[-1][0] else "is damaged"
            raise AbstractError(f"{path} {cause}: line {number} is not a whole record", _COPY_AGAIN)
        if found := validation.problem(record):
            raise AbstractError(f"{path} is not a valid bundle: on line {number}, {found}", _COPY_AGAIN)
        if record["type"] == "end":
            _check_end(path, record, seen)
            seen = []
            continue
        if record["type"] != "header":
            record.setdefault("as_of", exported)
            yield record
        elif seen:
            raise AbstractError(f"{path} is cut short: another bundle begins on line {number}", _COPY_AGAIN)
        else:
            exported = record["exported"]
        seen.append(line)
    if seen:
        kept = terminal.plural(len(seen) - 1, "record")
        raise AbstractError(f"{path} is cut short: it stops after {kept}, without its end line", _COPY_AGAIN)


def _parsed(line: str) -> Record | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _opens_a_header(line: str) -> bool:
    return line.startswith('{"exported"') or '{"exported"'.startswith(line)


def _check_header(path: Path, number: int, record: Record) -> None:
    if "resourceLogs" in record:
        raise AbstractError(f"{path} is not a bundle but OTLP, which is for a collector", "Export it without --format.")
    if record.get("type") in (*TYPES, "end") and not validation.problem(record):
        raise AbstractError(f"{path} is cut short: line {number} has no header before it", _COPY_AGAIN)
    if record.get("format") != FORMAT or record.get("type") != "header":
        problem = f"{path} is not a bundle: line {number} is not an {FORMAT} header"
        raise AbstractError(problem, "Give a file that export_data wrote.")
    if isinstance(record.get("version"), (int, float)) and record["version"] > VERSION:
        problem = f"{path} is a newer bundle (version {record['version']}), and this release reads up to {VERSION}"
        raise AbstractError(problem, "Update the abstract plugin.")


def _check_end(path: Path, end: Record, lines: list[str]) -> None:
    if end["records"] != len(lines) - 1:
        cause = "is cut short" if end["records"] >= len(lines) else "has been added to"
        counts = f"it holds {terminal.plural(len(lines) - 1, 'record')}, and its end line says {end['records']:,}"
        raise AbstractError(f"{path} {cause}: {counts}", _COPY_AGAIN)
    # A JSON tool may have reordered the keys or spaced them out, which changes nothing.
    if end["sha256"] != _checksum(lines) and end["sha256"] != _checksum([encode(json.loads(each)) for each in lines]):
        raise AbstractError(f"{path} has been changed since it was written: its checksum is wrong", _COPY_AGAIN)


def _checksum(lines: list[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode("utf-8")).hexdigest()

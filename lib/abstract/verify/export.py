"""Add cases to what is there. Nothing that exists is replaced."""

from __future__ import annotations

from pathlib import Path

from abstract import files
from abstract.changes import applier
from abstract.changes.document import EditedFile
from abstract.changes.ledger import Change
from abstract.verify.case_files import Export as Export
from abstract.verify.case_files import prepare as prepare


def write(export: Export) -> Change | None:
    if export.preview:
        return applier.apply(export.preview)
    for path, text in export.texts.items():
        files.write_atomic(path, _saved_like(path, text))
    return None


def _saved_like(path: Path, text: str) -> bytes:
    """With the encoding and line endings of the file that it extends."""
    earlier = files.read_decoded(path) if path.exists() else files.Decoded("")
    return earlier.encode(text.replace("\n", EditedFile(earlier.text).newline))

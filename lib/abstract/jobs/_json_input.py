"""What a model hands in."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from abstract import files


def read(name: str) -> tuple[Any, str]:
    """The JSON in a file, or on standard input for `-`, and what to call it."""
    if name == "-":
        return files.parse_json(files.read_stdin(), "standard input"), "standard input"
    return files.read_json(Path(name)), name

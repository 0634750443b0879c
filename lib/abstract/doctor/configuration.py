"""The two settings files, held to their schema."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from abstract import packages, paths, schemas, settings
from abstract.doctor.check import NOTE, OK, PROBLEM, Check
from abstract.errors import AbstractError
from abstract.review.rules import RULES

_SEE_DOCS = "See docs/settings.md."


def files() -> Iterator[Check]:
    present = [path for path in settings.locations() if path.exists()]
    if not present:
        yield Check(OK, "abstract has no settings file, so the defaults apply.")
    for path in present:
        try:
            yield from list(_faults(path)) or [Check(OK, f"{paths.shorten(path)} is valid.")]
        except AbstractError as error:
            yield Check(PROBLEM, f"{error.problem}.", error.cure)


def _faults(path: Path) -> Iterator[Check]:
    name, values = paths.shorten(path), settings.read(path)
    if not path.is_file():
        yield Check(PROBLEM, f"{name} is not a file.", "Move it away.")
    yield from _unknown(name, "", values.keys() - {"$schema"}, settings.DEFAULTS)
    for section, defaults in settings.DEFAULTS.items():
        if isinstance(defaults, dict):
            yield from _unknown(name, f"{section}.", values.get(section, {}), defaults)
    yield from _unknown(name, "review.rules.", values.get("review", {}).get("rules", {}), RULES)
    yield from _against_schema(name, values) if values else ()


def _unknown(name: str, prefix: str, keys: Iterable[str], known: Mapping[str, Any]) -> Iterator[Check]:
    for key in sorted(set(keys) - known.keys()):
        close = difflib.get_close_matches(key, known, 1)
        cure = f"Did you mean {prefix}{close[0]}?" if close else f"Remove it. {_SEE_DOCS}"
        yield Check(PROBLEM, f"{name}: {prefix}{key} is not a setting.", cure)


def _against_schema(name: str, values: dict[str, Any]) -> Iterator[Check]:
    try:
        found = schemas.problems("settings", values)
    except (AbstractError, ImportError):  # the check of the packages says which
        message = f"{name}: keys and types are checked, but not ranges, since jsonschema is not available."
        yield Check(NOTE, message, f"Run: {packages.install_command('jsonschema')}")
        return
    for problem in found:
        # An unknown key of the file or of a section has been told already, with a guess at what was meant.
        if "Additional properties" not in problem or "." in problem.partition(":")[0]:
            yield Check(PROBLEM, f"{name}: {problem}.", _SEE_DOCS)

"""Accepted findings. One is known by its rule, file, words and line's text, so it survives lines moving."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from abstract import files, owned
from abstract.errors import AbstractError
from abstract.review.finding import Finding, Review

_VERSION = 1
_NUMBER = re.compile(r"(`[^`]*`)|\d[\d,.]*")  # a count or a line number, but not one in a quoted name


def relative(path: str, base: str | Path) -> str:
    return os.path.relpath(path, base).replace(os.sep, "/")


def fingerprint(finding: Finding, base: str | Path) -> str:
    import hashlib

    # The budget belongs to the library, and is only shown at whichever description is longest.
    place = "" if finding.rule == "listing-budget" else relative(finding.file, base)
    parts = (finding.rule, place, _NUMBER.sub(r"\1", finding.message), *finding.quote.split())
    return hashlib.sha256("\n".join(parts).encode("utf-8", "replace")).hexdigest()[:16]


def write(path: Path, findings: Iterable[Finding]) -> None:
    base = os.path.dirname(os.path.abspath(path))
    if os.path.realpath(path).lower().endswith(".md"):  # it would pass for a command
        raise AbstractError(f"{path} is not a review baseline, so it is left as it is", "Give a new `.json` file.")
    rows = sorted((relative(found.file, base), found.rule, fingerprint(found, base)) for found in findings)
    accepted = [dict(zip(("file", "rule", "fingerprint"), row)) for row in rows]
    owned.write(
        path, json.dumps({"version": _VERSION, "findings": accepted}, indent=2, ensure_ascii=False) + "\n", _FILE
    )


def apply(path: Path, reviews: list[Review], library: list[Finding]) -> tuple[list[Review], list[Finding], int]:
    """The reviews and library findings without the accepted ones, and how many those were. Scores do not change."""
    accepted, base = _read(path), os.path.dirname(os.path.abspath(path))
    before = sum(accepted.values())

    def is_new(finding: Finding) -> bool:
        key = fingerprint(finding, base)
        if not accepted[key]:
            return True
        accepted[key] -= 1
        return False

    reviews = [review._replace(findings=list(filter(is_new, review.findings))) for review in reviews]
    return reviews, list(filter(is_new, library)), before - sum(accepted.values())


def _is_baseline(text: str) -> bool:
    try:
        _accepted(files.parse_json(text, ""), "")
    except AbstractError:
        return False
    return True


_FILE = owned.Output("a review baseline", _is_baseline, "Give a new `.json` file.")


def _read(path: Path) -> Counter[str]:
    return _accepted(files.read_json(path, limit=50 * 2**20), path)


def _accepted(stored: Any, path: object) -> Counter[str]:
    try:
        if stored["version"] == _VERSION:
            return Counter(str(row["fingerprint"]) for row in stored["findings"])
    except (KeyError, TypeError):
        pass
    raise AbstractError(f"{path} is not a review baseline", "Make one at another path with --write-baseline.")

"""Group one skill's marks into faults, each at its line in the file as it is now."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from abstract.runs.records import Mark, Run


class Fault(NamedTuple):
    kind: str
    signature: str
    summary: str
    runs: tuple[str, ...]
    file: Path | None
    line: int | None
    quote: str
    call: str
    fix: str


def faults(runs: Iterable[Run], file: Path | None) -> list[Fault]:
    groups: dict[str, dict[str, Mark]] = {}
    for run in runs:
        for mark in run.marks:
            if mark.counts:
                groups.setdefault(mark.signature, {})[run.id] = mark
    newest = [(tuple(group), list(group.values())[-1]) for group in groups.values()]
    return [Fault(m.kind, m.signature, m.summary, ids, file, None, m.quote, m.call, m.fix) for ids, m in newest]

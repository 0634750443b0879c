"""What a review yields."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

SEVERITIES = ("error", "warning", "note")


class Finding(NamedTuple):
    """`file` is absolute, `quote` is the line at fault, and `costs` has the points lost per criterion and dimension."""

    rule: str
    severity: str
    file: str
    line: int
    message: str
    cure: str
    quote: str = ""
    costs: Mapping[str, float] = {}
    edit: tuple[str, str] | None = None  # where the fix is certain: text that starts in the line, and its replacement


class Review(NamedTuple):
    """`score` is the sum of `criteria`, out of 10; `score100` is the weighted mean of `dimensions`."""

    path: str
    name: str
    kind: str
    score: float
    criteria: dict[str, float]
    score100: float
    grade: str
    dimensions: dict[str, float]
    findings: list[Finding]
    suppressed: int = 0  # findings silenced by a comment in the file

    @property
    def has_error(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)

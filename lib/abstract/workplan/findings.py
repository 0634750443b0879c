"""What a check has to say about a plan."""

from __future__ import annotations

from typing import NamedTuple


class PlanRemark(NamedTuple):
    position: int | None  # an index into the plan's lines
    message: str

    def __str__(self) -> str:
        return self.message if self.position is None else f"line {self.position + 1}: {self.message}"


Finding = PlanRemark  # its name in 0.1.0

"""What an improvement plan holds."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

PRIORITIES = ("high", "medium", "low")
_NONE: Mapping[str, str] = MappingProxyType({})


class Location(NamedTuple):
    """`path` is relative to the skill's folder. Lines are 1-based and inclusive, and only choose between matches."""

    path: str
    start: int | None = None
    end: int | None = None

    def __str__(self) -> str:
        return self.path if self.start is None else f"{self.path}:{self.start}:{self.end or self.start}"


class Item(NamedTuple):
    """One improvement. `current` and `suggested` are lines joined by `\\n`, with none at the end.

    With both, it is an edit. With `suggested` alone, it creates the file or appends to it. With `current` alone it is a
    draft, unless `delete` is set. If it is not `applicable`, `suggested` is advice in prose.
    """

    title: str
    priority: str = "medium"
    file: Location | None = None
    dimension: str = ""
    impact: int = 0  # points, as the author guessed them
    current: str = ""
    suggested: str = ""
    reason: str = ""
    applicable: bool = True
    why_not: str = ""
    evidence: tuple[str, ...] = ()
    delete: bool = False
    new_file: bool = False  # never append to a file that turns out to exist
    notes: str = ""  # whatever else the item says
    line: int = 0  # of its heading in the plan


class Problem(NamedTuple):
    line: int
    kind: str
    message: str


class Plan(NamedTuple):
    """Items run from high to low priority, and an item's number is its place among them, from 1."""

    skill: str
    items: tuple[Item, ...] = ()
    problems: tuple[Problem, ...] = ()
    context: Mapping[str, str] = _NONE  # the fields under the title, such as Target, Issue and Hypothesis
    summary: Mapping[str, str] = _NONE  # as read; the writer counts the items itself
    quick_wins: tuple[str, ...] = ()
    time: Mapping[str, str] = _NONE  # {"High Priority": "1 hour", "Total": ...}
    expected_score: Mapping[str, str] = _NONE  # {"Current": "65/100 (D)", "After All": ...}

    @property
    def losses(self) -> list[Problem]:
        """The problems through which a part of the plan may have gone unread."""
        return [problem for problem in self.problems if problem.kind in ("stray-item", "unclosed-fence")]


def in_order(plan: Plan) -> list[Item]:
    return sorted(plan.items, key=lambda item: PRIORITIES.index(item.priority))


def field(context: Mapping[str, str], name: str) -> str:
    """A context field, in whatever case it was written."""
    return next((value for key, value in context.items() if key.lower() == name.lower()), "")

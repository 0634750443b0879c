"""What applying a plan would do."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from abstract import files
from abstract.changes.journal import Write
from abstract.changes.targets import Target
from abstract.errors import Refused
from abstract.plan.model import Item, Plan
from abstract.review.finding import Review
from abstract.text import diff


class ItemResult(NamedTuple):
    number: int
    item: Item
    reason: str = ""  # why it is skipped
    file: str = ""  # as the diff names it
    lost_to: int = 0  # the number of the item that it overlaps


class Preview(NamedTuple):
    plan: Plan
    target: Target
    applied: list[ItemResult]
    in_place: list[ItemResult]  # made already, so there is nothing to write
    skipped: list[ItemResult]
    refusals: list[str]  # with any, nothing may be written
    writes: list[Write]
    contents: Mapping[Path, str]  # each changed file's new text, by its path under the skill as that was given
    release_before: str = ""
    release_after: str = ""
    review_before: Review | None = None
    review_after: Review | None = None
    declined: tuple[tuple[int, str], ...] = ()  # the number of each item that the user has said no to, and when

    @property
    def diff(self) -> str:
        return diff_of(self.writes)

    @property
    def is_kept(self) -> bool:
        """Whether it changes a copy that gets replaced."""
        return self.target.is_replaced(write.path for write in self.writes)

    @property
    def digest(self) -> str:
        """Names the lines added and removed, so that consent given to one diff is not spent on another."""
        changed = "".join(diff_of([write._replace(name=str(write.path))], context=0) for write in self.writes)
        return hashlib.sha256(re.sub(r"(?m)^@@.*", "", changed).encode("utf-8", "replace")).hexdigest()[:10]


def check_is_text(name: str, text: str) -> None:
    if re.search(r"[\x00\ud800-\udfff]", text):
        raise Refused(f"{name} would hold characters that are not text", "Take them out.")


def text_of(data: bytes | None) -> str | None:
    return None if data is None else files.decode(data).text


def diff_of(writes: Iterable[Write], context: int = 3) -> str:
    return "".join(diff.unified(w.name, text_of(w.before), text_of(w.after), context) for w in writes)


Outcome = ItemResult  # its name in 0.1.0

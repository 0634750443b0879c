"""What a replay goes by: the file as it was seen, and what is known to have changed files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Union

from abstract.retro.authorship.activity import Activity, ToolWrite

END_OF_SECOND = 0.999  # a commit is dated to the second


class Sight(NamedTuple):
    """The whole file at one moment. `lines` is None where it was seen to change but could not be kept."""

    time: float
    lines: list[str] | None
    modified: float = 0.0  # the file's own time, if known
    unchanged_at: float = 0.0  # when it was last seen to be as in the sight before
    by_agent: bool = False
    reflog: int = -1  # how long git's log of HEAD was, which orders what falls within one second
    source: str = "file"  # or commit; or baseline, a commit from which on edits count
    merged_to: int = -1  # where `reflog` is not known: its length after the last merge that the file is known to show


class Brought(NamedTuple):
    """What git and the applier did to a file between two sights.

    `text` is the file as git left it, if that is known. `lines` are others added (above 0) and removed (below).
    """

    text: list[str] | None
    lines: Counter[str]


class Others:
    """Whatever changes files and is neither the agent nor the user. This one knows of nothing."""

    def brought(self, names: Sequence[str], first: Sight, last: Sight, arrived: Sequence[str] = ()) -> Brought:
        """`arrived` are lines that the agent wrote in another work tree, and that have come in this time."""
        return Brought(None, Counter())

    def is_committed(self, names: Sequence[str], sight: Sight) -> bool:
        """Whether the file was as in HEAD."""
        return False

    def made(self, names: Sequence[str], went: Sequence[str], came: Sequence[str]) -> bool:
        return False

    def undid(self, names: Sequence[str], since: float, until: float) -> list[tuple[set[str], set[str]]]:
        """The lines that went and came at each step, in that time, of a change that has been undone."""
        return []


class World(NamedTuple):
    activity: Activity
    others: Others = Others()
    formats_on_write: bool = False  # a hook runs after each Write and Edit


Event = Union[Sight, ToolWrite]

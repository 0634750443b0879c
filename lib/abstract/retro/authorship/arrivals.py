"""Work from another work tree. It counts here from when it shows in the file, whichever way it was brought."""

from __future__ import annotations

from collections.abc import Iterable

from abstract.retro.authorship import likeness, tool_edits
from abstract.retro.authorship.activity import ToolWrite
from abstract.retro.authorship.line_history import Cause, LineHistory


class Arrivals:
    def __init__(self, writes: Iterable[ToolWrite]) -> None:
        self._waiting: dict[str, list[ToolWrite]] = {}
        for write in sorted(writes, key=lambda write: write.end):
            self._waiting.setdefault(write.tree, []).append(write)

    def credit(self, history: LineHistory, moment: float) -> None:
        """A new work tree starts with what was delivered before it was made."""
        for waiting in self._waiting.values():
            there = [
                w
                for w in waiting
                if int(w.end) <= moment and tool_edits.added(w) and tool_edits.shows_in(w, history.texts)
            ]
            for write in there:
                history.credit(tool_edits.added(write), write.authors)
            waiting[:] = [write for write in waiting if not there or write.end > there[-1].end]

    def bring(self, history: LineHistory, seen: list[str], moment: float) -> list[ToolWrite]:
        """Replay those that `seen` shows, and return them."""
        arrived: list[ToolWrite] = []
        while any(self._waiting.values()):
            (fit, count), tree = max((_best_fit(w, history.texts, seen, moment), t) for t, w in self._waiting.items())
            if fit < 0:
                break
            for write in self._waiting[tree][:count]:
                history.change(_carried(write, history.texts), Cause("written", write.authors).always)
                arrived.append(write)
            del self._waiting[tree][:count]
        return arrived


def _best_fit(writes: list[ToolWrite], lines: list[str], seen: list[str], moment: float) -> tuple[float, int]:
    """How well a tree's first few writes explain what is seen, and how many they are. Below 0, they do not."""
    before, now, fits = likeness.terms(lines), likeness.terms(seen), [(-1.0, 0)]
    for count, write in enumerate((write for write in writes if write.end <= moment), 1):
        lines = _carried(write, lines)
        agreed, total = likeness.shown(before, likeness.terms(lines), now)
        fits += [(agreed - likeness.ENOUGH * total, count)] if total else []
    return max(fits)


def _carried(write: ToolWrite, lines: list[str]) -> list[str]:
    """The file here may hold changes that the other tree lacked, so a whole text is replayed as its patch."""
    as_patch = write.edit.patch and lines and tool_edits.before(write) != lines
    return tool_edits.redo(write._replace(edit=write.edit._replace(after=None)) if as_patch else write, lines)

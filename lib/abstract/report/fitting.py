"""Keep the page's data within its size: lists and quotations give way, and say how much is left out."""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from abstract.markup import printable

T = TypeVar("T")

MOST_BYTES = 4_500_000

_NEARLY_NOTHING = 0.02
_SHARES = (1, 0.5, 0.25, 0.1, 0.05, _NEARLY_NOTHING, 0)
_SHORTEST_QUOTE, _USUAL_LINE, _LONGEST_LINE = 120, 80, 1000


class Some(Generic[T]):
    """The first `most` of the items, or fewer on a crowded page. Written as `{items, more}`."""

    def __init__(self, items: Sequence[T], most: int, describe: Callable[[T], object] = lambda item: item) -> None:
        self._items, self._most, self.total = [describe(item) for item in items[:most]], most, len(items)

    def cut(self, share: float) -> object:
        kept = self._items[: max(1, round(self._most * share)) if share else 0]
        return {"items": kept, "more": self.total - len(kept)}


class Quote:
    """Text of any length, of which `most` characters are kept, or fewer on a crowded page."""

    def __init__(self, text: str | None, most: int = 600) -> None:
        self._text, self._most = text or "", most

    def cut(self, share: float) -> object:
        room = max(_SHORTEST_QUOTE, round(self._most * share))
        return self._text if len(self._text) <= room else self._text[: room - 1] + "…"


class Abridged:
    """A text's `wanted` lines, and then its first ones, as far as there is room. Written as `{items, total}`.

    An item is a line, or the number of lines that are left out there.
    """

    def __init__(self, text: str, most: int, wanted: Sequence[int]) -> None:
        self._lines, self._most = text.rstrip().split("\n"), most
        numbers = range(1, len(self._lines) + 1)
        self._order = list(dict.fromkeys([*(number for number in wanted if number in numbers), *numbers[:most]]))

    def cut(self, share: float) -> object:
        room, kept = self._most * share**2 * _USUAL_LINE, set()
        for number in self._order:
            room -= min(len(self._lines[number - 1]), _LONGEST_LINE) + 1
            if room < 0:
                break
            kept.add(number)
        items: list[object] = []
        for shown, group in itertools.groupby(enumerate(self._lines, 1), lambda pair: pair[0] in kept):
            lines = [line for _, line in group]
            items += [Quote(line, _LONGEST_LINE).cut(1) for line in lines] if shown else [len(lines)]
        return {"items": items, "total": len(self._lines)}


class Favoured:
    """A part that keeps all its detail until the rest of the page has given up nearly all of its own."""

    def __init__(self, part: object) -> None:
        self._part = part

    def cut(self, share: float) -> object:
        return json.loads(json.dumps(self._part, default=partial(_cut, 1 if share > _NEARLY_NOTHING else share)))


def to_json(data: dict[str, Any]) -> str:
    """With as much detail as fits, and no `<`, so that nothing in it can end the element that holds it."""
    for share in _SHARES:
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=partial(_cut, share))
        text = text.replace("<", "\\u003c")
        if len(text.encode("utf-8", "replace")) <= MOST_BYTES:
            break
    return printable(text)


def _cut(share: float, part: Some[Any] | Quote | Abridged | Favoured) -> object:
    return part.cut(share)

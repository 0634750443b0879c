"""Keep the page's data within its size: lists and quotations give way, and say how much is left out."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from abstract.markup import printable

T = TypeVar("T")

MOST_BYTES = 4_500_000

_SHARES = (1, 0.5, 0.25, 0.1, 0.02, 0)
_SHORTEST_QUOTE = 120


class Some(Generic[T]):
    """The first `most` of the items, or fewer on a crowded page. Written as `{items, more}`."""

    def __init__(self, items: Sequence[T], most: int, describe: Callable[[T], object] = lambda item: item) -> None:
        self._items, self._most, self._total = [describe(item) for item in items[:most]], most, len(items)

    def cut(self, share: float) -> object:
        kept = self._items[: max(1, round(self._most * share)) if share else 0]
        return {"items": kept, "more": self._total - len(kept)}


class Quote:
    """Text of any length, of which `most` characters are kept, or fewer on a crowded page."""

    def __init__(self, text: str | None, most: int = 600) -> None:
        self._text, self._most = text or "", most

    def cut(self, share: float) -> object:
        room = max(_SHORTEST_QUOTE, round(self._most * share))
        return self._text if len(self._text) <= room else self._text[: room - 1] + "…"


def to_json(data: dict[str, Any]) -> str:
    """With as much detail as fits, and no `<`, so that nothing in it can end the element that holds it."""
    for share in _SHARES:
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=partial(_cut, share))
        text = text.replace("<", "\\u003c")
        if len(text.encode("utf-8", "replace")) <= MOST_BYTES:
            break
    return printable(text)


def _cut(share: float, part: Some[Any] | Quote) -> object:
    return part.cut(share)

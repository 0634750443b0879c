"""What tells that edits to different deliveries are one correction: a line that went or came, or words swapped."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from abstract import markup
from abstract.evidence import digest
from abstract.text import diff

_MOST_TRAITS, _MOST_COLUMNS = 8, 120
_FEW_LINES, _TELLING_WORDS, _MOST_SWAPPED = 2, 4, 6
_WORD = re.compile(r"\w+|[^\w\s]")


class Trait(NamedTuple):
    """`old` is empty for what was added, and `new` for what was removed. A `whole` one is a line, and not words."""

    old: str
    new: str
    whole: bool = True

    @property
    def key(self) -> str:
        """A date or a count may differ from one delivery of a line to the next."""
        text = f"{self.old}\n{self.new}"
        return digest(" ".join(_WORD.findall(re.sub(r"\d+", "0", text) if self.whole else text)) + str(not self.old))

    def __str__(self) -> str:
        if self.old and self.new:
            return f'changed "{self.old}" to "{self.new}"'
        return f'removed "{self.old}"' if self.old else f'added "{self.new}"'


def traits(rows: Sequence[str]) -> list[Trait]:
    """From a hunk's rows, which are redacted and open with `-` or `+`. The most particular come first."""
    old, new = ([row[1:].strip() for row in rows if row[:1] == sign and _is_worded(row[1:])] for sign in "-+")
    swaps = [swap for pair in zip(old, new) for swap in _swaps(*pair)] if len(old) == len(new) else []
    lines = [Trait(line, "") for line in _telling(old, new)] + [Trait("", line) for line in _telling(new, old)]
    kept = list(dict.fromkeys([*swaps[: _MOST_TRAITS // 2], *lines]))[:_MOST_TRAITS]
    return [Trait(markup.one_line(a, _MOST_COLUMNS), markup.one_line(b, _MOST_COLUMNS), whole) for a, b, whole in kept]


def _is_worded(line: str) -> bool:
    return any(map(str.isalpha, line)) and not line.startswith("… and ")


def _telling(lines: list[str], others: list[str]) -> list[str]:
    """In a long hunk a line such as `return None` recurs by chance. A line that only changed its numbers stays."""
    staying = {Trait(line, "").key for line in others}
    changed = [line for line in lines if Trait(line, "").key not in staying]
    return [line for line in changed if len(lines) <= _FEW_LINES or _size(line) >= _TELLING_WORDS]


def _size(line: str) -> int:
    """In words. Where a script has no spaces, four letters count as one."""
    return sum(1 if word.isascii() else max(1, len(word) // 4) for word in re.findall(r"\w+", line))


def _swaps(old: str, new: str) -> list[Trait]:
    """Only where little else in the line changed, since any two rewritten lines share some small swap."""
    sides = [list(_WORD.finditer(line)) for line in (old, new)]
    blocks = diff.blocks(*([word[0] for word in side] for side in sides))

    def cut(line: str, words: list[re.Match[str]]) -> str:
        return line[words[0].start() : words[-1].end()] if words else ""

    small = [(a, b, c, d) for a, b, c, d in blocks if max(b - a, d - c) <= _MOST_SWAPPED and len(blocks) <= 2]
    return [Trait(cut(old, sides[0][a:b]), cut(new, sides[1][c:d]), False) for a, b, c, d in small]

"""Try a pattern only where one of its cues stands. That is ten times as fast, and most are never even compiled."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

_BARE = r"""(?P<bare>(?:[^\s"'`,;&\\]|[,;&](?=[^\s"'`&\\])(?![\w -]{1,30}=)){3,4000})"""
QUOTED = r"""(?:\\?"(?P<double>(?:[^"\\\n]|\\[^"\n]){3,4000})|'(?P<single>[^'\n]{3,4000}))"""
VALUE = f"(?:{QUOTED}|{_BARE})"
# Letters and a digit, as a person chooses a password, and no part of a path, an address or a call.
CHOSEN = r"""(?=[^\s"']{0,40}\d)(?=[^\s"']{0,40}[A-Za-z]{3})(?P<bare>[\w!@#$%^&*+-]{7,100})(?![\w/=(-]|[.:]\w)"""

compiled = functools.cache(re.compile)


class Secret(NamedTuple):
    """`certain` is true where the value itself has a known issuer's form, not only a telling name."""

    start: int
    end: int
    kind: str
    certain: bool


class CuedPattern(NamedTuple):
    kind: str
    cues: str  # in lower case, parted by `|`; the pattern starts where a cue does
    pattern: str


password = functools.partial(CuedPattern, "password")
token = functools.partial(CuedPattern, "access token")


class Patterns:
    def __init__(self, *patterns: CuedPattern) -> None:
        self._by_cue: dict[str, list[CuedPattern]] = {}
        for each in patterns:
            for cue in each.cues.split("|"):
                self._by_cue.setdefault(cue, []).append(each)

    def matches(self, text: str, folded: str) -> Iterator[tuple[str, re.Match[str]]]:
        """Each match, with its kind."""
        present = [(cue, each) for cue, patterns in self._by_cue.items() if cue in folded for each in patterns]
        for cue, each in present:
            pattern, position = compiled(each.pattern), 0
            while (position := folded.find(cue, position)) >= 0:
                if match := pattern.match(text, position):
                    yield each.kind, match
                position = max(match.end() if match else 0, position + 1)


def fold(text: str) -> str:
    """In lower case, and of the same length."""
    return (text if text.isascii() else text.encode("ascii", "replace").decode()).lower()


def places(part: str, text: str) -> Iterator[int]:
    position = text.find(part)
    while position >= 0:
        yield position
        position = text.find(part, position + len(part))

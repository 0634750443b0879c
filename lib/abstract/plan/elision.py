"""Spot a `...` that stands for omitted lines. Written into a file, it would replace real text."""

from __future__ import annotations

import re

_DOTS = r"(?:\.\.\.|…+)"
_OPENER = r"(?:(?:#|//|/\*|<!--|[-*]|\d{1,3}\.) ?)?[\[(]? ?"
_CLOSER = r" ?[\])]?(?: ?(?:-->|\*/))?"
_OMISSION = r"\b(?:unchanged|omitted|existing|rest of|as before|remaining|more lines|snip|truncated)\b"
_BARE = re.compile(_OPENER + _DOTS + _CLOSER)
_WORDED = re.compile(
    rf"{_OPENER}{_DOTS}.*{_OMISSION}.*|(?:[\[(]|<!--|# |// ).*{_OMISSION}.*{_DOTS}{_CLOSER}"
    r"|(?:[\[(]|<!-- ?)(?:the )?(?:rest|remainder)\b.*\b(?:unchanged|omitted|same|as before)[\w ]*(?:[\])]|-->)",
    re.IGNORECASE,
)
_LONGEST_MARK = 100


def marks(text: str, bare: bool = True) -> int:
    """How many lines look like an omission. Without `bare`, only those that say so in words."""
    lines = (line for line in map(str.strip, text.split("\n")) if len(line) <= _LONGEST_MARK)
    return sum(bool((bare and _BARE.fullmatch(line)) or _WORDED.fullmatch(line)) for line in lines)

"""Character references, so that any text fits on one line of a plan, stays text, and reads back the same."""

from __future__ import annotations

import re

_AMPERSAND = r"&(?=lt;|#\d{1,7};)"
_REFERENCE = re.compile(r"&lt;|&#([0-9]{1,7});")
_UNSAFE_ON_A_LINE = _AMPERSAND + r"|[\x00-\x1f\x7f-\xa0\u2028-\u202e\u2066-\u2069\ud800-\udfff]|\A\s|\s\Z"
_A_RULE = r"\A[-*_](?=[-*_]{2,}\Z)"
_UNSAFE_IN_A_FENCE = r"[\x00\r\ud800-\udfff]"
_MARKUP = r"(?P<markup><(?=[A-Za-z/!?])|(?<=\])[(\[:])"
_MARKUP_OUTSIDE_CODE = re.compile(r"\\[\\`]|`[^`]{1,500}`|" + _MARKUP)


def encode_line(text: str, also: str = "") -> str:
    """Code spans and emphasis stay readable; HTML, links and the characters in `also` are made inert."""
    line = re.sub("|".join([_UNSAFE_ON_A_LINE, _A_RULE, *map(re.escape, also)]), _reference, text)
    pattern = re.compile(_MARKUP) if "``" in line else _MARKUP_OUTSIDE_CODE
    return pattern.sub(lambda match: _reference(match) if match["markup"] else match[0], line)


def fits_a_fence(text: str) -> bool:
    return not re.search(_UNSAFE_IN_A_FENCE, text)


def encode_block(text: str) -> str:
    return re.sub(f"{_AMPERSAND}|{_UNSAFE_IN_A_FENCE}", _reference, text)


def decode(text: str) -> str:
    return _REFERENCE.sub(_character, text)


def _reference(match: re.Match[str]) -> str:
    return "&lt;" if match[0] == "<" else f"&#{ord(match[0])};"


def _character(match: re.Match[str]) -> str:
    code = int(match[1] or ord("<"))
    return chr(code) if code <= 0x10FFFF else match[0]

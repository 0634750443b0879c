"""Put other people's text into Markdown so that it stays text."""

from __future__ import annotations

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ANSI = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")
_INLINE = re.compile(r"[\\`*\[\]<>|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|#$")


def printable(text: str) -> str:
    """Drop what would steer a terminal or reorder the line. Newlines and tabs stay."""
    return _CONTROL.sub("", _ANSI.sub("", text))


def one_line(text: str, limit: int | None = None) -> str:
    line = " ".join(printable(text.replace("\r", " ")).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def escape(text: str) -> str:
    """One line of prose that is safe in a heading, a bullet or a table cell."""
    escaped = _INLINE.sub(lambda match: "\\" + match[0], one_line(text))
    return re.sub(r"^(\d+)([.)](?: |$))", r"\1\\\2", escaped)


def unescape(text: str) -> str:
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", text)


def code(text: str) -> str:
    """One line as a code span."""
    line = one_line(text)
    ticks = "`" * (_longest_backticks(line) + 1)
    padding = " " if "`" in line or not line else ""
    return f"{ticks}{padding}{line}{padding}{ticks}"


def fence(text: str, language: str = "") -> str:
    """A fenced block that nothing inside it can close."""
    ticks = "`" * max(3, _longest_backticks(text) + 1)
    return f"{ticks}{language}\n{text}\n{ticks}"


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)

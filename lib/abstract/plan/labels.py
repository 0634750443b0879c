"""The lines that give a plan its shape: headings, and labels such as `**Current** (851 chars):`."""

from __future__ import annotations

import re
from typing import NamedTuple

BODIES = ("current", "suggested")
_NAMES = {
    **{name: name for name in ("file", "dimension", "impact", "reason", "evidence", "action", "notes", *BODIES)},
    "files": "file",
    "suggestion": "suggested",
    "rationale": "reason",
}
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(\S.*)")
_NOTE = r"(?:[ \t]?[(（](?P<{}>[^()（）]{{0,200}})[)）])?"
_BOLD = re.compile(
    r"\s{0,8}(?:[-*+]\s{1,4})?(\*\*|__)(?P<name>[^*:：(（]{1,200}?)"
    + _NOTE.format("inner")
    + r"\s?(?P<colon>[:：]\s?)?\1"
    + _NOTE.format("outer")
    + r"(?:\s?[:：]|(?(colon)|\s*$))(?P<value>.*)"
)
_PLAIN = re.compile(r"(?:[-*+] )?(?P<name>[A-Za-z]+(?: [A-Za-z]+)?)" + _NOTE.format("outer") + r"[:：](?P<value>.*)")
_LONGEST_PAIR_KEY = 200


class FieldLabel(NamedTuple):
    name: str  # as written
    field: str  # the item field that it names, or ""
    note: str  # what stood in brackets after it
    value: str
    bold: bool


def heading(line: str) -> tuple[int, str] | None:
    match = _HEADING.match(line)
    return (len(match[1]), match[2].strip()) if match else None


def label(line: str) -> FieldLabel | None:
    """Any bold label, or a plain one that names an item field."""
    if match := _BOLD.match(line):
        name, note = match["name"].strip(), match["inner"] or match["outer"] or ""
        return FieldLabel(name, field_named(name), note, match["value"].strip(), True)
    if (match := _PLAIN.match(line)) and (field := field_named(match["name"])):
        return FieldLabel(match["name"], field, match["outer"] or "", match["value"].strip(), False)
    return None


def field_named(name: str) -> str:
    """`Suggested Addition` and `Current text` count, but `Impact analysis` does not."""
    first, _, rest = name.lower().partition(" ")
    field = _NAMES.get(first, "")
    return field if field in BODIES or not rest else ""


def pair(line: str) -> tuple[str, str] | None:
    """`- Key: value`, or the first cell of a table row and its others."""
    text = line.replace("**", "").strip()
    if text.startswith("|"):
        key, *cells = (cell.strip() for cell in text.strip("|").split("|"))
        return key, ", ".join(cells)
    key, *rest = re.split("[:：]", re.sub(r"^[-*+]\s+", "", text), maxsplit=1)
    return (key.strip(), rest[0].strip()) if rest and len(key) <= _LONGEST_PAIR_KEY else None


Label = FieldLabel  # its name in 0.1.0

"""Read the proposals in the text of `.context/learnings.md`, as the user has left it."""

from __future__ import annotations

import re
import textwrap
from typing import NamedTuple

from abstract import markup
from abstract.errors import AbstractError, Refused
from abstract.plan import escaping

_TICKED = re.compile(r" ?[-*+] +\[ *[^\s\]] *\]")
_TITLE = re.compile(
    r" ?[-*+] +\[[^\]]{0,3}\] +\**#(?P<number>[0-9]{1,6}) +[—–-]+ +(?P<target>\S.{0,1000}?)"
    r" +[—–-]+ +`?(?P<category>[\w-]+)`? +[—–-]+ +confidence: *(?P<confidence>\w+)",
    re.IGNORECASE,
)
_FIELD = re.compile(r"(?: {1,3}|\t)[-*+] +\*\*(?P<label>[^*:]+):?\*\*:?(?P<text>.*)")
_RUN = re.compile(r"\.context/logs/(self-improve-[0-9-]+)\.log")
_ORIGIN = re.compile(r"(self-improve-[0-9-]+)`?, #([0-9]{1,6})")


class ProposalEntry(NamedTuple):
    """One proposal. `fields` has its labels in lower case, and `last_line` is where it ends in the file."""

    number: int
    ticked: bool
    target: str
    category: str
    confidence: str
    fields: dict[str, str]
    last_line: int
    first_line: int = 0

    @property
    def origin(self) -> tuple[str, int] | None:
        """The retrospective that proposed it and its number there, if it was kept from an earlier one."""
        found = _ORIGIN.search(self.fields.get("kept from", ""))
        return (found[1], int(found[2])) if found else None

    @property
    def is_mechanical(self) -> bool:
        return "mechanical" in self.fields.get("enforcement", "").lower()

    @property
    def agent(self) -> str:
        return "abstract:workflow-engineer" if self.is_mechanical else "abstract:prompt-engineer"

    @property
    def is_due(self) -> bool:
        return self.ticked and "applied" not in self.fields


class Learnings(NamedTuple):
    """`stray_ticks` are the lines that are ticked but are not a proposal that can be read."""

    run: str
    entries: list[ProposalEntry]
    stray_ticks: list[int]

    @property
    def holds_ticks(self) -> bool:
        return bool(self.stray_ticks) or any(entry.is_due for entry in self.entries)


def due(found: Learnings, number: int) -> ProposalEntry:
    entry = next((entry for entry in found.entries if entry.number == number), None)
    if not entry:
        raise AbstractError(f"learnings.md has no proposal #{number}", "Check its number.")
    if not entry.is_due:
        raise Refused(f"proposal #{number} is {'already applied' if entry.ticked else 'not ticked'}")
    return entry


def parse(text: str) -> Learnings:
    entries: list[ProposalEntry] = []
    stray, label, inside = [], "", False
    for number, line in enumerate(text.split("\n"), 1):
        if title := _TITLE.match(line):
            target, ticked = markup.unescape(title["target"].strip("`")), bool(_TICKED.match(line))
            category, confidence = title["category"].lower(), title["confidence"].lower()
            entries.append(
                ProposalEntry(int(title["number"]), ticked, target, category, confidence, {}, number, number)
            )
            label, inside = "", True
        elif line[:1] not in ("", " ", "\t") or _TICKED.match(line):
            stray += [number] if _TICKED.match(line) else []
            inside = False
        elif inside:
            field, fields = _FIELD.match(line), entries[-1].fields
            label = field["label"].lower() if field else label
            fields[label] = escaping.decode(field["text"].strip()) if field else f"{fields.get(label, '')}\n{line}"
            entries[-1] = entries[-1]._replace(last_line=number) if line.strip() else entries[-1]
    for entry in entries:
        for label, value in entry.fields.items():
            first, _, rest = value.partition("\n")
            entry.fields[label] = f"{first}\n{textwrap.dedent(rest)}".strip()
    return Learnings(["", *_RUN.findall(text)][-1], entries, stray)

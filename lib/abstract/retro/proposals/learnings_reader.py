"""Read `.context/learnings.md` as the user has left it, and never lose what they have ticked."""

from __future__ import annotations

import os
import re
import textwrap
from pathlib import Path
from typing import NamedTuple

from abstract import files, markup, paths, terminal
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


class ProposalEntry(NamedTuple):
    """One proposal. `fields` has its labels in lower case, and `last_line` is where it ends in the file."""

    number: int
    ticked: bool
    target: str
    category: str
    confidence: str
    fields: dict[str, str]
    last_line: int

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


def location(project: Path) -> Path:
    return project / ".context" / "learnings.md"


def read(project: Path) -> Learnings:
    path = location(project)
    if not os.path.lexists(path):
        raise AbstractError(f"there is no {paths.shorten(path)}", "Run /improve-yourself first.")
    return parse(files.read_text(path))


def parse(text: str) -> Learnings:
    entries: list[ProposalEntry] = []
    stray, label, inside = [], "", False
    for number, line in enumerate(text.split("\n"), 1):
        if title := _TITLE.match(line):
            target, ticked = markup.unescape(title["target"].strip("`")), bool(_TICKED.match(line))
            category, confidence = title["category"].lower(), title["confidence"].lower()
            entries.append(ProposalEntry(int(title["number"]), ticked, target, category, confidence, {}, number))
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


def replace(project: Path, text: str, run: str, set_aside: bool) -> None:
    """Write the file whole. The one that was there goes to the logs."""
    if os.path.lexists(location(project)):
        earlier = read(project)
        if earlier.holds_ticks and not set_aside:
            raise Refused(
                ".context/learnings.md has ticked proposals that are not yet applied",
                "Run /improve-yourself --apply first, or pass --set-aside to move that file to .context/logs/.",
            )
        if earlier.run != run or earlier.holds_ticks or any(entry.ticked for entry in earlier.entries):
            terminal.notice(f"the earlier learnings are kept as {_archive(project, run)}")
    files.write_atomic(location(project), text)


def clear_if_stale(project: Path, run: str, edits_stand: bool) -> str:
    """After an empty run. Returns what the user should know, if anything."""
    if not os.path.lexists(location(project)):
        return ""
    earlier = read(project)
    if earlier.holds_ticks:
        return ".context/learnings.md has ticked proposals, so it is kept. Apply them with /improve-yourself --apply."
    if edits_stand and earlier.entries and not any("applied" in entry.fields for entry in earlier.entries):
        return "The proposals in .context/learnings.md still await your ticks."
    kept_as = _archive(project, run)
    location(project).unlink()
    return f"The stale .context/learnings.md was moved to {kept_as}."


def mark_applied(project: Path, number: int, note: str) -> None:
    decoded = files.read_decoded(location(project))
    lines = files.lines_with_endings(decoded.text)
    newline = "\r\n" if "\r\n" in decoded.text else "\n"
    for entry in [entry for entry in parse(files.unix_newlines(decoded.text)).entries if entry.number == number][:1]:
        lines[entry.last_line - 1] = f"{lines[entry.last_line - 1].rstrip()}{newline}  - **Applied:** {note}{newline}"
    files.write_atomic(location(project), decoded.encode("".join(lines)))


def _archive(project: Path, run: str) -> str:
    names = (f".context/logs/{run}.earlier{number or ''}.md" for number in range(10**6))
    name = next(name for name in names if not os.path.lexists(project / name))
    files.write_atomic(project / name, files.read_bytes(location(project)))
    return name

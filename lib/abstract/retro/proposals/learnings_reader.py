"""Read `.context/learnings.md` as the user has left it, and never lose a proposal that awaits their answer."""

from __future__ import annotations

import os
import re
import textwrap
from pathlib import Path
from typing import NamedTuple

from abstract import files, git, markup, owned, paths, terminal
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
_USUAL, _APART = ".context/learnings.md", ".context/abstract/learnings.md"
_OURS = owned.Output("a list of proposals", re.compile("(?m)^(?:# Self-Improvement Learn|## Proposed Updates)").search)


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


def location(project: Path) -> Path:
    """Ours has a folder of its own where the project keeps another file under the usual name."""
    apart = os.path.lexists(project / _APART) or owned.standing(project / _USUAL, _OURS) == "theirs"
    return project / (_APART if apart else _USUAL)


def shown(project: Path) -> str:
    return location(project).relative_to(project).as_posix()


def due(found: Learnings, number: int) -> ProposalEntry:
    entry = next((entry for entry in found.entries if entry.number == number), None)
    if not entry:
        raise AbstractError(f"learnings.md has no proposal #{number}", "Check its number.")
    if not entry.is_due:
        raise Refused(f"proposal #{number} is {'already applied' if entry.ticked else 'not ticked'}")
    return entry


def unanswered(project: Path) -> list[tuple[ProposalEntry, str]]:
    """Each proposal that is neither ticked nor deleted, with its lines as they stand and a note of where it is from."""
    text = files.read_text(location(project)) if os.path.lexists(location(project)) else ""
    found, lines, kept = parse(text), text.split("\n"), []
    for entry in (entry for entry in found.entries if not entry.ticked and "applied" not in entry.fields):
        origin = f"`{found.run}`, #{entry.number}"
        note = [f"  - **Kept from:** {origin}"] if found.run and not entry.origin else []
        block = "\n".join([*lines[entry.first_line - 1 : entry.last_line], *note])
        kept.append((entry._replace(fields={"kept from": origin, **entry.fields}), block))
    return kept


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


def replace(project: Path, text: str, run: str, set_aside: bool) -> None:
    """Write the file whole. The one that was there goes to the logs, unless git tracks it: that one stays."""
    path = project / _APART if _is_tracked(project) else location(project)
    if os.path.lexists(location(project)):
        earlier = read(project)
        if earlier.holds_ticks and not set_aside:
            raise Refused(
                f"{shown(project)} has ticked proposals that are not yet applied",
                "Run /improve-yourself --apply first, or pass --set-aside to move that file to .context/logs/.",
            )
        if earlier.run != run or earlier.holds_ticks or any(entry.ticked for entry in earlier.entries):
            terminal.notice(f"the earlier learnings are kept as {_archive(project, run)}")
    marker = path.with_name(".gitignore")
    if not owned.make_ignored(path.parent) and not os.path.lexists(marker):
        files.write_atomic(marker, "/.gitignore\n/learnings.md\n")
    files.write_atomic(path, text)


def clear_if_stale(project: Path, run: str, edits_stand: bool) -> str:
    """After an empty run. Returns what the user should know, if anything."""
    if not os.path.lexists(location(project)):
        return ""
    if read(project).holds_ticks:
        return f"{shown(project)} has ticked proposals, so it is kept. Apply them with /improve-yourself --apply."
    if edits_stand and unanswered(project):
        return f"The proposals in {shown(project)} still await your ticks."
    if _is_tracked(project):
        return ""
    note = f"The stale {shown(project)} was moved to {_archive(project, run)}."
    location(project).unlink()
    return note


def _is_tracked(project: Path) -> bool:
    usual = location(project) == project / _USUAL and os.path.lexists(project / _USUAL)
    return usual and bool(paths.repository_root(project) and git.attempt(project, "ls-files", "--", _USUAL).out)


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

"""Find, replace and annotate `.context/learnings.md`, and never lose a proposal that awaits the user's answer."""

from __future__ import annotations

import os
import re
from pathlib import Path

from abstract import files, git, owned, paths, terminal
from abstract.errors import AbstractError, Refused
from abstract.retro.proposals.learnings_reader import Learnings, ProposalEntry, parse

_USUAL, _APART = ".context/learnings.md", ".context/abstract/learnings.md"
_OURS = owned.Output("a list of proposals", re.compile("(?m)^(?:# Self-Improvement Learn|## Proposed Updates)").search)


def location(project: Path) -> Path:
    """Ours has a folder of its own where the project keeps another file under the usual name."""
    apart = os.path.lexists(project / _APART) or owned.standing(project / _USUAL, _OURS) == "theirs"
    return project / (_APART if apart else _USUAL)


def shown(project: Path) -> str:
    return location(project).relative_to(project).as_posix()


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
    return usual and bool(
        paths.repository_root(project) and git.attempt(project, "ls-files", "--", _USUAL, within=60).out
    )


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

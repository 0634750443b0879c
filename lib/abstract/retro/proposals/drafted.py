"""The exact edits that an engineer has drafted for each ticked proposal, and the diff that the user is asked about."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from abstract import files, markup, paths, schemas, terminal
from abstract.changes import display
from abstract.changes.preview import Preview
from abstract.errors import AbstractError, Refused
from abstract.evidence import digest
from abstract.retro.datasets import run_log
from abstract.retro.proposals import tasks
from abstract.retro.proposals.learnings_reader import Learnings, ProposalEntry

KEEP, GROW = "--keep", "--allow-growth"


class DraftedProposal(NamedTuple):
    """`overridden` are refusals that are the user's to overrule, with `flags`."""

    task: tasks.Task
    given: Mapping[str, Any]
    preview: Preview
    flags: Sequence[str] = ()
    overridden: Sequence[str] = ()

    @property
    def approval(self) -> str:
        """Names these very edits, so that a yes to one diff is not spent on another."""
        return f"{self.task.entry.number}:{digest(json.dumps([str(self.task.target), self.given]))[:8]}"


def edits_file(project: Path, entry: ProposalEntry) -> Path:
    """Named by the proposal's words, so that one which the user has reworded is drafted anew."""
    name = digest(entry.target + entry.fields.get("proposed edit", ""))[:8]
    return run_log.context_dir(project) / "logs" / f"proposal-{name}{run_log.ANSWER}"


def preview_file(project: Path) -> Path:
    return run_log.context_dir(project) / "logs" / "proposals-preview.txt"


def load(
    db: sqlite3.Connection,
    project: Path,
    found: Learnings,
    entry: ProposalEntry,
    flags: Sequence[str] = (KEEP, GROW),
    base: Mapping[Path, str] | None = None,
) -> DraftedProposal:
    """With the fewest of `flags` that it needs. `base` is the files as earlier proposals will have left them."""
    task, file = tasks.task_for(db, project, found, entry), edits_file(project, entry)
    if not file.exists():
        raise Refused("its edits are not drafted yet")
    given = files.read_json(file)
    schemas.check("proposal_edits", given, file)
    plain = tasks.prepare(task, given, False, False, base)
    for needed in ([], *([flag] for flag in flags), flags):
        preview = tasks.prepare(task, given, KEEP in needed, GROW in needed, base) if needed else plain
        if preview.writes and not preview.refusals:
            return DraftedProposal(task, given, preview, needed, plain.refusals)
    raise Refused(f"proposal #{entry.number}: {' '.join(plain.refusals) or 'the edits are in place already'}")


def in_order(db: sqlite3.Connection, project: Path, found: Learnings) -> Iterator[tuple[int, DraftedProposal | str]]:
    """Each ticked proposal as it would be after those before it, or why it is not ready."""
    base: Mapping[Path, str] = {}
    for entry in (entry for entry in found.entries if entry.is_due):
        try:
            drafted = load(db, project, found, entry, base=base)
        except AbstractError as error:
            yield entry.number, str(error)
        else:
            base = drafted.preview.contents
            yield entry.number, drafted


def as_text(each: DraftedProposal, written: bool = False) -> str:
    entry, check = each.task.entry, each.given.get("check")
    lines = [f"Proposal #{entry.number}, for {markup.one_line(paths.shorten(each.task.target))}"]
    lines += [f"Needs your decision ({' '.join(each.flags)}): {reason}" for reason in each.overridden if not written]
    lines += [note for note in display.notes(each.preview) if not note.startswith(("--root", "Outside the skill"))]
    if check and entry.is_mechanical and not written:
        lines.append(f"Before the write, this is run in a copy: {markup.one_line(' '.join(check['command']))}")
    lines += display.version(each.preview)
    writes = [write._replace(name=_from(each.task.root, write.path)) for write in each.preview.writes]
    return "\n".join([*lines, "", display.diff(each.preview._replace(writes=writes).diff)])


def command(ready: Sequence[DraftedProposal]) -> str:
    flags = sorted({flag for each in ready for flag in each.flags})
    return terminal.command("apply_learnings", "--yes", *flags, "--approved", *(each.approval for each in ready))


def _from(root: Path, path: Path) -> str:
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else paths.shorten(path)

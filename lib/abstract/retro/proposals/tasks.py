"""Turn one ticked proposal and an engineer's exact edits into a plan, and preview it. Nothing here writes."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from abstract import files, markup
from abstract.changes import applier
from abstract.changes.preview import Preview
from abstract.errors import AbstractError, Refused
from abstract.plan.model import Item, Location, Plan
from abstract.retro import inputs, records
from abstract.retro.owners import stand_in
from abstract.retro.owners.assign import OwnedHunk
from abstract.retro.proposals import answer, learnings_writer, proof
from abstract.retro.proposals.learnings_reader import Learnings, ProposalEntry
from abstract.skill import plugins, source
from abstract.text import markdown


class Task(NamedTuple):
    """`owner` is the participant's file, at its source if that is on this machine; `target` is the file to change."""

    entry: ProposalEntry
    run: str
    worktask: str
    owner: Path
    target: Path
    root: Path
    hunks: list[OwnedHunk]


def task_for(db: sqlite3.Connection, project: Path, found: Learnings, entry: ProposalEntry) -> Task:
    name = entry.fields.get("owner", "").strip("` ") or entry.target
    if reason := answer.forbidden(entry.target) or answer.forbidden(name):
        raise Refused(f"proposal #{entry.number} is not applied: {reason}")
    run, number = entry.origin or (found.run, entry.number)
    cited = records.cited_hunks(db, project, run, number)
    if cited:
        record = records.load(db, project, run)
        places = record.owner_files
        hunks = [each for each in record.findings if each.id in cited]
        worktask = next((each.worktask for each in hunks if each.worktask), record.worktask.id)
    else:  # written by another tool, or the store was emptied
        staged = inputs.ledger(project)
        finder = inputs.participants(inputs.take(project, None), staged)
        places = {each.target: each.file for each in (*finder.found.values(), stand_in.choose(finder))}
        worktask, hunks = staged.id, []
    if not places.get(name):
        raise Refused(f"proposal #{entry.number} is for {name}, which took no part or was not found on this machine")
    owner = Path(os.path.realpath(source.locate(Path(places[name])).editable or places[name]))
    home = next((folder for folder in owner.parents if (folder / plugins.MANIFESTS).is_dir()), None)
    # A check of the project's output lives in the project, unless the owner's plugin has it or the edit was there.
    in_plugin = home and ((home / entry.target).exists() or not all((project / each.path).exists() for each in hunks))
    root = home if home and (in_plugin or name == entry.target) else project
    return Task(entry, run, worktask, owner, owner if name == entry.target else root / entry.target, root, hunks)


def prepare(
    task: Task, given: Mapping[str, Any], keep: bool, allow_growth: bool, base: Mapping[Path, str] | None = None
) -> Preview:
    entry = task.entry
    paths = [_resolve(task, edit.get("file")) for edit in given["edits"]]
    is_skill = task.owner.name.lower() == "skill.md"
    for path in paths:
        own = path == task.owner or (is_skill and path.is_relative_to(task.owner.parent))
        if reason := answer.forbidden(str(path)) or ("" if own or entry.is_mechanical else "it is not the target"):
            raise Refused(f"proposal #{entry.number} may not change {path}: {reason}")
    if entry.is_mechanical and "check" not in given:
        raise AbstractError("a mechanical proposal needs `check`", "Give the command that runs it, and `wired_in`.")
    title, reason = (
        markup.one_line(entry.fields.get("proposed edit", "").strip("`\n"), 120),
        entry.fields.get("rationale", ""),
    )
    seen = (markup.one_line(entry.fields.get("observed", "")),)
    items = [
        Item(title, "high", Location(str(path)), "", 0, current, new, reason, evidence=seen, delete=not new)
        for path, edit in zip(paths, given["edits"])
        for current, new in [(edit.get("current", "").strip("\n"), edit["suggested"].rstrip("\n"))]
    ]
    text = (base or {}).get(task.owner) or (files.read_text(task.owner) if task.owner.exists() else "")
    if not text and task.owner in paths:
        first = paths.index(task.owner)
        items[first] = items[first]._replace(suggested=stand_in.STANDARDS_OPENING + items[first].suggested)
    context = {"Issue": "user_edit", "Hypothesis": reason, "Kind of change": entry.category}
    is_prose = task.owner.suffix == ".md"
    touched = not entry.is_mechanical or task.owner in paths
    versioned = is_prose and touched and markdown.split_frontmatter(text or stand_in.STANDARDS_OPENING)[0] is not None
    asked = entry.fields.get("version bump", "").partition(",")[0].strip("` ").lower()
    bump = asked if asked in ("major", "minor", "patch") else learnings_writer.bump_for(entry.category)
    preview = applier.prepare(
        Plan("", tuple(items), context=context),
        task.owner,
        root=task.root if entry.is_mechanical or not is_prose or not task.owner.exists() else None,
        bump=bump if versioned and asked != "none" else None,
        keep=keep,
        allow_growth=allow_growth or not is_prose,  # a script costs no tokens
        base=base,
    )
    preview.refusals.extend(f"edit {each.number} cannot be made: {each.reason}" for each in preview.skipped)
    if entry.is_mechanical and not preview.refusals:
        proof.require_wiring(task.target, _resolve(task, given["check"]["wired_in"]), preview.writes)
    return preview


def _resolve(task: Task, name: str | None) -> Path:
    """From the root of the project or plugin; a skill's own files may also be named from its folder."""
    if not name or name == task.entry.target:
        return task.target
    beside = task.owner.parent / name
    use_folder = not os.path.lexists(task.root / name) and (os.path.lexists(beside) or not task.entry.is_mechanical)
    return Path(os.path.realpath(beside if use_folder else task.root / name))

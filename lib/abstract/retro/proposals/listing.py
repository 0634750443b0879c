"""The ticked proposals, with all that an engineer needs to draft each."""

from __future__ import annotations

import sqlite3
from pathlib import Path
from typing import Any

from abstract import terminal
from abstract.errors import Refused
from abstract.retro.proposals import drafted, learnings_file, tasks
from abstract.retro.proposals.learnings_reader import Learnings, ProposalEntry


def read(project: Path) -> Learnings:
    found = learnings_file.read(project)
    for line in found.stray_ticks:
        place = learnings_file.shown(project)
        terminal.notice(f"{place}, line {line}: this is ticked, but is not a proposal that can be read")
    return found


def show(db: sqlite3.Connection, project: Path, found: Learnings, as_json: bool) -> None:
    due = [_describe(db, project, found, entry) for entry in found.entries if entry.is_due]
    if as_json:
        unticked = [entry.number for entry in found.entries if not entry.ticked]
        places = {"learnings_file": learnings_file.location(project), "preview_file": drafted.preview_file(project)}
        terminal.print_json({"proposals": due, "unticked": unticked, **{key: str(at) for key, at in places.items()}})
    elif due:
        rows = [(f"#{each['number']}", each["target"], each["agent"], each["obstacle"] or each["edit"]) for each in due]
        print(terminal.table(("", "target", "goes to", "edit"), rows))
        terminal.next_step("/improve-yourself --apply")
    else:
        print("No ticked proposal is waiting.")
        terminal.next_step(f"change [ ] to [x] in {learnings_file.shown(project)} for each one that you want")


def _describe(db: sqlite3.Connection, project: Path, found: Learnings, entry: ProposalEntry) -> dict[str, Any]:
    try:
        task = tasks.task_for(db, project, found, entry)
        where = {"file": str(task.target), "owner": str(task.owner), "root": str(task.root), "obstacle": ""}
        hunks = [{"path": each.path, "start": each.start, "end": each.end, "diff": each.diff} for each in task.hunks]
    except Refused as refusal:
        where, hunks = {"file": "", "owner": "", "root": "", "obstacle": str(refusal)}, []
    labels = ("observed", "finding", "target location", "rationale")
    edits_file = drafted.edits_file(project, entry)
    return {
        "number": entry.number,
        "agent": entry.agent,
        "target": entry.target,
        "category": entry.category,
        "edit": entry.fields.get("proposed edit", ""),
        **{label.split()[-1]: entry.fields.get(label, "") for label in labels},
        **where,
        "hunks": hunks,
        "edits_file": str(edits_file),
        "drafted": edits_file.exists(),
    }

"""List the ticked proposals of .context/learnings.md, or show the diff for one of them and with --yes, commit it.

The edits are JSON, as in lib/abstract/schemas/proposal_edits.schema.json. With --yes, a mechanical proposal's check is
first run in a copy of the project, where it must fail on what was delivered and pass on your version.
"""

from __future__ import annotations

import argparse
import sqlite3
from pathlib import Path
from typing import Any

from abstract import markup, schemas, store, terminal
from abstract.changes import applier, display
from abstract.errors import AbstractError, Refused
from abstract.improve.learnings import recording
from abstract.jobs import _json_input, _options, _retro_options
from abstract.retro import inputs
from abstract.retro.datasets import run_log
from abstract.retro.proposals import applying, learnings_reader

EXAMPLE = "--proposal 1 --edits edits.json --yes"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--proposal", type=_options.count, metavar="N", help="the ticked proposal to apply")
    add("--edits", metavar="FILE", help="its exact edits, or - for standard input")
    add("--yes", action="store_true", help="write and commit the change")
    add("--keep", action="store_true", help="change a plugin's cached copy, and track the change across updates")
    add("--allow-growth", action="store_true", help="let the skill grow past the token limit")
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = inputs.project_root()
    found = learnings_reader.read(project)
    run_log.context_dir(project)
    for line in found.stray_ticks:
        terminal.notice(f".context/learnings.md, line {line}: this is ticked, but is not a proposal that can be read")
    with store.connect() as db:
        if args.proposal is None and not args.edits and not args.yes:
            return _list(db, project, found, args.json)
        _retro_options.require(args, "proposal", "edits")
        return _apply(db, project, found, args)


def _list(db: sqlite3.Connection, project: Path, found: learnings_reader.Learnings, as_json: bool) -> int:
    due = [_describe(db, project, found, entry) for entry in found.entries if entry.is_due]
    if as_json:
        terminal.print_json({"proposals": due, "unticked": [e.number for e in found.entries if not e.ticked]})
    elif due:
        rows = [(f"#{each['number']}", each["target"], each["agent"], each["obstacle"] or each["edit"]) for each in due]
        print(terminal.table(("", "target", "goes to", "edit"), rows))
        terminal.next_step("/improve-yourself --apply")
    else:
        print("No ticked proposal is waiting.")
        terminal.next_step("change [ ] to [x] in .context/learnings.md for each one that you want")
    return 0


def _describe(
    db: sqlite3.Connection, project: Path, found: learnings_reader.Learnings, entry: learnings_reader.ProposalEntry
) -> dict[str, Any]:
    try:
        task = applying.task_for(db, project, found, entry)
        where = {"file": str(task.target), "owner": str(task.owner), "root": str(task.root), "obstacle": ""}
        hunks = [{"path": each.path, "start": each.start, "end": each.end, "diff": each.diff} for each in task.hunks]
    except Refused as refusal:
        where, hunks = {"file": "", "owner": "", "root": "", "obstacle": str(refusal)}, []
    return {
        "number": entry.number,
        "agent": entry.agent,
        "target": entry.target,
        "category": entry.category,
        "edit": entry.fields.get("proposed edit", ""),
        **{
            name.split()[-1]: entry.fields.get(name, "")
            for name in ("observed", "finding", "target location", "rationale")
        },
        **where,
        "hunks": hunks,
    }


def _apply(db: sqlite3.Connection, project: Path, found: learnings_reader.Learnings, args: argparse.Namespace) -> int:
    entry = next((entry for entry in found.entries if entry.number == args.proposal), None)
    if not entry:
        raise AbstractError(f".context/learnings.md has no proposal #{args.proposal}", "Check its number.")
    if not entry.is_due:
        raise Refused(f"proposal #{entry.number} is {'already applied' if entry.ticked else 'not ticked'}")
    given, source = _json_input.read(args.edits)
    schemas.check("proposal_edits", given, source)
    task = applying.task_for(db, project, found, entry)
    preview = applying.prepare(task, given, args.keep, args.allow_growth)
    if preview.refusals or not preview.writes:
        raise Refused(f"nothing was changed: {' '.join(preview.refusals) or 'the edits are in place already'}")
    shown = applying.prove(db, project, task, preview, given) if args.yes and entry.is_mechanical else ""
    change = applying.apply(db, project, task, preview) if args.yes else None
    if change:
        recording.record_applied(db, change)
    if args.json:
        terminal.print_json(display.as_json(preview, change))
    elif change:
        print(display.as_text(preview, written=True))
        print(f"The check fails on what was delivered ({shown}) and passes on your version.\n" if shown else "", end="")
        print(f"Change: {change.id}\nCommit: {change.commit[:12] or 'none'}")
        terminal.next_step(f"to take this back: {display.undo_command(change)}")
    else:
        print(display.as_text(preview, written=False))
        if entry.is_mechanical:
            print(f"With --yes this is run first, in a copy: {markup.one_line(' '.join(given['check']['command']))}")
        terminal.next_step("nothing is written yet. Add --yes to apply and commit this diff.")
    return int(bool(change and applier.awaits_commit(preview, change)))

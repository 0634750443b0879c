"""Apply ticked proposals of .context/learnings.md, with one commit each. Without --yes, list them or show a diff.

The edits are JSON, as in lib/abstract/schemas/proposal_edits.schema.json. With --yes, a mechanical proposal's check is
first run in a copy of the project, where it must fail on what was delivered and pass on your version.
"""

from __future__ import annotations

import argparse
import sqlite3
from pathlib import Path

from abstract import schemas, store, terminal
from abstract.changes import applier, display
from abstract.errors import AbstractError, Refused
from abstract.improve.learnings import recording
from abstract.jobs import _json_input, _options, _retro_options
from abstract.retro import inputs
from abstract.retro.datasets import run_log
from abstract.retro.proposals import applying, drafted, learnings_reader, listing, tasks
from abstract.retro.proposals.drafted import DraftedProposal
from abstract.retro.proposals.learnings_reader import Learnings

EXAMPLE = "--proposal 1 --edits edits.json --yes"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, which = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    which("--approved", nargs="+", metavar="N:DIGEST", help="the drafted edits, as preview_learnings names them")
    which("--proposal", type=_options.count, metavar="N", help="the ticked proposal to apply")
    add("--edits", metavar="FILE", help="its exact edits, or - for standard input")
    add("--yes", action="store_true", help="write and commit the change")
    add("--keep", action="store_true", help="change a plugin's cached copy, and track the change across updates")
    add("--allow-growth", action="store_true", help="let the skill grow past the token limit")
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = inputs.project_root()
    found = listing.read(project)
    run_log.context_dir(project)
    with store.connect() as db:
        if args.approved:
            _check_approvals(args)
            return max([_apply_approved(db, project, found, approval, args) for approval in args.approved])
        if args.proposal is None and not args.edits and not args.yes:
            listing.show(db, project, found, args.json)
            return 0
        _retro_options.require(args, "proposal", "edits")
        entry = learnings_reader.due(found, args.proposal)
        given, source = _json_input.read(args.edits)
        schemas.check("proposal_edits", given, source)
        task = tasks.task_for(db, project, found, entry)
        preview = tasks.prepare(task, given, args.keep, args.allow_growth)
        if preview.refusals or not preview.writes:
            raise Refused(f"nothing was changed: {' '.join(preview.refusals) or 'the edits are in place already'}")
        return _apply(db, project, DraftedProposal(task, given, preview), args)


def _check_approvals(args: argparse.Namespace) -> None:
    if args.json or args.edits or not all(approval.partition(":")[0].isdecimal() for approval in args.approved):
        cure = f"Use the command that `{terminal.command('preview_learnings', '--diff')}` prints."
        raise AbstractError("--approved takes N:DIGEST, and goes with neither --json nor --edits", cure)


def _apply_approved(
    db: sqlite3.Connection, project: Path, found: Learnings, approval: str, args: argparse.Namespace
) -> int:
    """One that fails does not hold up the next."""
    number = approval.partition(":")[0]
    flags = [drafted.KEEP] * args.keep + [drafted.GROW] * args.allow_growth
    try:
        each = drafted.load(db, project, found, learnings_reader.due(found, int(number)), flags)
        if each.approval != approval:
            raise Refused("its edits are not those that were shown", "Show the diff again, and ask again.")
        return _apply(db, project, each, args)
    except AbstractError as error:
        terminal.notice(f"proposal #{number} is not applied: {error}")
        return 1


def _apply(db: sqlite3.Connection, project: Path, each: DraftedProposal, args: argparse.Namespace) -> int:
    task, given, preview = each.task, each.given, each.preview
    shown = applying.prove(db, project, task, preview, given) if args.yes and task.entry.is_mechanical else ""
    change = applying.apply(db, project, task, preview) if args.yes else None
    if change:
        recording.record_applied(db, change)
    if args.json:
        terminal.print_json(display.as_json(preview, change))
    elif change:
        print(drafted.as_text(each, written=True), end="\n\n")
        print(f"The check fails on what was delivered ({shown}) and passes on your version.\n" if shown else "", end="")
        print(f"Change: {change.id}\nCommit: {change.commit[:12] or 'none'}")
        terminal.next_step(f"to take this back: {display.undo_command(change)}")
    else:
        print(drafted.as_text(each))
        terminal.next_step("nothing is written yet. Add --yes to apply and commit this diff.")
    return int(bool(change and applier.awaits_commit(preview, change)))

"""Show the changes that a plugin's update has discarded, and with --yes, make them again.

Exits 1 while any is still lost.
"""

from __future__ import annotations

import argparse
import contextlib

from abstract import interrupts, markup, store, terminal
from abstract.changes import display, journal, kept, ledger, reapplying
from abstract.changes.preview import diff_of
from abstract.changes.reapplying import Redo
from abstract.jobs import _options

EXAMPLE = "--yes"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("change", nargs="?", metavar="CHANGE", help="only this change (all that are lost)")
    parser.add_argument("--yes", action="store_true", help="write the changes")
    _options.add_json(parser)


@interrupts.as_ctrl_c()
def run(args: argparse.Namespace) -> int:
    journal.recover()
    with journal.exclusive() if args.yes else contextlib.nullcontext():
        with store.connect() as db:
            wanted = ledger.named(db, args.change).id if args.change else None
            redos = reapplying.prepare([change for change in kept.lost(db) if wanted in (None, change.id)])
        restored = {reapplying.apply(redo).id for redo in redos if args.yes and redo.writes}
    if args.json:
        terminal.print_json({"changes": [_as_json(redo, redo.change.id in restored) for redo in redos]})
    else:
        _show(redos, restored, args)
    return int(any(redo.reason or not args.yes for redo in redos))


def _as_json(redo: Redo, restored: bool) -> dict[str, object]:
    fields = {name: getattr(redo.change, name) for name in ("id", "skill", "plugin", "summary")}
    return {**fields, "restored": restored, "diff": diff_of(redo.writes), "reason": redo.reason or None}


def _show(redos: list[Redo], restored: set[str], args: argparse.Namespace) -> None:
    for change, writes, reason in redos:
        state = "Restored" if change.id in restored else f"Lost in {kept.cause([change])}"
        print(markup.one_line(f"{state}: change {change.id} to {change.skill}: {change.summary}"))
        detail = markup.one_line(f"It cannot be made again: {reason}") if reason else display.diff(diff_of(writes))
        print(f"{detail}\n")
    stuck = [redo.change for redo in redos if redo.reason]
    print(f"{len(restored)} of {len(redos)} restored." if redos else "No kept change has been lost.")
    if len(stuck) + len(restored) < len(redos):
        command = terminal.command("reapply", *filter(None, [args.change]), "--yes")
        terminal.next_step(f"nothing is written yet. To restore: {command}")
    elif stuck:
        forget = terminal.command("undo", stuck[0].id, "--yes")
        terminal.next_step(f"plan it afresh from {stuck[0].backup}, or drop it with {forget}")
    else:
        terminal.next_step(f"list all changes with {_options.look_command(args, 'undo')}")

"""Apply the proposals that you chose, each as a change of its own, and record those that you declined.

A proposal is named as propose printed it, NAME@DIGEST, and NAME@DIGEST:1,3 takes only some of its
items. Exits 0 only if every one was applied. Without --yes it shows the diffs and writes nothing.
"""

from __future__ import annotations

import argparse
import contextlib

from abstract import announcements, store, terminal
from abstract.changes import applier, display, journal, update_report
from abstract.changes.preview import Preview
from abstract.errors import AbstractError
from abstract.improve.drafting import chosen
from abstract.improve.drafting.chosen import Chosen
from abstract.improve.learnings import recording
from abstract.markup import one_line

EXAMPLE = "ship@3f2a9c1d7e docs@8b41e0aa52:1 --decline docs@8b41e0aa52:2 --commit --yes"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("proposals", nargs="*", metavar="PROPOSAL", help="those to apply")
    add("--decline", nargs="+", action="extend", default=[], metavar="PROPOSAL", help="those not to offer again")
    add("--commit", action="store_true", help="commit each change, and nothing else")
    add("--keep", action="store_true", help="change a copy that updates replace, and track the change across them")
    add("--yes", action="store_true", help="write the changes, and record the refusals")


def run(args: argparse.Namespace) -> int:
    if not args.proposals and not args.decline:
        raise AbstractError("no proposal was named", "Give each as its `Choice:` line has it.")
    wanted, declined = ([chosen.find(each) for each in given] for given in (args.proposals, args.decline))
    if len({each.path for each in wanted}) < len(wanted):
        raise AbstractError("a proposal is named twice", "Name it once, with all its items: NAME@DIGEST:1,3.")
    failures = 0
    for each in wanted:  # one that fails does not keep the others from being applied
        try:
            with journal.exclusive() if args.yes else contextlib.nullcontext():
                preview = chosen.preview(each, args.keep)
                if args.yes:
                    failures += not _apply(each, preview, args.commit)
                else:
                    print(display.diff(preview.diff))
        except AbstractError as error:
            failures += 1
            print(one_line(f"{each.plan.skill}: not applied: {error}"))
    for each in declined if args.yes else ():
        record = applier.decline(each.plan, each.target, each.only)
        print(one_line(f"{record.skill}: declined: {'; '.join(record.titles)}"))
    later = "use the skills as usual. Later runs show whether each change helped."
    terminal.next_step(later if args.yes else "nothing is written yet. Add --yes to apply these.")
    return int(bool(failures))


def _apply(each: Chosen, preview: Preview, commit: bool) -> bool:
    """Whether all went as asked. The change is told of before the commit, since a slow git hook may end the job."""
    change = applier.apply(preview)
    print(one_line(f"{change.skill}: applied: {'; '.join(change.titles)}"))
    print(f"  Change: {change.id}\n  Version: {change.release_before or 'none'} → {change.release_after}", flush=True)
    announcements.take()
    change = applier.commit_change(preview, change) if commit else change
    with store.connect() as db:
        recording.record_applied(db, change)
    waits = commit and applier.awaits_commit(preview, change)
    if commit:
        print(f"  {display.commit_line(change, waits)}")
    print(f"  Undo: {display.undo_command(change)}")
    update_report.attempt(preview, change, str(each.path))
    return not waits

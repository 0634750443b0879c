"""Show a draft that curate_draft checked, and with --yes, write it.

It writes the diff that was shown or nothing, keeps a backup, and can be undone.
Settings and eval cases are never committed.
"""

from __future__ import annotations

import argparse

from abstract import announcements, store, terminal
from abstract.changes import applier, display, journal
from abstract.changes.ledger import Change
from abstract.curate import drafts, records
from abstract.curate.drafted import Drafted
from abstract.curate.records import UserChoice
from abstract.errors import Refused
from abstract.verify import export

EXAMPLE = "5d41402abc --commit --yes"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("draft", metavar="DRAFT", help="what curate_draft printed after `Draft:`")
    parser.add_argument("--commit", action="store_true", help="commit the skill or rule, and nothing else")
    parser.add_argument("--yes", action="store_true", help="write the change")


def run(args: argparse.Namespace) -> int:
    with journal.exclusive(), store.connect() as db:
        drafted = drafts.build(db, drafts.load(db, args.draft))
        if drafted.refusals or drafted.digest != args.draft:
            why = drafted.refusals[0].rstrip(".") if drafted.refusals else "the files have changed since the preview"
            raise Refused(f"nothing was changed: {why}", "Draft it again, and ask again.")
        if not args.yes:
            print(*drafted.lines(), sep="\n")
            again = terminal.command("curate_apply", args.draft, *["--commit"] * args.commit, "--yes")
            terminal.next_step(f"nothing is written yet. To apply this diff: {again}")
            return 0
        changes = [applier.apply(preview) for preview in drafted.previews if preview.writes]
        records.save(db, UserChoice, [each._replace(change=changes[0].id) for each in drafted.choices])
        drafts.drop(db, args.draft)
        changes += filter(None, [export.write(drafted.cases)] if drafted.cases else [])
        for change in changes:
            print(f"Change: {change.id} ({change.summary})", flush=True)
        announcements.take()
        uncommitted = args.commit and _commit(drafted, changes)
    for change in changes:
        print(f"Undo: {display.undo_command(change, bool(change.commit))}")
    later = f"work as usual. In a week or two, see whether it helped: {terminal.command('verdicts')}"
    terminal.next_step(later if drafted.choices else "start a new session, whose listing leaves them out.")
    return int(uncommitted)


def _commit(drafted: Drafted, changes: list[Change]) -> bool:
    """Whether a commit that was due has failed."""
    if not drafted.files or not drafted.files.writes:
        return False
    if drafted.ignored:
        print("Commit: none, as git ignores it")
        return False
    changes[0] = applier.commit_change(drafted.files, changes[0])
    failed = applier.awaits_commit(drafted.files, changes[0])
    print(display.commit_line(changes[0], failed))
    return failed

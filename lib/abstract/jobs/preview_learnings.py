"""List the ticked proposals of .context/learnings.md, or show the exact diff of the edits that are drafted for them.

It changes no skill and runs no check. The diffs, and the command that applies them, are also kept in `preview_file`.
"""

from __future__ import annotations

import argparse
import sqlite3
from pathlib import Path

from abstract import files, paths, store, terminal
from abstract.errors import Refused
from abstract.jobs import _options
from abstract.retro import inputs
from abstract.retro.proposals import drafted, learnings_reader, listing

EXAMPLE = "--proposal 1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--proposal", type=_options.count, metavar="N", help="check the edits in its `edits_file`")
    which.add_argument("--diff", action="store_true", help="show every drafted diff, and the command to apply them")
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = inputs.project_root()
    found = listing.read(project)
    with store.connect() as db:
        if args.proposal is None and not args.diff:
            drafted.preview_file(project).unlink(missing_ok=True)  # it was of an earlier round
            listing.show(db, project, found, args.json)
            return 0
        if args.proposal is not None:
            learnings_reader.due(found, args.proposal)
        states, text = _refresh(db, project, found)
    own = states.get(args.proposal)
    if isinstance(own, str):
        raise Refused(
            own, f"Its edits go in {drafted.edits_file(project, learnings_reader.due(found, args.proposal))}."
        )
    print(drafted.as_text(own) if own else text)
    if own:
        terminal.next_step("nothing is written. The user is shown this diff, and asked.")
    return 0


def _refresh(
    db: sqlite3.Connection, project: Path, found: learnings_reader.Learnings
) -> tuple[dict[int, drafted.DraftedProposal | str], str]:
    with files.locked(paths.state_dir() / "proposals.lock"):  # engineers work side by side
        states = dict(drafted.in_order(db, project, found))
        ready = [each for each in states.values() if not isinstance(each, str)]
        parts = [f"Proposal #{number} is not ready: {why}" for number, why in states.items() if isinstance(why, str)]
        parts += map(drafted.as_text, ready)
        ending = f"Nothing is written yet. Once the user agrees:\n{drafted.command(ready)}"
        text = "\n\n".join([*parts, ending if ready else "There is nothing to apply."])
        files.write_atomic(drafted.preview_file(project), text + "\n")
    return states, text

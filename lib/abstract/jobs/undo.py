"""List the changes made to skills, show what undoing one would do, and with --yes, undo it.

Edits made since the change are kept. Exits 1 if part of the change therefore had to stay.
"""

from __future__ import annotations

import argparse
import os

from abstract import clock, interrupts, markup, skill_names, store, terminal
from abstract.changes import committing, display, journal, kept, ledger, presence, undo
from abstract.changes.ledger import Change
from abstract.changes.preview import diff_of
from abstract.errors import Refused
from abstract.improve.learnings import recording
from abstract.jobs import _options

EXAMPLE = "3fa9c1d2 --yes"

_LATEST = ("last", "latest")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("change", nargs="?", metavar="CHANGE", help="an id, the start of one, or `last`")
    parser.add_argument("--yes", action="store_true", help="undo it; with no CHANGE, the latest one")
    parser.add_argument("--commit", action="store_true", help="commit the reversal, and nothing else")
    _options.add_skill(parser)
    _options.add_json(parser)


@interrupts.as_ctrl_c()
def run(args: argparse.Namespace) -> int:
    journal.recover()
    if args.change is None and not args.yes:
        return _list(args)
    reversal = undo.prepare(_latest(args.skill) if args.change in (None, *_LATEST) else args.change)
    undone_before = bool(reversal.change.undone)
    if args.yes and not undone_before:
        reversal = undo.revert(reversal.change.id, commit=args.commit)
        if reversal.change.undone:
            with store.connect() as db:
                recording.record_undone(db, reversal.change)
    if args.json:
        terminal.print_json(_reversal_json(reversal))
    else:
        _show(reversal, args, undone_before)
    wanted = args.yes and args.commit and not reversal.change.in_plugin_cache and committing.repository(reversal.writes)
    return int(bool(reversal.left or (wanted and not reversal.commit)))


def _changes(skill: str | None) -> list[Change]:
    with store.connect() as db:
        changes = ledger.load(db)[::-1]
    return [c for c in changes if skill is None or skill.lstrip("/") in (c.skill, skill_names.bare(c.skill))]


def _latest(skill: str | None) -> str:
    for change in _changes(skill):
        if change.origin == "local" and not change.undone:
            return change.id
    raise Refused("there is no change to undo")


def _list(args: argparse.Namespace) -> int:
    changes = _changes(args.skill)
    with store.connect() as db:
        lost = {change.id for change in kept.lost(db)}
    states = [_state(change, lost) for change in changes]
    if args.json:
        fields = ("id", "skill", "path", "applied", "summary", "commit")
        rows = [{**{name: getattr(c, name) for name in fields}, "state": state} for c, state in zip(changes, states)]
        terminal.print_json({"changes": rows})
    elif changes:
        cells = [(c.id, _when(c.applied), c.skill, state, c.summary) for c, state in zip(changes, states)]
        print(terminal.table(("Change", "Applied", "Skill", "State", "Summary"), cells))
        restore = f"restore what an update discarded with {_options.look_command(args, 'reapply')}, or " if lost else ""
        terminal.next_step(f"{restore}see what an undo would do with {_options.look_command(args, 'undo', 'CHANGE')}")
    else:
        print("No changes have been made yet.")
        terminal.next_step(f"find what to improve with {terminal.command('improve_skills')}")
    return 0


def _state(change: Change, lost: set[str]) -> str:
    if change.undone or change.origin != "local":
        return "undone" if change.undone else change.origin
    if change.plugin:
        return "lost" if change.id in lost else "kept"
    return "elsewhere" if presence.elsewhere(change) else "applied" if os.path.exists(change.path) else "missing"


def _when(stamp: str) -> str:
    return f"{clock.parse(stamp).astimezone():%Y-%m-%d %H:%M}"


def _reversal_json(reversal: undo.Reversal) -> dict[str, object]:
    return {
        "change": reversal.change.id,
        "skill": reversal.change.skill,
        "undone": bool(reversal.change.undone),
        "files": [write.name for write in reversal.writes],
        "left": reversal.left,
        "diff": diff_of(reversal.writes),
        "commit": reversal.commit or None,
    }


def _show(reversal: undo.Reversal, args: argparse.Namespace, undone_before: bool) -> None:
    change = reversal.change
    print(markup.one_line(f"Change {change.id} to {change.skill}: {change.summary}"))
    if reversal.writes:
        print(f"\n{display.diff(diff_of(reversal.writes))}\n")
    for part in reversal.left:
        print(markup.one_line(f"Left as it is: {part}."))
    if undone_before:
        print(f"It was undone already, on {_when(change.undone)}.")
    elif change.undone:
        commit = f" Commit: {reversal.commit[:12]}" if reversal.commit else ""
        print(f"Undone{' in part' if reversal.left else ''}.{commit}")
    elif not reversal.left and not reversal.writes:
        print("None of it is in the files any more, so undoing only records that.")
    if not change.undone and (reversal.writes or not reversal.left):
        terminal.next_step(f"nothing is written yet. To undo it: {display.undo_command(change, args.commit)}")
    elif reversal.left:
        terminal.next_step(f"finish by hand if you wish. The earlier text is in {change.backup}")
    elif change.commit and reversal.writes and not reversal.commit:
        terminal.next_step(f"commit the restored files, since the change was committed as {change.commit[:12]}.")
    else:
        terminal.next_step(f"list the other changes with {_options.look_command(args, 'undo')}")

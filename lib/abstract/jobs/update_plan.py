"""Make one change to a work plan, and leave every other byte as it is.

Item numbers stay. Needs, the now mark, `status`, `updated` and the log follow the change. Adding, dropping and moving
items, changing Needs and abandoning the plan are big updates: they take a --note, and are logged as big.
Exit 0: done; 1: refused, as when the plan would gain a problem; 2: bad usage or input.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from abstract import markup, terminal
from abstract.errors import AbstractError
from abstract.jobs._options import count
from abstract.text import diff
from abstract.workplan import check, document, links, needs, saving, splicing, updates
from abstract.workplan.document import WorkPlan

EXAMPLE = '--plan .abstract/issues/42/specs/plan.md --finish 2 --as built --note "On its branch, not merged."'

_FIELD_FLAGS = dict(zip(("issue", "what", "why", "done_when", "needs", "state"), updates.FIELDS))
_GOES_WITH = {"as": ("finish",), "before": ("add", "move"), "after": ("add", "move")}
_GOES_WITH.update(dict.fromkeys(_FIELD_FLAGS, ("add", "edit")))
_ACTIONS = ("finish", "drop", "add", "edit", "move", "now", "abandon", "log")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plan", required=True, type=Path, metavar="FILE", help="the plan")
    action = parser.add_argument_group("the change (one of)").add_mutually_exclusive_group(required=True)
    action.add_argument("--finish", type=count, metavar="N", help="move item N to Done; takes --as")
    action.add_argument("--drop", type=count, metavar="N", help="remove item N, and take it out of every Needs")
    action.add_argument("--add", metavar="TITLE", help="add an item, last unless placed; takes --what")
    action.add_argument("--edit", type=count, metavar="N", help="set fields of item N; an empty value removes one")
    action.add_argument("--move", type=count, metavar="N", help="move item N; takes --before or --after")
    action.add_argument("--now", "--set-now", type=count, metavar="N", help="make item N the current one")
    action.add_argument("--abandon", action="store_const", const=True, help="give the plan up, with its open items")
    action.add_argument("--log", action="store_const", const=True, help="only add the note to the log")
    parser.add_argument(
        "--note", default="", metavar="TEXT", help="why; for --finish, what came of it and what remains"
    )
    parser.add_argument("--as", choices=("decided", "built", "shipped"), type=str.lower, help="which kind of done")
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--before", type=count, metavar="N", help="put it just above item N")
    place.add_argument("--after", type=count, metavar="N", help="put it just below item N")
    for flag, name in _FIELD_FLAGS.items():
        parser.add_argument(f"--{flag.replace('_', '-')}", metavar="TEXT", help=f"the item's {name} field")
    parser.add_argument("--where", metavar="TEXT", help='also replace the first paragraph of "Where we are now"')
    parser.add_argument("--big", action="store_true", help="log it as big, as when a linked issue completes")
    parser.add_argument("--dry-run", action="store_true", help="print the diff and write nothing")
    parser.add_argument("--out", type=Path, metavar="REPORT", help="write the check's report here")


def run(args: argparse.Namespace) -> int:
    action = next(name for name in _ACTIONS if getattr(args, name) is not None)
    _check_flags(args, action)
    note = splicing.inline(args.note)

    def change(plan: WorkPlan) -> updates.Update:
        update = _change(args, action, plan, note)
        if not note and (update.big or args.big or action == "log"):
            raise AbstractError(f"--{action} needs a --note here", "Say why, for the log.")
        plan = updates.describe(update.plan, splicing.paragraph(args.where)) if args.where else update.plan
        return update._replace(plan=plan, big=update.big or args.big)

    saved = saving.update(args.plan, change, note, out=args.out, write=not args.dry_run)
    _show(saved, args)
    return 0


def _check_flags(args: argparse.Namespace, action: str) -> None:
    given = {flag: value for flag, value in vars(args).items() if value is not None}
    for flag, actions in _GOES_WITH.items():
        if flag in given and action not in actions:
            raise AbstractError(f"--{flag.replace('_', '-')} goes with --{' or --'.join(actions)}, not --{action}")
    one_of = {"finish": ["as"], "add": ["what"], "move": ["before", "after"], "edit": list(_FIELD_FLAGS)}.get(action)
    if one_of and not given.keys() & one_of:
        raise AbstractError(f"--{action} needs --{' or --'.join(one_of).replace('_', '-')}", "See --help.")
    if action == "add" and not (args.add.strip() and args.what.strip()):
        raise AbstractError("a new item's title and --what cannot be empty")


def _change(args: argparse.Namespace, action: str, plan: WorkPlan, note: str) -> updates.Update:
    if action == "finish":
        served = links.children(plan, args.plan, args.finish)
        return updates.finish(plan, args.finish, getattr(args, "as"), note, served)
    if action == "drop":
        return updates.drop(plan, args.drop, links.children(plan, args.plan, args.drop))
    if action == "add":
        own = document.number(plan.value("plan_for"))
        fields = {**({"Issue": f"#{own}."} if own else {}), **_fields(args)}
        return updates.add(plan, splicing.inline(args.add), fields, args.before, args.after)
    if action == "edit":
        return updates.edit(plan, args.edit, _fields(args))
    if action == "move":
        return updates.move(plan, args.move, args.before, args.after)
    if action == "now":
        return updates.set_now(plan, args.now)
    return updates.abandon(plan) if action == "abandon" else updates.Update(plan, "")


def _fields(args: argparse.Namespace) -> dict[str, str]:
    """A bare number is enough for Issue, and bare numbers for Needs."""
    given = {name: getattr(args, flag) for flag, name in _FIELD_FLAGS.items()}
    fields = {name: splicing.inline(value) for name, value in given.items() if value is not None}
    if fields.get("Issue", "").lstrip("#").isdecimal():
        fields["Issue"] = f"#{fields['Issue'].lstrip('#')}."
    words = fields.get("Needs", "").replace(",", " ").split()
    if words and all(word.isdecimal() and len(word) < 10 for word in words):
        fields["Needs"] = f"{needs.phrase(map(int, words))}."
    return fields


def _without_old_warnings(saved: saving.Saved, path: Path) -> dict[str, Any]:
    """They would be repeated after every update, under another line number."""
    old = {warning.partition(": ")[2] for warning in check.report(saved.before, path)["warnings"]}
    return {**saved.report, "warnings": [w for w in saved.report["warnings"] if w.partition(": ")[2] not in old]}


def _show(saved: saving.Saved, args: argparse.Namespace) -> None:
    if args.dry_run:
        old, new = ("".join(plan.lines) for plan in (saved.before, saved.after))
        print(markup.printable(diff.unified(args.plan.name, old, new)), end="")
    else:
        print(markup.printable(markup.unescape(saved.entry)))
    for line in check.remarks(_without_old_warnings(saved, args.plan)):
        terminal.notice(markup.printable(line))
    if args.dry_run:
        when = "once the user agrees" if saved.big else "to make this change"
        terminal.next_step(f"nothing was written. Run it without --dry-run {when}.")
    elif args.finish is not None and not args.note.strip():
        print(f"What came of item {args.finish}, and what remains? The plan does not say, since there was no --note.")
        terminal.next_step(f"say so with {terminal.command('update_plan', '--plan', args.plan, '--log')} --note '…'")
    else:
        terminal.next_step(f"see where it stands with {terminal.command('show_worktask', '--plan', args.plan)}")

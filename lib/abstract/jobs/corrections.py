"""List your remarks that may be corrections, and confirm or dismiss them.

A confirmed correction counts against its run. Any correction can be dismissed, and its run is then judged without it.
"""

from __future__ import annotations

import argparse

from abstract import store, terminal
from abstract.errors import AbstractError
from abstract.jobs import _options
from abstract.markup import one_line
from abstract.runs import catch_up
from abstract.runs.stored import history, questions

EXAMPLE = "--all --skill deploy"

_KEYS = ("id", "run", "skill", "started", "request", "reply", "words", "state")
_STATES = {"waiting": "doubtful", "counted": "counts against the run", "dismissed": "dismissed"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for flag, meaning in (("--confirm", "these corrected the run"), ("--dismiss", "these did not")):
        parser.add_argument(flag, nargs="+", action="extend", default=[], metavar="ID", help=meaning)
    parser.add_argument("--all", action="store_true", help="also list those that count, and those that were dismissed")
    parser.add_argument("--top", type=_options.count, default=20, metavar="N", help="list the newest N; 0 is all (20)")
    _options.add_skill(parser)
    _options.add_days(parser)
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if both := sorted(set(args.confirm) & set(args.dismiss)):
        raise AbstractError(f"{both[0]!r} is both confirmed and dismissed", "Give each id once.")
    answers = {**dict.fromkeys(args.confirm, True), **dict.fromkeys(args.dismiss, False)}
    with store.connect() as db:
        catch_up.show_skipped(catch_up.catch_up(db))
        if answers:
            questions.settle(db, answers)
        skill = history.canonical_name(db, args.skill) if args.skill else None
        remarks = questions.remarks(db, days=args.days, skill=skill)
    waiting = [item for item in remarks if item.state == "waiting"]
    chosen = remarks if args.all else waiting
    shown = chosen[: args.top or None]
    confirmed = sum(answers.values())
    if args.json:
        listed = [{key: getattr(item, key) for key in _KEYS} for item in shown]
        counts = {"waiting": len(waiting), "confirmed": confirmed, "dismissed": len(answers) - confirmed}
        terminal.print_json({"corrections": listed, **counts})
    elif answers:
        print(f"Confirmed {confirmed} and dismissed {len(answers) - confirmed}; {len(waiting)} left.")
        terminal.next_step(terminal.command("corrections" if waiting else "improve_skills", "--days", args.days))
    else:
        if not args.all and (counted := sum(item.state == "counted" for item in remarks)):
            print(f"Not listed without --all: {terminal.plural(counted, 'correction')} already counted.\n")
        _show(shown, len(chosen), "correction" if args.all else "doubtful correction")
    return 0


def _show(shown: list[questions.Remark], total: int, noun: str) -> None:
    if not shown:
        print(f"No {noun}s.")
        terminal.next_step(terminal.command("improve_skills"))
        return
    for item in shown:
        print(f"{terminal.paint(item.id, 'bold')}  {one_line(item.skill)}  {item.started[:10]}  {_STATES[item.state]}")
        for label, text in (("request", item.request), ("reply", item.reply[-200:]), ("words", item.words)):
            if text:
                print(f"  {label:<8} {one_line(text, 300)}")
        print()
    print(f"{len(shown)} of {terminal.plural(total, noun)}. Did the person say the run went wrong?")
    terminal.next_step(terminal.command("corrections", "--confirm", "ID", "--dismiss", "ID"))

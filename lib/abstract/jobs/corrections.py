"""List what a person said after a run that may have been a correction, or store the answers.

A confirmed correction counts against the run; a dismissed one is not asked about again.
"""

from __future__ import annotations

import argparse

from abstract import store, terminal
from abstract.errors import AbstractError
from abstract.jobs import _options
from abstract.markup import one_line
from abstract.runs import catch_up
from abstract.runs.stored import history, questions

EXAMPLE = "--confirm 3f2a9c1d7e --dismiss 8b41e0aa52"

_KEYS = ("id", "run", "skill", "started", "request", "reply", "words")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for flag, meaning in (("--confirm", "these corrected the run"), ("--dismiss", "these did not")):
        parser.add_argument(flag, nargs="+", action="extend", default=[], metavar="ID", help=meaning)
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
        waiting = questions.doubtful(db, days=args.days, skill=skill)
    shown = waiting[: args.top or None]
    confirmed = sum(answers.values())
    if args.json:
        listed = [{key: getattr(item, key) for key in _KEYS} for item in shown]
        counts = {"waiting": len(waiting), "confirmed": confirmed, "dismissed": len(answers) - confirmed}
        terminal.print_json({"corrections": listed, **counts})
    elif answers:
        print(f"Confirmed {confirmed} and dismissed {len(answers) - confirmed}; {len(waiting)} left.")
        terminal.next_step(terminal.command("corrections" if waiting else "improve_skills", "--days", args.days))
    else:
        _show(shown, len(waiting))
    return 0


def _show(shown: list[questions.Doubtful], waiting: int) -> None:
    if not shown:
        print("No doubtful corrections.")
        terminal.next_step(terminal.command("improve_skills"))
        return
    for item in shown:
        print(f"{terminal.paint(item.id, 'bold')}  {one_line(item.skill)}  {item.started[:10]}")
        for label, text in (("request", item.request), ("reply", item.reply[-200:]), ("words", item.words)):
            if text:
                print(f"  {label:<8} {one_line(text, 300)}")
        print()
    print(f"{len(shown)} of {terminal.plural(waiting, 'doubtful correction')}. Did the person say the run went wrong?")
    terminal.next_step(terminal.command("corrections", "--confirm", "ID", "--dismiss", "ID"))

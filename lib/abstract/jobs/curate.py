"""Find the skills that you lack, those that are missed, unused or overlapping, and errors outside any skill.

It reads your own requests and the calls that served them, in every project. No skill or setting is changed.
"""

from __future__ import annotations

import argparse
import sqlite3

from abstract import settings, store, terminal
from abstract.curate import choices, display, intake, suggestions, wording
from abstract.curate.suggestions import Suggestions
from abstract.jobs import _options
from abstract.terminal import command, plural

EXAMPLE = "--days 0"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _options.add_days(parser)
    add("--top", type=_options.count, default=5, metavar="N", help="list the best N; 0 is all, as in JSON (5)")
    add("--all", action="store_true", help="list also what has stopped or would save little")
    add("--again", action="store_true", help="offer even what you declined or dealt with")
    one = parser.add_mutually_exclusive_group().add_argument
    one("--show", nargs="+", metavar="ID", help="all that is known of these candidates")
    one("--decline", nargs="+", metavar="ID", help="note that you do not want these, or keep these unused skills")
    one(
        "--handled",
        nargs="+",
        metavar="ID",
        help="note that you dealt with these yourself, so that verdicts follows them",
    )
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    with store.connect() as db:
        if unreadable := intake.catch_up(db):
            terminal.notice(f"{plural(unreadable, 'session')} could not be read.")
        found = suggestions.gather(db, args.days, again=args.again or bool(args.show))
        if args.decline or args.handled:
            return _note(db, found, args)
    if args.show:
        wanted = {found.named(each).id for each in args.show}
        found = found._replace(ranked=[each for each in found.ranked if each[0].id in wanted], unused=[])
    shown = wording.as_json(found, everything=args.all or bool(args.show))
    if args.json:
        terminal.print_json(shown)
    elif args.show:
        print(*display.entries(shown, shown["ranked"], whole=True), sep="\n")
        terminal.next_step(f"draft a change with /abstract:curate, or by hand: {command('curate_draft', '--help')}")
    else:
        _list(found, list(display.listing(shown, args.top)), shown["held_back"], args.days)
    return 0


def _note(db: sqlite3.Connection, found: Suggestions, args: argparse.Namespace) -> int:
    answer = suggestions.DECLINED if args.decline else suggestions.HANDLED
    choices.note(db, found, args.decline or args.handled, answer)
    if args.json:
        terminal.print_json(wording.as_json(suggestions.gather(db, args.days)))
    else:
        print(f"Noted as {answer}: {', '.join(args.decline or args.handled)}.")
        later = f"make the change if you have not, and in a week or two see whether it helped: {command('verdicts')}"
        terminal.next_step("nothing. It comes back only on new evidence." if args.decline else later)
    return 0


def _list(found: Suggestions, lines: list[str], held_back: int, days: int) -> None:
    period = _options.period(days)
    print(
        f"{plural(found.sessions, 'session')} {period}, with {plural(len(found.requests), 'request')}.",
        *lines,
        sep="\n",
    )
    if held_back:
        print(f"\nHeld back: {held_back:,} that would save little or that stopped. --all lists them.")
    if found.answered:
        print(f"\nLeft out: {found.answered:,} that you have answered. --again lists them.")
    if lines:
        terminal.next_step("/abstract:curate judges these, drafts the good ones and asks before it writes.")
    elif not settings.collects():
        print("Collection is off in the settings, so no session is read.")
        terminal.next_step(f"see which file turns it off: {command('doctor')}")
    elif held_back or found.answered:
        terminal.next_step("work as usual, and come back in a week or two.")
    elif found.older_sessions:
        print(f"Nothing recurs in three of them, and {plural(found.older_sessions, 'session')} ended earlier.")
        terminal.next_step(command("curate", "--days", 0))
    else:
        print("No request or error recurs in three sessions outside a skill's runs.")
        print("No skill is missed, unused or overlapping.")
        terminal.next_step("see what goes wrong within your skills' runs: /abstract:improve-skills")

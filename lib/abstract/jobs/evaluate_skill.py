"""Rate a run from 1 to 5, and say what got in the way.

Without --rating it shows the runs that would be rated. A rating of 1 or 2 counts against the skill.
"""

from __future__ import annotations

import argparse
import sqlite3
from datetime import date

from abstract import clock, store, terminal
from abstract.errors import AbstractError, Refused
from abstract.jobs import _options
from abstract.markup import one_line
from abstract.runs import catch_up
from abstract.runs.records import Rating, Run
from abstract.runs.stored import history, ratings

EXAMPLE = "deploy --rating 2 --friction 'asked for the region twice'"

_RECENT_DAYS = 7
_ITSELF = "abstract:evaluate-skill"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("skill", nargs="?", metavar="SKILL", help="whose newest run to rate (the last one that ran)")
    parser.add_argument("--rating", type=int, choices=ratings.SCALE, help="1 is useless, 5 is just right")
    parser.add_argument(
        "--friction", action="append", default=[], metavar="TEXT", help="what got in the way; repeatable"
    )
    parser.add_argument("--suggestion", action="append", default=[], metavar="TEXT", help="what would help; repeatable")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--run", metavar="ID", help="this run; the start of its id is enough")
    which.add_argument("--all", action="store_true", help="every unrated run of the last 7 days, or of --date")
    parser.add_argument("--date", type=_day, metavar="YYYY-MM-DD", help="only runs of this day (UTC)")
    parser.add_argument("--replace", action="store_true", help="change a rating that was already given")
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.rating is None and (args.friction or args.suggestion):
        raise AbstractError("--friction and --suggestion go with a rating", "Add --rating, from 1 to 5.")
    with store.connect() as db:
        catch_up.catch_up(db)
        chosen = _choose(db, args)
        if args.rating is not None:
            _rate(db, chosen, args)
        given = {rating.run: rating.rating for rating in ratings.load(db)}
    if args.json:
        keys = ("id", "skill", "started", "prompt")
        listed = [{**{key: getattr(one, key) for key in keys}, "rating": given.get(one.id)} for one in chosen]
        terminal.print_json({"runs": listed, "rated": len(chosen) if args.rating else 0})
    else:
        _show(chosen, given, args.rating)
    return 0


def _day(text: str) -> str:
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date such as 2030-01-31") from None


def _choose(db: sqlite3.Connection, args: argparse.Namespace) -> list[Run]:
    skill = history.canonical_name(db, args.skill) if args.skill else None
    runs = history.load(db, days=_RECENT_DAYS if args.all and not args.date else 0, skill=skill)
    runs = [one for one in runs if one.origin != "team" and one.started.startswith(args.date or "")]
    if args.run is not None:
        runs = [one for one in runs if one.id.startswith(args.run)]
        if len(runs) > 1:
            raise AbstractError(f"{len(runs)} runs have an id that starts with {args.run}", "Give more of it.")
    elif not skill:
        runs = [one for one in runs if one.skill != _ITSELF and (args.all or one.kind != "agent")]
    if args.all:
        rated = set() if args.replace else {rating.run for rating in ratings.load(db)}
        return [one for one in runs if one.id not in rated]
    if not runs:
        wanted = [
            f"{word} {value}" for word, value in (("of", skill), ("with id", args.run), ("on", args.date)) if value
        ]
        raise AbstractError(" ".join(["there is no run", *wanted]), f"See `{terminal.command('runs', '--days', 0)}`.")
    return runs[-1:]


def _rate(db: sqlite3.Connection, chosen: list[Run], args: argparse.Namespace) -> None:
    with store.transaction(db):
        earlier = {rating.run: rating.rating for rating in ratings.load(db)}
        for one in chosen:
            if one.id in earlier and not args.replace:
                problem = f"run {one.id[:8]} of {one.skill} is already rated {earlier[one.id]}"
                raise Refused(problem, "Add --replace to change that, or choose another with --run.")
            rating = Rating(one.id, args.rating, tuple(args.friction), tuple(args.suggestion), clock.stamp())
            ratings.save(db, rating, replace=True)


def _show(chosen: list[Run], given: dict[str, int], rating: int | None) -> None:
    if not chosen:
        print("No unrated runs in that period.")
        terminal.next_step(f"see older runs: {terminal.command('runs', '--days', 0)}")
        return
    rows = [
        (one.id[:8], one.started[:16].replace("T", " "), one.skill, given.get(one.id, "-"), one_line(one.prompt, 60))
        for one in chosen
    ]
    print(terminal.table(("Run", "Started (UTC)", "Skill", "Rating", "Request"), rows))
    if rating is None:
        which = ["--run", chosen[-1].id[:8], *(["--replace"] if chosen[-1].id in given else [])]
        terminal.next_step(terminal.command("evaluate_skill", *which, "--rating") + " <1-5>")
    else:
        print(f"\nRated {terminal.plural(len(chosen), 'run')} {rating} of 5.")
        terminal.next_step(f"see what to improve: {terminal.command('improve_skills')}")

"""Sum up the runs in LEARNINGS.md, keeping its pinned section."""

from __future__ import annotations

import argparse

from abstract import paths, store, terminal
from abstract.improve.learnings import file_writer
from abstract.jobs import _options
from abstract.runs import catch_up
from abstract.terminal import plural

EXAMPLE = "--days 7"

_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("period", nargs="?", type=_options.count, metavar="N", help="the same as --days N")
    _options.add_days(parser)


def run(args: argparse.Namespace) -> int:
    days = args.days if args.period is None else args.period
    with store.connect() as db:
        catch_up.show_skipped(catch_up.catch_up(db))
        path, tallies, written = file_writer.write(db, days)
    runs = sum(each.runs for each in tallies)
    period = _options.period(days)
    if tallies:
        header = ("Skill", "Runs", "Success", "Mean time", "Rating")
        print(terminal.table(header, map(file_writer.summary_row, tallies[:_SHOWN]), right=header[1:]), end="\n\n")
    if written:
        print(f"Wrote {paths.shorten(path)}: {plural(runs, 'run')} of {plural(len(tallies), 'skill')} {period}.")
    else:
        print(f"No runs are on record, so {paths.shorten(path)} is left as it is.")
    wider = written and days and not runs
    terminal.next_step(
        terminal.command("aggregate_logs" if wider else "improve_skills", "--days", 0 if wider else days)
    )
    return 0

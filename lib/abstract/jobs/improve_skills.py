"""Rank what is wrong with your skills, agents and commands, and draft a plan for each.

The evidence is their runs, their text and your edits after delivery. Priority is frequency × impact ÷ ease:
over 5 is "act", 2 to 5 "discuss", under 2 "defer". No skill is changed.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from abstract import paths, store, terminal
from abstract.audit import choice
from abstract.audit.transcripts import Transcripts
from abstract.changes import kept
from abstract.improve.ranking import deferral
from abstract.improve.ranking.rank import Query, Ranking
from abstract.improve.verdicts import display as verdicts_display
from abstract.jobs import _options, _ranked
from abstract.runs import catch_up
from abstract.terminal import command, plural

EXAMPLE = "--top 3 --days 0"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "skills to look at instead of the installed ones, or a LEARNINGS.md"
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help=about)
    _options.add_skill(parser)
    parser.add_argument(
        "--top",
        type=_options.count,
        metavar="N",
        help="list N entries and pick N skills to read; 0 is all (10 entries, 3 skills)",
    )
    parser.add_argument("--threshold", type=_options.number, metavar="X", help="defer priorities under this (2)")
    _options.add_days(parser)
    parser.add_argument("--again", action="store_true", help="offer even what you declined or undid")
    _ranked.add_output_options(parser)


def run(args: argparse.Namespace) -> int:
    query = Query(args.paths, args.skill, args.days, args.top, args.threshold, again=args.again)
    with store.connect() as db:
        read = catch_up.catch_up(db)
        found, doubtful = _ranked.ranked(db, query, args.dry_run)
        lost = kept.notice(db)
        candidates = choice.most_worth_reading(db, found, Transcripts(), args.again)
    # A skill that somebody else maintains is drafted for only when it is asked for by name.
    ours = [each for each in candidates if each.is_the_users or (args.skill and each.subject.path)]
    most = _ranked.MOST_BRIEFS if args.top is None else args.top or None
    to_improve = _ranked.briefs(ours[:most], args.paths, args.days, args.again)
    catch_up.show_skipped(read)
    if lost:
        terminal.notice(lost)
    why, step = ("", _ranked.next_step(found, "improve-skills")) if found.opportunities else _nothing(found, read, args)
    if to_improve and not found.opportunities:
        step = f"{_ranked.by_the_agent('read the runs', 'improve-skills')}. Without a model: {step}"
    if args.json:
        message = why and f"{why} Next: {step}"
        terminal.print_json({**_ranked.as_json(found, doubtful, message, to_improve), "skipped": read.skipped})
    else:
        names = {subject.name for subject in found.subjects}
        period = _options.period(args.days)
        if news := verdicts_display.news(
            [each for each in found.verdicts if args.skill is None or each.skill in names]
        ):
            print("Earlier changes:", *(f"- {line}" for line in news), "", sep="\n")
        _ranked.show(found, period, why, to_improve)
        if not args.skill:
            print(
                "\nFor skills that are missing, missed, unused or overlapping, and errors outside any: /abstract:curate"
            )
        terminal.next_step(step)
    return 0


def _nothing(found: Ranking, read: catch_up.Summary, args: argparse.Namespace) -> tuple[str, str]:
    """Why there is nothing to report, and what to do about it."""
    same = [*args.paths, *(["--skill", args.skill] if args.skill else [])]
    if not found.subjects:
        where = f"{paths.shorten(paths.config_dir())} or this project"
        return (
            f"No skills and no runs were found in {where}.",
            f"give their folder: {command('improve_skills', 'PATH')}",
        )
    if not found.learnings and not any(subject.runs for subject in found.subjects):
        if found.older_runs:
            older = f"run in this period, but {plural(found.older_runs, 'run')} before it."
            why = f"Nothing stands out in their text. There is no {older}" if found.reviews else f"There is no {older}"
            return why, command("improve_skills", *same, "--days", 0)
        cause = "no run of them is on record" if read.collecting else "collection is off in the settings"
        step = f"use them in Claude Code and come back, or read every finding: {command('review', *args.paths or '.')}"
        return f"Nothing stands out in their text, and {cause}.", step
    waiting = [each for each in found.deferred if each.priority >= found.threshold]
    if any(each.held == deferral.TURNED_DOWN for each in waiting):
        again = command("improve_skills", *same, "--days", args.days, "--again")
        return "What you declined or undid is not offered again without new evidence.", f"to reconsider it: {again}"
    if not waiting and any(not each.held for each in found.deferred):
        lower = command("improve_skills", *same, "--days", args.days, "--threshold", 0)
        return f"Nothing reaches priority {found.threshold:g}.", lower
    if found.deferred:
        return _ranked.ALL_WAITING, command("verdicts")
    names = {subject.name for subject in found.subjects}
    if any(each.pending and each.source == "plan" and each.skill in names for each in found.verdicts):
        return "Nothing new was found, and a change is waiting for runs to decide it.", command("verdicts")
    return "No fault, correction, low rating or slow command was found.", "rate a run with /abstract:evaluate-skill."

"""Show whether each change to a skill helped, from the runs before and since.

A change is judged by the fault that it aimed at, and any other edit by the faults known before it.
A verdict is improved, regressed, no_clear_change or too_few_runs.
Nothing is undone: a regression comes with the command that would do it.
For what came from curate, it shows whether the skill is used, and whether a recurring error came back.
"""

from __future__ import annotations

import argparse
import sqlite3
from collections import Counter

from abstract import store, terminal
from abstract.changes import ledger
from abstract.curate import follow_up
from abstract.improve.learnings import recording
from abstract.improve.verdicts import comparison, display, periods, regressions, significance
from abstract.improve.verdicts.model import Verdict
from abstract.jobs import _options
from abstract.markup import one_line
from abstract.runs import catch_up
from abstract.runs.stored import history

EXAMPLE = "--skill deploy"

_COLOURS = {significance.IMPROVED: "green", significance.REGRESSED: "red", significance.TOO_FEW_RUNS: "yellow"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _options.add_skill(parser)
    parser.add_argument("--all", action="store_true", help="also list old edits that never got enough runs")
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    with store.connect() as db:
        catch_up.catch_up(db)
        skill = _name(db, args.skill) if args.skill else None
        found = recording.settled_verdicts(db, skill=skill)
        sequels = [each for each in follow_up.gather(db) if skill in (None, each.skill)]
    if args.json:
        curated = [each._asdict() for each in sequels]
        terminal.print_json({"changes": [display.as_json(verdict) for verdict in found], "curated": curated})
        return 0
    if sequels:
        print(terminal.paint("From curate", "bold"), *(line for each in sequels for line in each.lines()), "", sep="\n")
    if found:
        _show(found, args.all or bool(args.skill))
    elif sequels:
        terminal.next_step(f"see what else the library needs: {terminal.command('curate')}")
    else:
        subject = f" to {one_line(args.skill)}" if args.skill else ""
        print(f"No change{subject} yet: no plan has been applied, and no run shows a new version.")
        terminal.next_step(f"see what is worth changing: {terminal.command('improve_skills')}")
    return 0


def _name(db: sqlite3.Connection, given: str) -> str:
    """A skill that was changed may have no runs by which to know its full name."""
    return history.meant_name(given, [*history.names(db), *(change.skill for change in ledger.load(db))])


def _show(found: list[Verdict], everything: bool) -> None:
    shown = [v for v in found if everything or v.source == "plan" or v.decided or v.pending]
    for verdict in shown:
        _show_one(verdict)
    tally = Counter(display.label(verdict) for verdict in found)
    print(
        f"{terminal.plural(len(found), 'change')}: {', '.join(f'{n} {label}' for label, n in sorted(tally.items()))}."
    )
    if len(shown) < len(found):
        print(f"Not listed without --all: {terminal.plural(len(found) - len(shown), 'old edit')} with too few runs.")
    if any(comparison.BAD_STREAK in verdict.notes for verdict in shown):
        print(comparison.BAD_STREAK)
    undoable = [verdict for verdict in regressions.standing(found) if verdict.undoable]
    if undoable:
        terminal.next_step(f"see what undoing the regression would restore: {display.undo_command(undoable[-1])}")
    elif waiting := next((each for each in reversed(shown) if each.source == "plan" and each.runs_needed), None):
        terminal.next_step(f"use {one_line(waiting.skill)} as usual, and look again: {terminal.command('verdicts')}")
    else:
        terminal.next_step(f"see what is worth changing: {terminal.command('improve_skills')}")


def _show_one(verdict: Verdict) -> None:
    state = "" if verdict.state == periods.CURRENT else f", {verdict.state}"
    title = one_line(f"{verdict.summary} ({verdict.change}, {verdict.applied[:10]}{state})")
    print(f"{terminal.paint(one_line(verdict.skill), 'bold')}  {title}")
    print(f"  {terminal.paint(display.headline(verdict), _COLOURS.get(verdict.verdict, 'cyan'))}")
    for line in (*display.details(verdict), *verdict.notes):
        if line != comparison.BAD_STREAK:
            print(f"  {line}")
    if verdict.verdict == significance.REGRESSED and verdict.undoable:
        print(f"  undo: {display.undo_command(verdict)}")
    print()

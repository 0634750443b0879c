"""List the runs of skills, commands and agents, with each one's outcome and the reasons for it.

It first reads the transcripts that are new since last time.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path

from abstract import clock, paths, settings, store, terminal
from abstract.jobs import _options
from abstract.markup import one_line
from abstract.runs import catch_up, marks
from abstract.runs.records import Run
from abstract.runs.stored import answers, history

EXAMPLE = "--skill deploy --days 7"

_KEYS = (
    *("id", "skill", "kind", "route", "version", "started", "duration_ms", "tool_calls", "tool_errors", "tokens"),
    *("outcome", "prescribed_ms", "model", "session", "project", "host", "turns", "parent"),
)
_values = attrgetter(*_KEYS)
_UNSETTLED = " (not counted: it may be no correction)"
_FORMULA = ("=", "+", "-", "@")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _options.add_skill(parser)
    _options.add_days(parser)
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", dest="format", action="store_const", const="json", help="print JSON")
    output.add_argument("--format", choices=("text", "json", "csv"), help="csv is safe to open in a spreadsheet (text)")
    parser.add_argument(
        "--limit", type=_options.count, metavar="N", help="the newest N; 0 is all (50 for text, else 0)"
    )


def run(args: argparse.Namespace) -> int:
    with store.connect() as db:
        summary = catch_up.catch_up(db)
        skill = history.canonical_name(db, args.skill) if args.skill else None
        runs = history.load(db, days=args.days, skill=skill)
        older = 0 if runs else len(history.load(db, skill=skill))
    catch_up.show_skipped(summary)
    limit = args.limit if args.limit is not None else 0 if args.format in ("json", "csv") else 50
    shown = runs[-limit:]
    if args.format == "json":
        _print_json(shown, summary.skipped)
    elif args.format == "csv":
        _print_csv(shown)
    elif runs:
        _print_table(shown, runs, args.days)
    else:
        _explain_none(summary, skill, older, args.days)
    return 0


def _reasons(run: Run) -> list[str]:
    """Those that count against the skill come first."""
    ordered = sorted(run.marks, key=lambda mark: not mark.counts)
    return list(dict.fromkeys(mark.summary + _UNSETTLED * (mark.kind == marks.DOUBTFUL) for mark in ordered))


def _print_json(runs: Sequence[Run], skipped: dict[str, int]) -> None:
    """A run to a line. Told to indent, Python leaves its fast encoder for a slow one."""
    entries = (terminal.json_text(dict(zip(_KEYS, _values(run)), reasons=_reasons(run))) for run in runs)
    print('{"runs": [', ",\n".join(entries), f'], "skipped": {terminal.json_text(skipped)}}}', sep="\n")


def _print_csv(runs: Sequence[Run]) -> None:
    import csv

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow([*_KEYS, "reasons"])
    for run in runs:
        cells = [*_values(run), " | ".join(_reasons(run))]
        writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in cells)


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that opens like a formula."""
    line = one_line(cell)
    return f"'{line}" if line.startswith(_FORMULA) else line


def _print_table(shown: Sequence[Run], runs: Sequence[Run], days: int) -> None:
    header = ("Run", "Started", "Skill", "Route", "Time", "Calls", "Outcome", "Why")
    print(terminal.table(header, map(_row, shown), right=("Time", "Calls")))
    outcomes = ", ".join(f"{count:,} {name}" for name, count in Counter(run.outcome for run in runs).most_common())
    period = f" in the last {terminal.plural(days, 'day')}" if days else ""
    cut = f" The newest {len(shown):,} are shown; --limit 0 shows all." if len(shown) < len(runs) else ""
    print(f"\n{terminal.plural(len(runs), 'run')}{period}: {outcomes}.{cut}")
    if any(mark.counts and answers.key(mark) for run in shown for mark in run.marks):
        print(
            f"If your words were no complaint, dismiss them: {terminal.command('corrections', '--all', '--days', days)}"
        )
    terminal.next_step(f"see what to improve: {terminal.command('improve_skills', '--days', days)}")


def _row(run: Run) -> tuple[object, ...]:
    started = clock.parse(run.started).astimezone().strftime("%Y-%m-%d %H:%M")
    minutes, seconds = divmod(round(run.duration_ms / 1000), 60)
    time = f"{minutes}m {seconds:02}s" if minutes else f"{run.duration_ms / 1000:.1f}s"
    why = one_line(_reasons(run)[0], 100) if run.marks and run.outcome != "success" else ""
    route = f"{run.route} (Codex)" if run.host == "codex" else run.route
    return run.id[:8], started, run.skill, route, time, run.tool_calls, run.outcome, why


def _explain_none(summary: catch_up.Summary, skill: str | None, older: int, days: int) -> None:
    of = f" of {one_line(skill)}" if skill else ""
    if older:
        print(f"No runs{of} in the last {terminal.plural(days, 'day')}; {older:,} before that.")
        terminal.next_step(terminal.command("runs", *(["--skill", skill] if skill else []), "--days", 0))
    elif not summary.collecting:
        print(f"No runs{of}: collection is off.")
        terminal.next_step('set "collect" to true in ' + paths.shorten(settings.locations()[0]))
    elif skill:
        print(f"No runs{of}.")
        terminal.next_step(f"see the names that did run: {terminal.command('runs', '--days', 0)}")
    else:
        homes = [paths.config_dir() / "projects", *filter(Path.is_dir, [paths.codex_dir()])]
        print(
            f"No runs in {terminal.plural(summary.found, 'session')} under {' and '.join(map(paths.shorten, homes))}."
        )
        terminal.next_step("use a skill in Claude Code, or set CLAUDE_CONFIG_DIR if its files are elsewhere.")

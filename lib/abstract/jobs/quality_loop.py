"""Raise a skill's review score with mechanical fixes: show the diff, and with --yes, write it.

Exits 0 only if every skill reaches --min-score and passes its tests. With --brief, `passed`
says that instead. A preview runs no tests.
"""

from __future__ import annotations

import argparse
import sys
from functools import partial

from abstract import interrupts, store, terminal
from abstract.errors import AbstractError
from abstract.improve.learnings import recording
from abstract.jobs import _options
from abstract.plan import reader
from abstract.quality import brief, display, loop
from abstract.review import selection
from abstract.skill import discovery

EXAMPLE = '.claude/skills/deploy --min-score 9 --test "bats tests" --yes'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a skill, agent or command, or a folder of them")
    add("--min-score", type=_options.number, default=loop.THRESHOLD, metavar="N", help="stop at this score (8.0)")
    add(
        "--test",
        default="",
        metavar="CMD",
        help="with --yes, run this in the skill's folder; revert a round that fails",
    )
    add(
        "--test-timeout",
        type=_options.number,
        default=loop.TEST_TIMEOUT,
        metavar="SECONDS",
        help="how long the tests may take; 0 is no limit (600)",
    )
    add("--plan", metavar="PLAN", help="try this improvement plan as the first round")
    add("--yes", action="store_true", help="write the fixes")
    add("--brief", action="store_true", help="print short JSON for a model, and exit 0 whatever the score")
    _options.add_json(parser)


@interrupts.as_ctrl_c()
def run(args: argparse.Namespace) -> int:
    components = _components(args)
    plan = reader.read(args.plan) if args.plan else None
    if plan and not plan.items:
        raise AbstractError(f"{args.plan} has no items", f"Check it with: {terminal.command('parse_plan', args.plan)}")
    options = loop.LoopOptions(args.min_score, args.yes, args.test, args.test_timeout, plan)
    alone = len(components) == 1
    if args.brief and args.yes and not alone:
        raise AbstractError("--brief would hide some of the changes to these skills", "Give one skill, or use --json.")
    results = [
        loop.run(component, options, partial(_after_round, component.name, alone and not (args.json or args.brief)))
        for component in (components if alone else terminal.progress(components, "Improving", len(components)))
    ]
    if args.brief:
        terminal.print_json(brief.shortened(display.as_json(results, args.min_score, args.yes)))
        return 0  # with any other code, the host keeps only 10,000 characters of the output
    if args.json:
        terminal.print_json(display.as_json(results, args.min_score, args.yes))
    else:
        shown = partial(display.report, results[0]) if alone else partial(display.summary, results)
        print(shown(args.min_score, args.yes))
        terminal.next_step(_next_step(results, args))
    return int(not all(result.passed for result in results))


def _components(args: argparse.Namespace) -> list[discovery.Component]:
    if args.min_score > 10:
        raise AbstractError(f"--min-score is {args.min_score:g}, but scores are out of 10", "Give 0 to 10.")
    if args.plan and len(args.paths) > 1:
        raise AbstractError("a plan is for one skill", "Give --plan with one path.")
    return [discovery.at(args.paths[0])] if args.plan else selection.select(args.paths).components


def _after_round(name: str, show: bool, played: loop.Round) -> None:
    if played.change and played.state == "kept":
        with store.connect() as db:
            recording.record_applied(db, played.change)
    if show:
        print(display.progress(name, played), file=sys.stderr, flush=True)


def _next_step(results: list[loop.LoopResult], args: argparse.Namespace) -> str:
    if not args.yes and any(result.diff for result in results):
        defaults = {"min_score": loop.THRESHOLD, "test": "", "test_timeout": loop.TEST_TIMEOUT, "plan": None}
        given = {name: getattr(args, name) for name in defaults if getattr(args, name) != defaults[name]}
        flags = [word for name, value in given.items() for word in (f"--{name.replace('_', '-')}", value)]
        state = "nothing is written or tested yet" if args.test else "nothing is written yet"
        return f"{state}. To apply this diff: {terminal.command('quality_loop', *args.paths, *flags, '--yes')}"
    kept = [
        played.change.id for result in results for played in result.rounds if played.change and played.state == "kept"
    ]
    back = f" To take back the last change: {terminal.command('undo', kept[-1], '--yes')}" if kept else ""
    if not all(result.is_finished for result in results):
        return f"the rest needs judgement, which /abstract:quality-loop brings.{back}"
    untested = " The tests run only with --yes." if args.test and not args.yes else ""
    return f"nothing, or ask for more with a higher --min-score.{untested}{back}"

"""Run a skill's eval cases on its text before and after a plan, in scratch copies.

The runs go through `claude plugin eval` and cost money, so without --yes this only says what it would run.
Exits 0 if the plan does better or the same, 1 if it does worse, and 4 for no measurement.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from abstract import interrupts, terminal
from abstract.changes import applier, targets
from abstract.errors import AbstractError
from abstract.jobs import _options, _plan_options
from abstract.plan import reader
from abstract.verify import comparison, display, trial
from abstract.verify.runner import TrialOptions
from abstract.verify.trial import Trial

EXAMPLE = "improvement-plan-deploy.md --skill .claude/skills/deploy --max-cost 2 --yes"

_EXIT_CODES = {comparison.WORSE: 1, comparison.NO_MEASUREMENT: 4}
_MOST_RUNS = 50
_RUN_FLAGS = ("cases", "all", "runs", "max_cost", "model", "allow_tools", "scaffold", "reports")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _plan_options.add_plan(parser)
    add = parser.add_argument
    add("--cases", metavar="DIR", type=Path, help="the folder of cases (the skill's own)")
    add("--all", action="store_true", help="run trigger cases even if the description does not change")
    add("--runs", metavar="N", type=_options.count, help="runs of each case on each text (the case's own, or 3)")
    add("--max-cost", metavar="USD", type=_options.number, default=5.0, help="the cost cap for all the runs (5)")
    add("--model", help="the model for the runs (each case's own, or Claude Code's default)")
    add("--allow-tools", metavar="TOOL", action="append", default=[], help="grant Write, say, to cases that ask for it")
    add("--scaffold", action="store_true", help="run the cases' scaffold scripts, as you and outside any sandbox")
    add("--reports", metavar="DIR", type=Path, help="keep Claude Code's report of each case here")
    add("--yes", action="store_true", help="run the cases, and spend up to the cap")
    _options.add_json(parser)


@interrupts.as_ctrl_c()  # which stops the spending
def run(args: argparse.Namespace) -> int:
    if not args.max_cost or not (args.runs is None or 0 < args.runs <= _MOST_RUNS):
        raise AbstractError(f"--max-cost must be over 0, and --runs from 1 to {_MOST_RUNS}", "Nothing was run.")
    plan = reader.read(args.plan)
    target = targets.find(plan, args.skill, Path(args.plan))
    # Only copies change, so what the user could allow when applying the plan is no reason not to try it.
    preview = applier.prepare(
        plan, target, root=args.root, only=args.only, keep=True, allow_growth=True, allow_loss=True
    )
    reports = args.reports.absolute() if args.reports else None
    options = TrialOptions(args.max_cost, args.runs, args.model, args.allow_tools, args.scaffold, reports)
    result = trial.prepare(preview, options, args.cases.absolute() if args.cases else None, args.all)
    if args.yes and result.verdict is None:
        result = trial.run(result)
    if args.json:
        terminal.print_json({**display.as_json(result), "next": _next_step(result, args)})
    else:
        print(display.as_text(result))
        terminal.next_step(_next_step(result, args))
    return _EXIT_CODES.get(result.verdict or "", 0)


def _next_step(result: Trial, args: argparse.Namespace) -> str:
    if not result.rows:
        export = terminal.command("export_evals", result.preview.target.component.path)
        return f"write cases that try its instructions, or make some from its real runs: {export}"
    if result.verdict is None:
        flags = _plan_options.repeated(args, *_RUN_FLAGS)
        return f"nothing has been spent. To run them: {terminal.command('verify_plan', *flags, '--yes')}"
    if result.verdict == comparison.WORSE:
        return "do not apply this plan. Redraft it, or try its items one at a time with --only."
    if result.verdict == comparison.NO_MEASUREMENT:
        return "remove the cause and run this again. This is neither a pass nor a failure."
    return f"see the diff, and apply it: {terminal.command('apply_plan', *_plan_options.repeated(args))}"

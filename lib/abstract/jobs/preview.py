"""Run a job that can write, in the form in which it only shows what it would do.

It refuses --yes and every other flag that would write, run or record something, so it can be
approved in advance. The job's own arguments follow its name.
"""

from __future__ import annotations

import argparse
import importlib

from abstract.errors import AbstractError

EXAMPLE = "apply_plan improvement-plan-deploy.md --skill deploy --bump patch"

# The arguments that, without --yes, change only what is shown. One that a job gains later is refused until listed.
HARMLESS = {
    "apply_plan": "plan skill root only bump commit expect allow_growth allow_loss keep json",
    "quality_loop": "paths min_score test test_timeout plan brief json",
    "reapply": "change json",
    "undo": "change commit skill json",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("job", choices=HARMLESS, metavar="JOB", help=f"one of {', '.join(HARMLESS)}")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, metavar="ARGUMENTS", help="those of the job")
    parser.set_defaults(parser_class=type(parser))


def run(args: argparse.Namespace) -> int:
    job = importlib.import_module(f"abstract.jobs.{args.job}")
    parser = args.parser_class(prog=f"{args.job}.py", description=job.__doc__, allow_abbrev=False)
    job.add_arguments(parser)
    given = parser.parse_args(args.arguments)
    for name, value in vars(given).items():
        if name not in HARMLESS[args.job].split() and value != parser.get_default(name):
            flag = f"--{name.replace('_', '-')}"
            raise AbstractError(f"a preview takes no {flag}", f"Once the user agrees, run {args.job}.py itself.")
    given.is_preview = True
    code: int = job.run(given)
    return code

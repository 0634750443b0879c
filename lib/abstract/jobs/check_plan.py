"""Say whether a work plan is valid, and whether it is done.

Prints a JSON report. Exit 0: valid and done; 1: valid, not done; 2: not valid; 3: the plan cannot be read;
4: bad usage or a crash, which is no verdict. Warnings never change the exit code.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from abstract import files, terminal
from abstract.errors import UnreadableFile
from abstract.workplan import check, destinations, document

EXAMPLE = "--plan .abstract/issues/42/specs/plan.md --out .abstract/issues/42/context/plan-check.json"
USAGE_EXIT = CRASH_EXIT = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plan", required=True, metavar="FILE", help="the plan")
    parser.add_argument("--out", type=_withdrawn, metavar="REPORT", help="also write the report here, whatever it says")


def run(args: argparse.Namespace) -> int:
    path = Path(args.plan)
    if args.out:
        destinations.check_report(path, args.out)
    try:
        report = {**check.report(document.read(path), path), "plan": args.plan}
    except UnreadableFile as error:
        report = {"error": str(error), "plan": args.plan}
    if args.out:
        files.write_json(args.out, report)
    terminal.print_json(report)
    return 3 if "error" in report else 2 if not report["valid"] else 0 if report["done"] else 1


def _withdrawn(name: str) -> Path:
    """Void an earlier `done: true` as soon as the flag is read, so that not even bad usage or a crash leaves it."""
    path = Path(name)
    earlier = destinations.earlier_report(path)
    if earlier and earlier.get("done"):
        files.write_json(path, {"error": "the last check did not finish", "plan": earlier.get("plan")})
    return path

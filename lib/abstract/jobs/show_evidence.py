"""Show the evidence behind a draft plan, what has been tried before, and the skill's text."""

from __future__ import annotations

import argparse
from pathlib import Path

from abstract import terminal
from abstract.improve.drafting import briefing

EXAMPLE = "PLAN"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", type=Path, metavar="PLAN", help="a draft plan from improve_skills or fix_workflow")


def run(args: argparse.Namespace) -> int:
    print(briefing.render(args.plan.expanduser()))
    terminal.next_step(briefing.next_step(args.plan))
    return 0

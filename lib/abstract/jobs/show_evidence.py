"""Show the evidence behind a draft plan, what has been tried before, and the skill's text."""

from __future__ import annotations

import argparse
from pathlib import Path

from abstract import terminal
from abstract.improve.drafting import briefing, drafts

EXAMPLE = "PLAN"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "plan", type=Path, metavar="PLAN", help="a draft plan, or a proposal that is to be drafted again"
    )


def run(args: argparse.Namespace) -> int:
    given = args.plan.expanduser()
    plan = drafts.plan_of(given)
    earlier = [briefing.earlier(given)] if plan != given else []
    print(briefing.render(plan), *earlier, sep="\n\n")
    terminal.next_step(briefing.next_step(plan))
    return 0

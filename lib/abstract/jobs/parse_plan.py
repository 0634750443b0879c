"""Read an improvement plan and print it as JSON, with its problems and which items a script can apply.

Exits 0 for any plan that can be read, whatever its problems, unless --strict is given.
"""

from __future__ import annotations

import argparse

from abstract import terminal
from abstract.plan import reader
from abstract.plan.model import PRIORITIES

EXAMPLE = "improvement-plan-deploy.md"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN", help="the plan file, or - for standard input")
    parser.add_argument("--strict", action="store_true", help="exit 1 if the plan has problems")
    parser.add_argument("--json", action="store_true", help="print JSON, as it does anyway")


def run(args: argparse.Namespace) -> int:
    plan = reader.read(args.plan)
    items = [
        {"number": number, **item._asdict(), "file": item.file._asdict() if item.file else None}
        for number, item in enumerate(plan.items, 1)
    ]
    terminal.print_json(
        {
            "skill": plan.skill,
            "context": dict(plan.context),
            "summary": dict(plan.summary),
            **{priority: [item for item in items if item["priority"] == priority] for priority in PRIORITIES},
            "quick_wins": plan.quick_wins,
            "time": dict(plan.time),
            "expected_score": dict(plan.expected_score),
            "problems": [problem._asdict() for problem in plan.problems],
        }
    )
    return int(args.strict and bool(plan.problems))

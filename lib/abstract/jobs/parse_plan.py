"""Read an improvement plan and print it as JSON, with its problems and which items a script can apply.

Exits 0 for any plan that can be read, whatever its problems, unless --strict is given.
"""

from __future__ import annotations

import argparse

from abstract import terminal
from abstract.plan import reader
from abstract.plan.model import PRIORITIES, Item

EXAMPLE = "improvement-plan-deploy.md"

_LONG_TEXTS, _BRIEF = ("current", "suggested", "reason", "notes"), 120


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN", help="the plan file, or - for standard input")
    parser.add_argument("--strict", action="store_true", help="exit 1 if the plan has problems")
    parser.add_argument("--brief", action="store_true", help="give only the start of each long text")
    parser.add_argument("--json", action="store_true", help="print JSON, as it does anyway")


def run(args: argparse.Namespace) -> int:
    plan = reader.read(args.plan)
    items = [_item_json(number, item, args.brief) for number, item in enumerate(plan.items, 1)]
    terminal.print_json(
        {
            "skill": plan.skill,
            # First, since a host shows only the start of a long output.
            "problems": [problem._asdict() for problem in plan.problems],
            "context": dict(plan.context),
            "summary": dict(plan.summary),
            **{priority: [item for item in items if item["priority"] == priority] for priority in PRIORITIES},
            "quick_wins": plan.quick_wins,
            "time": dict(plan.time),
            "expected_score": dict(plan.expected_score),
        }
    )
    return int(args.strict and bool(plan.problems))


def _item_json(number: int, item: Item, brief: bool) -> dict[str, object]:
    starts = {name: terminal.clip(getattr(item, name), _BRIEF) for name in _LONG_TEXTS if brief}
    return {"number": number, **item._asdict(), "file": item.file._asdict() if item.file else None, **starts}

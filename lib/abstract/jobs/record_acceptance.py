"""List the outcomes that finished work promised, or record the stakeholder's review of them.

The decision follows from the review: `rejected` if an outcome is not met, else `unconfirmed` if one could not be
verified, else `accepted`. Exit 0 once it is recorded, whatever it is; 1 if the work is not done or the review has gaps.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from abstract import markup, paths, schemas, terminal
from abstract.jobs import _json_input
from abstract.workplan import acceptance

EXAMPLE = ".abstract/issues/42/specs/plan.md --review review.json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("work", type=Path, metavar="FILE", help="a done plan, or .context/complete-summary-N.md")
    parser.add_argument("--review", metavar="JSON", help="a verdict and evidence per outcome; - reads standard input")


def run(args: argparse.Namespace) -> int:
    if args.review is None:
        plan = acceptance.finished_plan(args.work)
        outcomes = [f"{at}. {text}" for at, text in enumerate(acceptance.criteria(plan) if plan else [], 1)]
        print(markup.printable("\n".join(outcomes)) or "No outcomes are listed. Take them from what the file promises.")
        terminal.next_step(f"judge each, then {terminal.command('record_acceptance', args.work, '--review', 'FILE')}")
        return 0
    review, name = _json_input.read(args.review)
    schemas.check("acceptance_review", review, name)
    record = acceptance.record(args.work, review)
    print(f"Decision: {record['decision']}. Recorded in {paths.shorten(acceptance.location(args.work))}.\n")
    rows = [(each["number"], each["verdict"].replace("_", " "), each["outcome"]) for each in record["criteria"]]
    print(terminal.table(("#", "Verdict", "Outcome"), rows))
    terminal.next_step("the retrospective, with the self-improvement skill.")
    return 0

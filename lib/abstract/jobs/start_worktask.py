"""Find a worktask's plan, or gather the context for writing one.

An issue's context comes from `gh` where that works. A sentence gets a local number. Prints JSON, whose `state` is
`resume` (a plan exists), `ready` (the context is gathered) or `ask` (only the user can say what the issue is).
"""

from __future__ import annotations

import argparse
import os
import re
from pathlib import Path

from abstract import files, paths, terminal
from abstract.errors import AbstractError
from abstract.workplan import context, document, links, worktasks

EXAMPLE = "42"

# A copied link may go on to a comment.
_NUMBERED = re.compile(r"(?:(?i:issue\s+)?#?|(https://\S+/issues/))([0-9]{1,17})(?(1)(?:[/?#]\S*)?)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "task", nargs="+", metavar="ISSUE|SENTENCE", help="a number, an issue's URL or words; - reads standard input"
    )


def run(args: argparse.Namespace) -> int:
    words = (files.read_stdin() if args.task == ["-"] else " ".join(args.task)).strip()
    if not words:
        raise AbstractError("no worktask was named", "Give an issue number, or a sentence that says what is wanted.")
    project = paths.project_dir()
    base = worktasks.base(project)
    numbered = _NUMBERED.fullmatch(words)
    issue = int(numbered[2]) if numbered else _local_number(words, base)
    reference = numbered[1] + numbered[2] if numbered and numbered[1] else issue
    plan, gathered = links.plan_of(base, issue), context.location(base, issue)
    state, why = "resume" if os.path.lexists(plan) else "ready", ""
    if state == "ready" and not context.described(gathered):
        try:
            known = context.from_tracker(reference, project, base) if numbered else context.from_words(issue, words)
        except AbstractError as error:
            known, state, why = context.unknown(issue), "ask", str(error)
        files.write_json(gathered, known)
    places = {"plan_path": plan, "context_path": gathered, "report_path": links.report_of(plan)}
    terminal.print_json({"issue": issue, "state": state, "why": why, **{key: str(at) for key, at in places.items()}})
    return 0


def _local_number(words: str, base: Path) -> int:
    """The same sentence again means the same worktask, until that is closed."""
    body = context.from_words(0, words)["issue"]["body"]
    for folder in base.glob("*"):
        issue = document.number(folder.name) or 0
        if (
            issue >= worktasks.FIRST_LOCAL_NUMBER
            and context.described(context.location(base, issue)).get("body") == body
        ):
            plan = links.plan_of(base, issue)
            if not plan.exists() or worktasks.is_active(plan):
                return issue
    return worktasks.allot(base)

"""Write an issue's work plan from its context file and a draft. It never overwrites a plan.

The draft is Markdown in the template's shape. This sets the front matter, the link to the parent's plan, the now mark
and the log. With a plan already on disk it only checks that one. Prints the paths of the plan and the report.
"""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from abstract import files, markup, paths, terminal
from abstract.errors import AbstractError
from abstract.workplan import check, context, creation, destinations, document, links, saving, worktasks

EXAMPLE = "--context .abstract/issues/42/context/plan-context.json --draft .abstract/issues/42/context/draft.md"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--context", required=True, type=Path, metavar="FILE", help="the plan context, YAML or JSON")
    parser.add_argument("--draft", type=Path, metavar="FILE", help="the plan's words; not needed if a plan exists")
    parser.add_argument("--plan", type=Path, metavar="FILE", help="where it goes (<plans>/<issue>/specs/plan.md)")
    parser.add_argument("--out", type=Path, metavar="REPORT", help="the report (<issue>/context/plan-check.json)")


def run(args: argparse.Namespace) -> int:
    known = context.load(args.context)
    path = args.plan or links.plan_of(worktasks.base(paths.project_dir()), int(known["issue"]["number"]))
    path = Path(known.get("existing_plan") or path)
    out = args.out or links.report_of(path)
    destinations.check_plan(path)
    destinations.check_report(path, out)
    with saving.lock():
        created = not (known.get("existing_plan") or os.path.lexists(path))
        if created and not args.draft:
            raise AbstractError(f"there is no plan at {path} yet", "Write a draft from the template, and give --draft.")
        if created:
            plan = creation.compose(files.read_text(args.draft, document.MAX_BYTES), known, path)
            files.write_atomic(path, "".join(plan.lines))
    report = check.report(document.read(path), path)
    files.write_json(out, report)
    for line in check.remarks(report):
        terminal.notice(markup.printable(line))
    terminal.print_json({"plan_path": str(path), "report_path": str(out), "created": created})
    return 0 if report["valid"] else 1

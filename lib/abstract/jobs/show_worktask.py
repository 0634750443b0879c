"""Show a worktask as a tree (goal, done, now, next), or list the project's worktasks."""

from __future__ import annotations

import argparse
from pathlib import Path

from abstract import markup, paths, settings, terminal
from abstract.errors import AbstractError, UnreadableFile
from abstract.workplan import acceptance, check, context, document, links, status, worktasks

EXAMPLE = "42"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("issue", nargs="?", metavar="ISSUE", help="its number; the default is the one active worktask")
    which.add_argument("--plan", type=Path, metavar="FILE", help="a plan anywhere")
    which.add_argument("--all", action="store_true", help="list them all")


def run(args: argparse.Namespace) -> int:
    project = paths.project_dir()
    if args.issue:
        issue = document.number(args.issue.lstrip("#"))
        if issue is None:
            raise AbstractError(f"{args.issue!r} is not an issue number", "For a plan's path, use --plan.")
        if (gathered := context.location(worktasks.base(project), issue)) in worktasks.unplanned(project):
            return _list([], [gathered])
        return _show(links.plan_of(worktasks.base(project), issue))
    chosen = [args.plan] if args.plan else [] if args.all else worktasks.active(project)
    unplanned = [] if args.plan else worktasks.unplanned(project)
    if len(chosen) != 1:
        return _list(chosen or worktasks.plans(project), unplanned)
    if unplanned:
        terminal.notice(f"also started, with no plan yet: {', '.join(map(_name, unplanned))}")
    return _show(chosen[0])


def _list(plans: list[Path], unplanned: list[Path]) -> int:
    rows = [*map(_row, plans), *map(_unplanned_row, unplanned)]
    print(terminal.table(("Issue", "Status", "Done", "Goal"), rows) if rows else "This project has no worktasks.")
    terminal.next_step("start or resume one with /abstract:worktask <issue number or sentence>.")
    return 0


def _show(path: Path) -> int:
    plan = document.read(path)
    report, wants_review = check.report(plan, path), settings.load()["worktask"]["stakeholder"]
    if plan.header is not None:
        print("\n".join(status.tree(plan)), end="\n\n")
    print(markup.printable("\n".join([f"{paths.shorten(path)}: {_state(plan, path)}", *check.remarks(report)])))
    if not report["valid"]:
        terminal.next_step(f"fix those lines, then {terminal.command('check_plan', '--plan', path)}")
    elif not report["done"]:
        finish = terminal.command("update_plan", "--plan", path, "--finish", report["now"])
        terminal.next_step(f"when item {report['now']} is finished, {finish} --as built --note '…'")
    elif report["status"] == "done" and not acceptance.recorded(plan, path) and wants_review:
        terminal.next_step("have the abstract:stakeholder agent review it, unless that has been started already.")
    elif acceptance.recorded(plan, path) == "rejected":
        review = paths.shorten(acceptance.location(path))
        terminal.next_step(f"add an item for each outcome that {review} has as not met, which reopens the plan.")
    else:
        terminal.next_step("/improve-yourself learns from your edits to what was delivered.")
    return 0 if report["valid"] else 1


def _state(plan: document.WorkPlan, path: Path) -> str:
    if check.problems(plan, path):
        return "not valid"
    state = plan.value("status")
    return f"done, {acceptance.recorded(plan, path) or 'not reviewed'}" if state == "done" else state


def _row(path: Path) -> tuple[str, str, str, str]:
    name = _name(path)
    try:
        plan = document.read(path)
    except UnreadableFile as error:
        return name, "unreadable", "", error.problem
    progress = f"{len(plan.done)}/{len(plan.done) + len(plan.items)}"
    return name, _state(plan, path), progress, status.goal(plan).removeprefix(f"{name} — ")


def _unplanned_row(gathered: Path) -> tuple[str, str, str, str]:
    try:
        goal = str(context.described(gathered).get("title", ""))
    except UnreadableFile as error:
        goal = error.problem
    return _name(gathered), "no plan yet", "", goal


def _name(path: Path) -> str:
    return f"#{path.parent.parent.name}"

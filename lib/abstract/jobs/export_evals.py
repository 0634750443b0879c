"""Turn a skill's real runs into eval cases, redacted, and with --yes, write them.

A corrected or broken run becomes a regression case. Requests that loaded the skill, or should have, become trigger
cases, and those that went to its neighbours become near misses. Existing cases are never replaced.
"""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from abstract import interrupts, paths, store, terminal
from abstract.changes import targets
from abstract.changes.targets import Target
from abstract.errors import AbstractError
from abstract.improve import skill_runs
from abstract.improve.verdicts import model
from abstract.jobs import _options
from abstract.markup import one_line
from abstract.plan.model import Plan
from abstract.runs import catch_up
from abstract.runs.stored import history
from abstract.skill import discovery
from abstract.verify import export, harvest
from abstract.verify.cases import Case
from abstract.verify.export import Export

EXAMPLE = "deploy --days 0 --yes"

_MOST_OF_A_KIND = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("given", metavar="SKILL", nargs="?", help="a name, a skill's folder, or an agent's or command's file")
    add("--skill", metavar="SKILL", help="the same, as a flag")
    _options.add_days(parser)
    add("--top", metavar="N", type=_options.count, default=5, help="the most cases of each kind (5)")
    add("--skip", metavar="CASE", action="append", default=[], help="leave this case out")
    add("--out", metavar="DIR", type=Path, help="write here, rather than beside the skill")
    add("--yes", action="store_true", help="write the cases")
    _options.add_json(parser)


@interrupts.as_ctrl_c()
def run(args: argparse.Namespace) -> int:
    if bool(args.given) == bool(args.skill):
        raise AbstractError("name one skill", f"`{terminal.command('runs')}` shows those that have run.")
    if not 0 < args.top <= _MOST_OF_A_KIND:
        raise AbstractError(f"--top must be from 1 to {_MOST_OF_A_KIND}", "Each case costs money whenever it runs.")
    target = targets.resolve(targets.find(Plan(""), args.given or args.skill))
    found = _without(_cases(target, args.days, args.top), args.skip)
    out = Path(os.path.abspath(os.path.expanduser(args.out))) if args.out else None
    prepared = export.prepare(target, found, out, model.CASES_ONLY)
    written = bool(args.yes and prepared.new)
    change = export.write(prepared) if written else None
    if args.json:
        summary = {"skill": target.component.name, "folder": str(prepared.folder), "written": written}
        listed = [_as_json(case, case in prepared.new) for case in found]
        paths_written = [str(path) for path in prepared.texts]
        terminal.print_json({**summary, "change": change and change.id, "cases": listed, "files": paths_written})
    else:
        _show(target, prepared, written)
        if change:
            print(f"To take them back: {terminal.command('undo', change.id, '--yes')}")
        terminal.next_step(_next_step(prepared, written, args))
    return 0


def _cases(target: Target, days: int, most: int) -> list[Case]:
    """A project's skill takes near misses from that project alone, since its cases get committed there."""
    component = target.component
    with store.connect() as db:
        catch_up.show_skipped(catch_up.catch_up(db))
        # A model will be given these prompts, so none may come from another machine.
        runs = [run for run in history.load(db, days=days) if run.origin != "team"]
    known = [component, *(each for each in discovery.installed() if each.path != component.path)]
    own = skill_runs.gather(known, runs)[0].runs
    ids, projects = {run.id for run in own}, {str(target.project), *(run.project for run in own)}
    others = [run for run in runs if run.id not in ids and (not target.project or run.project in projects)]
    return harvest.gather(component, own, [run for run in others if run.skill != component.name], most)


def _without(found: list[Case], skipped: Sequence[str]) -> list[Case]:
    """A slip in a name must not let through the case that it was meant to hold back."""
    if unknown := set(skipped) - {case.name for case in found}:
        raise AbstractError(f"--skip names no case: {', '.join(sorted(unknown))}", "Run this without it to list them.")
    return [case for case in found if case.name not in skipped]


def _as_json(case: Case, new: bool) -> dict[str, object]:
    return {"name": case.name, "kind": case.kind, "prompt": case.prompt, "expected": case.expected, "new": new}


def _show(target: Target, prepared: Export, written: bool) -> None:
    already = f", and {len(prepared.present)} exported before" if prepared.present else ""
    name = terminal.paint(one_line(target.component.name), "bold")
    print(f"{name}: {terminal.plural(len(prepared.new), 'new case')}{already}")
    for case in prepared.new:
        print(f"\n{terminal.paint(case.name, 'cyan')}\n  prompt:  {case.prompt}\n  expects: {case.expected}")
    if prepared.new:
        beside = [path for path in prepared.texts if path.suffix == ".json"]
        places = ", ".join(one_line(paths.shorten(path)) for path in (prepared.folder, *beside))
        print(f"\n{'Written' if written else 'To be written'} to {places}")


def _next_step(prepared: Export, written: bool, args: argparse.Namespace) -> str:
    if written or (prepared.present and not prepared.new):
        verify = terminal.command("verify_plan", "PLAN", *(["--cases", args.out] if args.out else []))
        return f"test a plan on them with {verify}"
    if not prepared.new:
        further = ", or look further back with --days 0" if args.days else ""
        return f"its runs hold nothing to make a case of. Use the skill for a while{further}."
    flags = ["--days", args.days, "--top", args.top, *(["--out", args.out] if args.out else [])]
    flags += [word for name in args.skip for word in ("--skip", name)]
    again = terminal.command("export_evals", args.given or args.skill, *flags, "--yes")
    return f"read them for anything private (--skip CASE leaves one out). To write them: {again}"

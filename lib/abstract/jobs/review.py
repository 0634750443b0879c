"""Review skills, agents and commands: what stops them working, and two scores for how they are written.

Exits 1 on an error or a score under the minimum, and 2 if there is nothing to review. With no path, reviews what is
installed. The rules are in docs/rules.md.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

from abstract import markup, paths, terminal
from abstract.errors import AbstractError
from abstract.jobs import _options
from abstract.quality import fixable
from abstract.review import baseline, display, engine, formats, selection
from abstract.review.outcome import LibraryReview

EXAMPLE = ".claude/skills --min-score 8"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a skill, an agent or command, or a folder of them; or an installed one's name",
    )
    parser.add_argument(
        "--format", choices=("text", "json", "sarif", "github"), default="text", help="the form of the output (text)"
    )
    parser.add_argument("--json", action="store_const", const="json", dest="format", help="the same as --format json")
    parser.add_argument("--profile", choices=engine.PROFILES, help="portable is the Agent Skills specification")
    parser.add_argument("--min-score", type=_options.number, metavar="N", help="fail if any scores under N out of 10")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write a quality report and an improvement plan of each"
    )
    known = parser.add_mutually_exclusive_group()
    known.add_argument("--baseline", type=Path, metavar="FILE", help="leave out the findings accepted in FILE")
    known.add_argument("--write-baseline", type=Path, metavar="FILE", help="accept every present finding")
    parser.add_argument("-v", "--verbose", action="store_true", help="show notes too when reviewing several")


def run(args: argparse.Namespace) -> int:
    selected = selection.select(args.paths)
    chosen = selected.settings
    profile = args.profile or chosen["profile"]
    min_score = chosen["min_score"] if args.min_score is None else args.min_score
    if min_score > 10:
        raise AbstractError(f"the minimum score is {min_score:g}, but scores are out of 10", "Give 0 to 10.")
    reviews, library = engine.review_all(
        selected.components,
        profile=profile,
        rules=chosen["rules"],
        listing_budget=chosen["listing_budget"],
        is_installed=not args.paths,
    )
    outcome = LibraryReview(reviews, library, profile, min_score, args.strict)
    plans = []
    if args.out:
        from abstract.jobs import _review_files

        plans = _review_files.write(args.out, selected.components, outcome, chosen["rules"])
    if args.write_baseline:
        baseline.write(args.write_baseline, outcome.findings)
        terminal.notice(f"accepted {terminal.plural(len(outcome.findings), 'finding')} in {args.write_baseline}")
    if accepted := args.baseline or args.write_baseline:
        reviews, library, count = baseline.apply(accepted, reviews, library)
        outcome = outcome._replace(reviews=reviews, library=library, baselined=count)
    for line in _lines(outcome, args):
        print(line)
    if args.format == "text":
        terminal.next_step(_next_step(outcome, args.paths, plans))
    return 0 if outcome.passed else 1


def _lines(outcome: LibraryReview, args: argparse.Namespace) -> Iterator[str]:
    if args.format == "text":
        return display.as_text(outcome, args.verbose)
    if args.format == "json":
        return formats.as_json(outcome)
    here = Path.cwd()  # code scanning wants paths from the top of the repository
    root = paths.repository_root(here) or here
    return (formats.as_sarif if args.format == "sarif" else formats.as_github)(outcome, root)


def _next_step(outcome: LibraryReview, given: list[str], plans: list[Path]) -> str:
    if len(plans) == 1:
        return f"preview the plan's edits: {terminal.command('apply_plan', plans[0])}"
    worst = min(outcome.reviews, key=lambda review: review.score)
    if not worst.findings:
        return f"see how they fare in real runs: {terminal.command('improve_skills', *given)}"
    if any(finding.edit for finding in worst.findings):
        return f"write a plan with the exact edits: {terminal.command('review', worst.path, '--out', 'reviews')}"
    if not any(finding.rule in fixable.RULES for finding in worst.findings):
        import shlex

        request = f"/abstract:quality-loop {shlex.quote(markup.one_line(worst.path))} --min-score 10"
        return f"these fixes need judgement. In Claude Code, type: {request}"
    return (
        f"preview the fixes that a script can make: {terminal.command('quality_loop', worst.path, '--min-score', 10)}"
    )

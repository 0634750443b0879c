"""Record how many rows survived each stage of a retrospective. A file that is absent counts as 0."""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from abstract import terminal
from abstract.errors import AbstractError
from abstract.jobs import _retro_options
from abstract.retro import self_tests
from abstract.retro.datasets import counts, labels, storage, tsv

EXAMPLE = "--worktask-id=wt-7 --run-index=0 --context-set=set.txt --changes=c.tsv --mapped=m.tsv --appended=n.txt"
USAGE_EXIT = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _retro_options.add_worktask(parser, run_index=None)
    parser.add_argument("--context-set", metavar="FILE", help="what build_context_set printed")
    parser.add_argument("--changes", metavar="FILE", help="what detect_user_changes printed")
    parser.add_argument("--mapped", metavar="FILE", help="what map_and_filter printed")
    parser.add_argument("--appended", metavar="FILE", help="the --count-out of append_labels")
    parser.add_argument("--dry-run", action="store_true", help="print the counts and write no row")
    _retro_options.add_dataset(parser)
    _retro_options.add_self_test(parser)


def run(args: argparse.Namespace) -> int:
    if args.self_test:
        return self_tests.run("pipeline_counts")
    _retro_options.require(args, "worktask_id", "run_index", "context_set", "changes", "mapped", "appended")
    dataset = storage.resolve(args.dataset, args.plugin_data)
    appended = " ".join(_lines(args.appended)) or "0"
    if not re.fullmatch(r"[0-9]{1,15}", appended):
        raise AbstractError(f"{args.appended} does not hold one whole number", "Give the --count-out of append_labels.")
    context, changed, mapped = (len(_lines(name)) for name in (args.context_set, args.changes, args.mapped))
    found = counts.Counts(context, changed, mapped, int(appended))
    counts.record(found, labels.Worktask(args.worktask_id, args.run_index, args.stage), dataset, args.dry_run)
    stage, meaning = counts.emptied_by(found)
    if stage:
        terminal.notice(f"emptied at {stage}: {meaning}")
    if dataset.source == "fallback":
        terminal.notice("no plugin data folder is known (fallback), so no counts row was written")
    return 0


def _lines(name: str) -> list[str]:
    return tsv.read_list(Path(name)) if Path(name).exists() else []

"""Add classified edits to the label dataset. Adding the same ones again changes nothing.

Each row of the table is: path, target, category, confidence, added, removed, summary, with tabs between.
SELF_IMPROVE_LABELS=0 opts out.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from abstract import owned, paths, store, terminal
from abstract.jobs import _retro_options
from abstract.retro import self_tests
from abstract.retro.datasets import labels, storage

EXAMPLE = "--worktask-id=wt-7 --changes=classified.tsv --dataset=labels.jsonl"
USAGE_EXIT = 1
_COUNT = owned.Output("an earlier count", lambda text: text.strip().isdigit(), "Give --count-out another file.", True)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _retro_options.add_worktask(parser, run_index=0)
    parser.add_argument("--changes", metavar="FILE", help="the table (standard input)")
    parser.add_argument("--count-out", type=Path, metavar="FILE", help="write the number of new rows here")
    _retro_options.add_dataset(parser)
    _retro_options.add_self_test(parser)


def run(args: argparse.Namespace) -> int:
    if args.self_test:
        return self_tests.run("append_labels")
    _retro_options.require(args, "worktask_id")
    dataset = storage.resolve(args.dataset, args.plugin_data)
    if args.count_out:
        owned.check(args.count_out, _COUNT)
    appended = 0
    if labels.enabled():
        worktask = labels.Worktask(args.worktask_id, args.run_index, args.stage)
        rows = [labels.as_row(label, worktask) for label in labels.read_table(args.changes)]
        appended = labels.append(dataset, rows)
        with store.connect() as db, store.transaction(db):
            labels.save(db, rows, str(paths.project_dir()))
        terminal.notice(f"appended {appended} of {terminal.plural(len(rows), 'label')}")
    else:
        terminal.notice("SELF_IMPROVE_LABELS=0, so no label was recorded")
    if args.count_out:
        owned.write(args.count_out, f"{appended}\n", _COUNT)
    return 0

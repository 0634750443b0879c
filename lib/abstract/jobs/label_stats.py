"""Count the labels by target and category, and say what recurs."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from abstract import paths, store, terminal
from abstract.jobs import _options, _retro_options
from abstract.retro import self_tests
from abstract.retro.datasets import labels, storage

EXAMPLE = "--dataset=labels.jsonl --min-count=2"
USAGE_EXIT = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _retro_options.add_dataset(parser)
    parser.add_argument("--stored", action="store_true", help="count the store's copy instead, with imported labels")
    parser.add_argument("--format", choices=("table", "json"), default="table", help="the form of the output (table)")
    parser.add_argument(
        "--min-count",
        type=_options.count,
        default=3,
        metavar="N",
        help="report what has at least N labels as recurring; 0 is off (3)",
    )
    _retro_options.add_self_test(parser)


def run(args: argparse.Namespace) -> int:
    if args.self_test:
        return self_tests.run("label_stats")
    rows, source = _load(args)
    stats = labels.statistics(rows, args.min_count)
    if args.format == "json":
        terminal.print_json(stats)
    elif stats["total"]:
        _show(stats)
    else:
        print(f"no labels yet ({paths.shorten(source)})")
        terminal.next_step("/improve-yourself, after you have edited something that a skill delivered")
    return 0


def _load(args: argparse.Namespace) -> tuple[list[dict[str, Any]], Path]:
    if args.stored:
        with store.connect() as db:
            return labels.load(db), store.location()
    dataset = storage.resolve(args.dataset, args.plugin_data)
    storage.warn_of_fallback(dataset)
    return storage.read(dataset.labels), dataset.labels


def _show(stats: dict[str, Any]) -> None:
    gate = stats["taxonomy"]
    print(f"labels: {stats['total']}  worktasks: {stats['worktasks']}")
    print(f"taxonomy trigger: {gate['rows']}/{gate['threshold']} rows — {'READY' if gate['ready'] else 'not yet'}")
    for kind, many in (("target", "targets"), ("category", "categories")):
        recurring = stats["recurring"][many]
        note = f"recurring (>={stats['recurrence_threshold']})"
        rows = [(count, name, note if name in recurring else "") for name, count in stats[f"by_{kind}"].items()]
        print("\n" + terminal.table(("labels", f"by {kind}", ""), rows, right=["labels"]))
    terminal.next_step(terminal.command("improve_skills"))

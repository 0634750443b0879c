"""Add teammates' bundles, so that everyone's runs of a version count in its verdict.

Every file is checked first, and if one is refused nothing is imported. The order does
not matter, a second import is harmless, and your own records are never replaced.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from abstract import store, terminal
from abstract.errors import AbstractError
from abstract.jobs import _options
from abstract.team import bundle, merging

EXAMPLE = "team/first.jsonl team/second.jsonl"

_STATES = (merging.NEW, merging.UPDATED, merging.KNOWN)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a bundle that export_data wrote")
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    try:
        offer = merging.collect(record for path in args.files for record in bundle.read(path.expanduser()))
    except AbstractError as error:
        raise AbstractError(error.problem, f"Nothing was imported. {error.cure}") from None
    with store.connect() as db:
        counts = merging.merge(db, offer)
    if args.json:
        terminal.print_json({f"{kind}s": {state: counts[kind][state] for state in _STATES} for kind in bundle.TYPES})
        return 0
    header = ("Imported", "New", "Updated", "Known")
    rows = [(f"{kind}s", *(f"{counts[kind][state]:,}" for state in _STATES)) for kind in bundle.TYPES]
    print(terminal.table(header, rows, right=header[1:]))
    terminal.next_step(f"see the pooled verdicts with {terminal.command('verdicts')}")
    return 0

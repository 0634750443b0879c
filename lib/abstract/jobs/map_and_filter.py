"""Give each changed path to its owner by the path rules, and keep those whose owner took part.

Reads rows of path, added, removed; prints path, rule, target, added, removed. Discards are added to the file named by
LOG_OUT, or else go to standard error.
"""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from abstract import settings
from abstract.jobs import _retro_options
from abstract.retro import self_tests
from abstract.retro.datasets import run_log, tsv
from abstract.retro.owners import path_rules

EXAMPLE = "--context-set=set.txt --changes=changes.tsv"
USAGE_EXIT = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--context-set", metavar="FILE", help="what build_context_set printed")
    parser.add_argument("--changes", metavar="FILE", help="what detect_user_changes printed (standard input)")
    parser.add_argument("--dv-agent", metavar="PATH", help=f"who owns the code ({path_rules.DEFAULT_DV_AGENT})")
    _retro_options.add_self_test(parser)


def run(args: argparse.Namespace) -> int:
    if args.self_test:
        return self_tests.run("map_and_filter")
    _retro_options.require(args, "context_set")
    context = {tsv.unquote(line).removeprefix("./") for line in tsv.read_list(Path(args.context_set))}
    table = path_rules.table(settings.load()["retro"]["rules"])
    kept, discards = [], []
    for row in tsv.read(args.changes, ("path", "added", "removed")):
        path, added, removed = row.cells["path"], row.count("added"), row.count("removed")
        owner = path_rules.owner_of(path, table, context, args.dv_agent or path_rules.DEFAULT_DV_AGENT)
        if not path:
            raise row.fault("the path is empty")
        if row.cells["added"] == "-":
            discards.append(run_log.Discard(path, "binary"))
        elif owner.target:
            kept.append((path, owner.rule, owner.target, added, removed))
        else:
            discards.append(run_log.Discard(path, owner.reason))
    if os.environ.get("LOG_OUT"):
        run_log.add(Path(os.environ["LOG_OUT"]), run_log.discards(discards))
    elif discards:
        sys.stderr.write(run_log.discards(discards).lstrip())
    tsv.show(kept)
    return 0

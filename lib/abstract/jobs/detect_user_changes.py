"""Print path, added and removed for each file that the user has changed since delivery.

The diff goes to the file named by DIFF_OUT and the run log to LOG_OUT; both must be set. Exit 2 means no baseline.
"""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from abstract import owned, store, terminal
from abstract.changes import ledger
from abstract.errors import AbstractError
from abstract.retro import inputs
from abstract.retro.authorship import activity, detection, repository
from abstract.retro.datasets import run_log, tsv
from abstract.retro.owners import assign

EXAMPLE = "HEAD~3"
USAGE_EXIT = 1
_NO_BASELINE = 2
_DIFF = owned.Output(
    "an earlier diff", lambda text: text.startswith("diff --git "), "Give DIFF_OUT another file.", True
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ref", nargs="?", help="the baseline (the newest agent's commit, or what was delivered)")


def run(args: argparse.Namespace) -> int:
    if missing := [name for name in ("DIFF_OUT", "LOG_OUT") if not os.environ.get(name)]:
        raise AbstractError(f"{' and '.join(missing)} must be set", "Give each the path of a file to write.")
    diff, log = Path(os.environ["DIFF_OUT"]), Path(os.environ["LOG_OUT"])
    owned.check(diff, _DIFF)
    try:
        return _detect(args.ref, diff, log)
    except AbstractError as error:
        run_log.add(log, run_log.header("", ""), run_log.result("failed", str(error)))
        if not isinstance(error, repository.NoBaseline):
            raise
        terminal.notice(str(error))
        return _NO_BASELINE


def _detect(ref: str | None, diff: Path, log: Path) -> int:
    project = inputs.project_root()
    known = inputs.take(project, ref if repository.at(project) else None, to_compare=True)
    with store.connect() as db:
        found = detection.detect(project, known.repository, known.baseline, known.activity, ledger.load(db))
    if not known.repository and not found.authors:
        raise AbstractError(f"{project} is not in a git repository, and no delivery there is on record")
    if not known.baseline.commit and not found.authors:
        raise repository.NoBaseline(f"{project} has no commit yet, and no delivery there is on record")
    outputs = {os.path.realpath(diff), os.path.realpath(log)}
    changes = [change for change in found.changes if str(project / change.path) not in outputs]
    with activity.knowing_secrets(known.activity, found.paths):
        owned.write(diff, assign.unified_diff(changes), _DIFF)
    run_log.add(
        log,
        run_log.header(known.baseline_id, known.head),
        run_log.discards(found.discards) if found.discards else "",
        run_log.result("changes" if changes else "no-changes"),
    )
    tsv.show((change.path, *change.counts) for change in changes)
    return 0

"""List the skills, commands, agents, hooks and scripts that took part in this project's work, one path a line.

It reads the ledger (LEDGER_JSON), the reports in CONTEXT_DIR, the Agent: trailers around BASELINE_SHA, the audit log
(AUDIT_LOG) and the transcripts. Each variable is optional. A path is relative to its own plugin, or to the project.
"""

from __future__ import annotations

import argparse
import os

from abstract import terminal
from abstract.retro import inputs
from abstract.retro.authorship import repository
from abstract.retro.datasets import tsv

EXAMPLE = "> set.txt"
USAGE_EXIT = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Its inputs are environment variables."""


def run(args: argparse.Namespace) -> int:
    project = inputs.project_root()
    try:
        known = inputs.take(project, os.environ.get("BASELINE_SHA"))
    except repository.NoBaseline as error:
        terminal.notice(f"BASELINE_SHA is left out: {error}")
        known = inputs.take(project, None)
    found = inputs.participants(known, inputs.ledger(project)).found
    tsv.show([target] for target in sorted(found) if found[target].file)
    if not found:
        terminal.notice("no ledger, report, trailer, audit log or transcript names anything that is installed here")
    return 0

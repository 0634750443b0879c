"""Check edits against a draft plan's evidence, and show the proposal with its diff.

The edits are a plan of at most four items that each cite an evidence id. They are saved
beside the draft, ready for apply_proposals. No skill is changed.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from abstract import terminal
from abstract.changes import bumping
from abstract.improve.drafting import drafts, presenting, proposals
from abstract.plan import reader

EXAMPLE = "PLAN edits.md --bump patch"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", type=Path, metavar="PLAN", help="a draft plan from improve_skills or fix_workflow")
    parser.add_argument("edits", nargs="?", default="-", metavar="EDITS", help="a file of edits (standard input)")
    parser.add_argument("--bump", choices=bumping.LEVELS, default="patch", help="how to raise the version (patch)")
    parser.add_argument("--allow-growth", action="store_true", help="let the skill grow past the token limit")


def run(args: argparse.Namespace) -> int:
    draft = args.plan.expanduser().absolute()
    drafts.load(draft)  # name a wrong path before waiting for input
    proposal = proposals.make(draft, reader.read(args.edits), args.bump, args.allow_growth)
    lines = [f"Proposal: {proposal.path}", f"Bump: {args.bump}", f"Digest: {proposal.preview.digest}"]
    print(presenting.render(proposal), "", *lines, f"Choice: {proposal.handle}", sep="\n")
    keep = ["--keep"] * proposal.preview.target.in_cache
    apply = terminal.command("apply_proposals", proposal.handle, *keep, "--commit", "--yes")
    terminal.next_step(f"if the user agrees to this diff: {apply}")
    return 0

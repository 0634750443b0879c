"""How much survived each stage, so that an empty result is never taken for a clean one."""

from __future__ import annotations

import sys
from typing import NamedTuple

from abstract.retro.datasets import labels, storage


class Counts(NamedTuple):
    context_paths: int = 0
    changed_paths: int = 0
    mapped_rows: int = 0
    appended_rows: int = 0


def emptied_by(counts: Counts) -> tuple[str, str]:
    """The first stage that left nothing, and what that means. Both are empty if rows got through."""
    if counts.mapped_rows:
        return "", ""
    if not counts.changed_paths:
        also = "" if counts.context_paths else ", and no skill, command or agent is known to have taken part"
        return "changed_paths", f"no edit of yours was found{also}"
    if not counts.context_paths:
        return "context_paths", "files changed, but no skill, command or agent is known to have taken part"
    return "mapped_rows", "files changed, but no new edit belongs to a skill, command or agent that took part"


def record(counts: Counts, worktask: labels.Worktask, dataset: storage.Dataset, dry_run: bool) -> None:
    print("self-improve-counts:", *(f"{name}={count}" for name, count in zip(counts._fields, counts)), file=sys.stderr)
    store(counts, worktask, dataset, dry_run)


def store(counts: Counts, worktask: labels.Worktask, dataset: storage.Dataset, dry_run: bool) -> None:
    """Add a row to their dataset, unless it would land inside the project."""
    if dry_run or dataset.source == "fallback":
        return
    row = {
        "schema": "self-improve-counts/v1",
        "ts": labels.now(),
        "worktask_id": worktask.id,
        "run_index": worktask.run_index,
        "stage": worktask.stage,
        **counts._asdict(),
        "labels_enabled": labels.enabled(),
        "dataset_source": dataset.source,
    }
    storage.append(dataset.counts, lambda: [row])

"""Carry out a proposal that the user has seen and approved, with one commit."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from abstract import markup, skill_names
from abstract.changes import applier
from abstract.changes.ledger import Change
from abstract.changes.preview import Preview
from abstract.errors import Refused
from abstract.retro import records, stored_edits
from abstract.retro.authorship.repository import APPLIED_SUBJECT
from abstract.retro.datasets import labels, storage
from abstract.retro.proposals import learnings_file, proof
from abstract.retro.proposals.tasks import Task

_COMMIT_TYPES = {"accuracy": "fix", "completeness": "feat", "domain-knowledge": "feat"}


def prove(db: sqlite3.Connection, project: Path, task: Task, preview: Preview, given: Mapping[str, Any]) -> str:
    delivered = {}
    for hunk in task.hunks:
        text = records.delivered_text(db, project, task.run, hunk.path)
        is_owner = hunk.path == hunk.target and not (project / hunk.path).exists()
        delivered.update({} if text is None else {task.owner if is_owner else project / hunk.path: text})
    if not delivered:
        raise Refused("the delivered text is no longer on record, so the check cannot be tried", "Add it by hand.")
    roots = [task.root, *(project for path in delivered if not path.is_relative_to(task.root))]
    writes = [write for write in preview.writes if any(map(write.path.is_relative_to, roots))]
    return proof.show(proof.CheckTrial(given["check"]["command"], task.target, writes, delivered, roots))


def apply(db: sqlite3.Connection, project: Path, task: Task, preview: Preview) -> Change:
    entry = task.entry
    change = applier.apply(preview, commit=True, message=_message(task, preview))
    note = f"change {change.id}" + (f", commit {change.commit[:12]}" if change.commit else ", not committed")
    learnings_file.mark_applied(project, entry.number, note)
    learned = stored_edits.learned(db, str(project))
    unlearned = [each for each in task.hunks if each.id not in learned]  # after a dry run
    stored_edits.mark_learned(
        db, [stored_edits.of_hunk(project, each)._replace(category=entry.category) for each in unlearned]
    )
    stored_edits.mark_applied(db, str(project), [each.id for each in task.hunks], change.id)
    applied = ["applied" in each.fields for each in learnings_file.read(project).entries]
    row = {"ts": labels.now(), "actor": entry.agent, "action": "self_improvement_applied", "subject": entry.target}
    row_counts = {"applied_count": sum(applied), "skipped_count": applied.count(False), "result": "ok"}
    storage.append(project / ".context" / "logs" / "audit.jsonl", lambda: [{**row, **row_counts}])
    return change


def _message(task: Task, preview: Preview) -> str:
    entry = task.entry
    issue = f"#{task.worktask} " if task.worktask.isdigit() else ""
    scope = re.sub(r"[^\w.-]", "-", skill_names.bare(preview.target.component.name))
    return (
        f"{issue}{_COMMIT_TYPES.get(entry.category, 'refactor')}({scope}): {APPLIED_SUBJECT} — {entry.category}\n\n"
        f"Proposal #{entry.number} from .context/learnings.md\nTarget: {markup.one_line(entry.target)}\n"
        f"Confidence: {entry.confidence}\n\nAgent: {entry.agent}\nStage: ST\n"
    )

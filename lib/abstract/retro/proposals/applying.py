"""Turn one ticked proposal and an engineer's exact edits into a plan, for the applier to carry out."""

from __future__ import annotations

import os
import re
import sqlite3
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from abstract import files, markup
from abstract.changes import applier
from abstract.changes.ledger import Change
from abstract.changes.preview import Preview
from abstract.errors import AbstractError, Refused
from abstract.plan.model import Item, Location, Plan
from abstract.retro import inputs, pipeline, stored_edits
from abstract.retro.authorship.repository import APPLIED_SUBJECT
from abstract.retro.datasets import labels, storage
from abstract.retro.owners.assign import OwnedHunk
from abstract.retro.proposals import answer, closing, learnings_reader, learnings_writer, proof
from abstract.retro.proposals.learnings_reader import Learnings, ProposalEntry
from abstract.skill import plugins, source
from abstract.text import markdown

_COMMIT_TYPES = {"accuracy": "fix", "completeness": "feat", "domain-knowledge": "feat"}


class Task(NamedTuple):
    """`owner` is the participant's file, at its source if that is on this machine; `target` is the file to change."""

    entry: ProposalEntry
    run: str
    worktask: str
    owner: Path
    target: Path
    root: Path
    hunks: list[OwnedHunk]


def task_for(db: sqlite3.Connection, project: Path, found: Learnings, entry: ProposalEntry) -> Task:
    name = entry.fields.get("owner", "").strip("` ") or entry.target
    if reason := answer.forbidden(entry.target) or answer.forbidden(name):
        raise Refused(f"proposal #{entry.number} is not applied: {reason}")
    cited = closing.cited_hunks(db, project, found.run, entry.number)
    if cited:
        record = pipeline.load(db, project, found.run)
        places = record.owner_files
        worktask, hunks = record.worktask.id, [each for each in record.findings if each.id in cited]
    else:  # written by another tool, or the store was emptied
        staged = inputs.ledger(project)
        places = {key: each.file for key, each in inputs.participants(inputs.take(project, None), staged).found.items()}
        worktask, hunks = staged.id, []
    if not places.get(name):
        raise Refused(f"proposal #{entry.number} is for {name}, which took no part or was not found on this machine")
    owner = Path(os.path.realpath(source.locate(Path(places[name])).editable or places[name]))
    home = next((folder for folder in owner.parents if (folder / plugins.MANIFESTS).is_dir()), None)
    # A check of the project's output lives in the project, unless the owner's plugin has it or the edit was there.
    in_plugin = home and ((home / entry.target).exists() or not all((project / each.path).exists() for each in hunks))
    root = home if home and (in_plugin or name == entry.target) else project
    return Task(entry, found.run, worktask, owner, owner if name == entry.target else root / entry.target, root, hunks)


def prepare(task: Task, given: Mapping[str, Any], keep: bool, allow_growth: bool) -> Preview:
    entry = task.entry
    paths = [_resolve(task, edit.get("file")) for edit in given["edits"]]
    is_skill = task.owner.name.lower() == "skill.md"
    for path in paths:
        own = path == task.owner or (is_skill and path.is_relative_to(task.owner.parent))
        if reason := answer.forbidden(str(path)) or ("" if own or entry.is_mechanical else "it is not the target"):
            raise Refused(f"proposal #{entry.number} may not change {path}: {reason}")
    if entry.is_mechanical and "check" not in given:
        raise AbstractError("a mechanical proposal needs `check`", "Give the command that runs it, and `wired_in`.")
    title, reason = (
        markup.one_line(entry.fields.get("proposed edit", "").strip("`\n"), 120),
        entry.fields.get("rationale", ""),
    )
    seen = (markup.one_line(entry.fields.get("observed", "")),)
    items = [
        Item(title, "high", Location(str(path)), "", 0, current, new, reason, evidence=seen, delete=not new)
        for path, edit in zip(paths, given["edits"])
        for current, new in [(edit.get("current", "").strip("\n"), edit["suggested"].rstrip("\n"))]
    ]
    context = {"Issue": "user_edit", "Hypothesis": reason, "Kind of change": entry.category}
    is_prose = task.owner.suffix == ".md"
    touched = not entry.is_mechanical or task.owner in paths
    versioned = is_prose and touched and markdown.split_frontmatter(files.read_text(task.owner))[0] is not None
    asked = entry.fields.get("version bump", "").strip("` ").lower()
    bump = asked if asked in ("major", "minor", "patch") else learnings_writer.bump_for(entry.category)
    preview = applier.prepare(
        Plan("", tuple(items), context=context),
        task.owner,
        root=task.root if entry.is_mechanical or not is_prose else None,
        bump=bump if versioned else None,
        keep=keep,
        allow_growth=allow_growth or not is_prose,  # a script costs no tokens
    )
    preview.refusals.extend(f"edit {each.number} cannot be made: {each.reason}" for each in preview.skipped)
    if entry.is_mechanical and not preview.refusals:
        proof.require_wiring(task.target, _resolve(task, given["check"]["wired_in"]), preview.writes)
    return preview


def prove(db: sqlite3.Connection, project: Path, task: Task, preview: Preview, given: Mapping[str, Any]) -> str:
    delivered = {}
    for hunk in task.hunks:
        text = pipeline.delivered_text(db, project, task.run, hunk.path)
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
    learnings_reader.mark_applied(project, entry.number, note)
    learned = stored_edits.learned(db, str(project))
    unlearned = [each for each in task.hunks if each.id not in learned]  # after a dry run
    stored_edits.mark_learned(
        db, [pipeline.as_evidence(project, each)._replace(category=entry.category) for each in unlearned]
    )
    stored_edits.mark_applied(db, str(project), [each.id for each in task.hunks], change.id)
    applied = ["applied" in each.fields for each in learnings_reader.read(project).entries]
    row = {"ts": labels.now(), "actor": entry.agent, "action": "self_improvement_applied", "subject": entry.target}
    row_counts = {"applied_count": sum(applied), "skipped_count": applied.count(False), "result": "ok"}
    storage.append(project / ".context" / "logs" / "audit.jsonl", lambda: [{**row, **row_counts}])
    return change


def _resolve(task: Task, name: str | None) -> Path:
    """From the root of the project or plugin; a skill's own files may also be named from its folder."""
    if not name or name == task.entry.target:
        return task.target
    beside = task.owner.parent / name
    use_folder = not os.path.lexists(task.root / name) and (os.path.lexists(beside) or not task.entry.is_mechanical)
    return Path(os.path.realpath(beside if use_folder else task.root / name))


def _message(task: Task, preview: Preview) -> str:
    entry = task.entry
    issue = f"#{task.worktask} " if task.worktask.isdigit() else ""
    scope = re.sub(r"[^\w.-]", "-", preview.target.component.name.rpartition(":")[2])
    return (
        f"{issue}{_COMMIT_TYPES.get(entry.category, 'refactor')}({scope}): {APPLIED_SUBJECT} — {entry.category}\n\n"
        f"Proposal #{entry.number} from .context/learnings.md\nTarget: {markup.one_line(entry.target)}\n"
        f"Confidence: {entry.confidence}\n\nAgent: {entry.agent}\nStage: ST\n"
    )

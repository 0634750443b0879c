"""Close a retrospective: write the learnings file, the labels and the counts."""

from __future__ import annotations

import sqlite3
from pathlib import Path
from typing import Any

from abstract import files, markup, redaction, settings, store
from abstract.retro import records, stored_edits
from abstract.retro.datasets import counts, labels, run_log, storage
from abstract.retro.owners import assign
from abstract.retro.proposals import learnings_file, learnings_writer
from abstract.retro.proposals.answer import Answer, Classified
from abstract.retro.records import RetroRecord


def record_answer(
    db: sqlite3.Connection,
    project: Path,
    record: RetroRecord,
    answer: Answer,
    dataset: storage.Dataset,
    set_aside: bool,
) -> counts.Counts:
    log = run_log.location(project, record.name)
    offered_again = {finding.id for finding in record.findings}
    kept = [text for cited, text in _unanswered(db, project) if not cited or not offered_again.issuperset(cited)]
    learnings_file.replace(project, learnings_writer.render(record, answer, kept), record.name, set_aside)
    cited = [[hunk.finding.id for hunk in proposal.hunks] for proposal in answer.proposals]
    records.save_citations(db, project, record.name, cited)
    appended = 0 if record.dry_run else _label(db, project, record, answer, dataset)
    decisions = (f"- {hunk.finding.id} {hunk.category} {hunk.confidence}" for hunk in answer.hunks)
    run_log.add(log, run_log.section("Classification", decisions), run_log.result("learnings"))
    return finish(log, record.counts._replace(appended_rows=appended), record.worktask, dataset, record.dry_run)


def finish(
    log: Path, counted: counts.Counts, worktask: labels.Worktask, dataset: storage.Dataset, dry_run: bool
) -> counts.Counts:
    """What every path ends with."""
    files.write_atomic(log.with_suffix(".appended"), f"{counted.appended_rows}\n")
    counts.record(counted, worktask, dataset, dry_run)
    return counted


def edits_stand(db: sqlite3.Connection, project: Path, record: RetroRecord) -> bool:
    """Whether an unanswered proposal may still rest on an edit. It does not once its files are as delivered again."""
    unedited = {path for _, path in record.accepted}
    for run, number in filter(None, (entry.origin for entry, _ in learnings_file.unanswered(project))):
        cited = records.cited_hunks(db, project, run, number)
        findings = records.load(db, project, run).findings if cited else []
        if not cited or any(each.id in cited and each.path not in unedited for each in findings):
            return True
    return any(discard.reason == assign.LEARNED for discard in record.discards)


def _unanswered(db: sqlite3.Connection, project: Path) -> list[tuple[list[str], str]]:
    waiting = learnings_file.unanswered(project)
    return [(records.cited_hunks(db, project, *entry.origin) if entry.origin else [], text) for entry, text in waiting]


def _label(db: sqlite3.Connection, project: Path, record: RetroRecord, answer: Answer, dataset: storage.Dataset) -> int:
    """An edit is labelled once, so that an answer that is reworded and handed in again adds no row."""
    known = stored_edits.learned(db, str(project))
    rows: dict[str, dict[str, Any]] = {}
    for hunk in (hunk for hunk in answer.hunks if hunk.finding.id not in known and labels.enabled()):
        row = _row(hunk, record, "")
        row = _row(hunk, record, f" (line {hunk.finding.start})") if row["label_id"] in rows else row
        rows[row["label_id"]] = row
    appended = labels.append(dataset, list(rows.values())) if rows else 0
    with store.transaction(db):
        labels.save(db, rows.values(), str(project))
        if settings.load(project)["collect"]:
            stored_edits.mark_learned(db, [_as_stored(project, hunk) for hunk in answer.hunks])
    return appended


def _row(hunk: Classified, record: RetroRecord, suffix: str) -> dict[str, Any]:
    found, summary = hunk.finding, markup.one_line(hunk.summary) + suffix
    label = labels.Label(found.path, found.target, hunk.category, hunk.confidence, found.added, found.removed, summary)
    return labels.as_row(label, record.worktask._replace(id=found.worktask or record.worktask.id))


def _as_stored(project: Path, hunk: Classified) -> stored_edits.StoredEdit:
    summary = markup.one_line(redaction.redact(hunk.summary))
    edit = stored_edits.of_hunk(project, hunk.finding)
    return edit._replace(category=hunk.category, confidence=hunk.confidence, summary=summary)

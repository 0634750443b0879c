"""One retrospective: find who took part, find the user's edits, give each its owner, and record all that."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from abstract import files, redaction
from abstract._moved import keep_former_names
from abstract.changes import ledger
from abstract.retro import capture, inputs, plugin_edits, records, stored_edits
from abstract.retro.authorship import activity, contents, detection
from abstract.retro.datasets import counts, labels, run_log, tsv
from abstract.retro.owners import assign, path_rules, staged_work
from abstract.retro.owners.assign import OwnedHunk
from abstract.retro.owners.choosing import Scope
from abstract.retro.owners.participants import Finder
from abstract.retro.records import RetroRecord

_MOST_ACCEPTED = 20


class Request(NamedTuple):
    since: str | None = None
    kinds: Collection[str] = assign.KINDS
    filtered: bool = True
    dry_run: bool = False
    limit: int = 0
    worktask: str = ""  # only its work counts


def run(
    db: sqlite3.Connection,
    project: Path,
    log: Path,
    staged: staged_work.Ledger,
    task: labels.Worktask,
    request: Request,
) -> RetroRecord:
    known = inputs.take(project, request.since, to_compare=True)
    finder, applied = inputs.participants(known, staged, request.worktask), ledger.load(db)
    detected = detection.detect(project, known.repository, known.baseline, known.activity, applied)
    changes = detected.changes + plugin_edits.changes(known, finder.found.values(), applied)
    edited = {change.path for change in changes}
    with activity.knowing_secrets(known.activity, detected.paths):
        kept, discards = assign.assign(changes, finder, _scope(db, known, finder, staged, request))
        delivered, diff = _delivered(changes, kept), assign.unified_diff(changes)
        took_part = dict(finder.found)
        edits = [stored_edits.of_hunk(project, each) for each in (*kept, *assign.overwritten(detected, finder))]
    if not request.worktask and not staged.id and len(filed := {each.worktask for each in kept}) == 1:
        task = task._replace(id=filed.pop() or task.id)
    accepted = [
        (owner.target, path)
        for path, authors in detected.authors.items()
        for author in authors
        if path not in edited and (owner := finder.of_author(author)) and owner.target in took_part
    ]
    record = RetroRecord(
        log.stem,
        task,
        known.baseline_id,
        request.dry_run,
        sorted(took_part.values()),
        sorted(kept, key=lambda each: bool(each.rule))[: request.limit or None],
        detected.discards + discards,
        sorted(set(accepted))[:_MOST_ACCEPTED],
        counts.Counts(len(took_part), len(edited), len(kept)),
    )
    _write_log(log, known, record, changes)
    if changes:
        files.write_atomic(log.with_suffix(".diff"), diff)
    records.save(db, project, record, delivered)
    records.drop_old_texts(db, known.settings["retro"]["snapshot_days"])
    if not request.dry_run and known.settings["collect"]:
        stored_edits.keep(db, str(project), edits, request._replace(limit=0) == Request())
        if not request.worktask:
            capture.acknowledge(project)
    return record


def _scope(
    db: sqlite3.Connection, known: inputs.Survey, finder: Finder, staged: staged_work.Ledger, request: Request
) -> Scope:
    planned = request.worktask if inputs.has_plan(known, request.worktask) else ""
    dv_agent = next(
        (each.target for each in finder.add_refs([staged.dv_agent] * (not planned)) if each.kind == "agent"), ""
    )
    plugin, _, name = staged.dv_agent.rpartition(":")
    return Scope(
        path_rules.table(known.settings["retro"]["rules"]),
        dv_agent or (f"plugins/{plugin}/agents/{name}.md" if plugin else path_rules.DEFAULT_DV_AGENT),
        request.filtered,
        request.kinds,
        stored_edits.learned_in(db, known.folders),
        planned,
        set(finder.found) if not planned and request.worktask and request.worktask == staged.id else None,
        inputs.agents_committed(known),
    )


def _delivered(changes: list[detection.FileChange], kept: list[OwnedHunk]) -> dict[str, str]:
    lines = {change.path: change.delivered for change in reversed(changes)}
    return {path: redaction.redact(contents.text_of(lines[path])) for path in {each.path for each in kept}}


def _write_log(log: Path, known: inputs.Survey, record: RetroRecord, changes: list[detection.FileChange]) -> None:
    decisions = (
        f"- KEEP {tsv.quote(each.path)} L{each.start}-{each.end}  target: {tsv.quote(each.target)}  "
        + (f"rule: {each.rule}" if each.rule else "wrote the lines")
        for each in record.findings
    )
    stage, meaning = counts.emptied_by(record.counts)
    run_log.add(
        log,
        run_log.header(known.baseline_id, known.head),
        run_log.section("Context Set", (tsv.quote(each.target) for each in record.participants)),
        run_log.section("Changes", tsv.render((each.path, *each.counts) for each in changes).splitlines()),
        run_log.section("Decisions", decisions),
        run_log.discards(record.discards),
        run_log.result("no-changes", f"No learnings. Emptied at {stage}: {meaning}.")
        if stage
        else run_log.result("changes"),
    )


keep_former_names(__name__)

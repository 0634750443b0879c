"""Steps 1, 2 and 4 in one go, and the record of them that the model's answer is later held to."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Collection
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from abstract import clock, files, markup, redaction, terminal
from abstract.changes import ledger
from abstract.errors import AbstractError
from abstract.evidence import digest
from abstract.retro import capture, inputs, plugin_edits, same_edit, stored_edits
from abstract.retro.authorship import activity, contents, detection
from abstract.retro.datasets import counts, labels, run_log, tsv
from abstract.retro.datasets.run_log import Discard
from abstract.retro.owners import assign, path_rules, staged_work
from abstract.retro.owners.assign import OwnedHunk
from abstract.retro.owners.choosing import Scope
from abstract.retro.owners.participants import Finder, Participant

_RUNS_KEPT, _PROPOSING_RUNS_KEPT = 5, 50  # a proposal may wait through many retrospectives
_MOST_ACCEPTED = 20


class Request(NamedTuple):
    since: str | None = None
    kinds: Collection[str] = assign.KINDS
    filtered: bool = True
    dry_run: bool = False
    limit: int = 0
    worktask: str = ""  # only its work counts


class Record(NamedTuple):
    """`name` is the log's, without its ending. `accepted` pairs a target with a delivery of its that is unedited."""

    name: str
    worktask: labels.Worktask
    baseline: str
    dry_run: bool
    participants: list[Participant]
    findings: list[OwnedHunk]
    discards: list[Discard]
    accepted: list[tuple[str, str]]
    counts: counts.Counts

    @property
    def owner_files(self) -> dict[str, str]:
        """By target. With the scope filter off, an owner need not have taken part."""
        return {each.target: each.file for each in self.findings} | {p.target: p.file for p in self.participants}


def run(
    db: sqlite3.Connection,
    project: Path,
    log: Path,
    staged: staged_work.Ledger,
    task: labels.Worktask,
    request: Request,
) -> Record:
    known = inputs.take(project, request.since, to_compare=True)
    finder, applied = inputs.participants(known, staged, request.worktask), ledger.load(db)
    detected = detection.detect(project, known.repository, known.baseline, known.activity, applied)
    changes = detected.changes + plugin_edits.changes(known, finder.found.values(), applied)
    edited = {change.path for change in changes}
    with activity.knowing_secrets(known.activity, detected.paths):
        kept, discards = assign.assign(changes, finder, _scope(db, known, finder, staged, request))
        delivered, diff = _delivered(changes, kept), assign.unified_diff(changes)
        took_part = dict(finder.found)
        edits = [as_evidence(project, each) for each in kept] + overwritten(project, detected, finder)
    if not request.worktask and not staged.id and len(filed := {each.worktask for each in kept}) == 1:
        task = task._replace(id=filed.pop() or task.id)
    accepted = [
        (owner.target, path)
        for path, authors in detected.authors.items()
        for author in authors
        if path not in edited and (owner := finder.of_author(author)) and owner.target in took_part
    ]
    record = Record(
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
    _save(db, project, record, delivered)
    oldest = clock.now() - timedelta(days=min(known.settings["retro"]["snapshot_days"] or 1, 36500))
    db.execute("UPDATE retro_runs SET delivered = '{}' WHERE name < ?", (run_log.name_at(oldest),))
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
        learned(db, known),
        planned,
        set(finder.found) if not planned and request.worktask and request.worktask == staged.id else None,
        inputs.agents_committed(known),
    )


def learned(db: sqlite3.Connection, known: inputs.Survey) -> set[str]:
    """The ids of the edits that were classified, under any name that the project has or had."""
    done = known.activity
    names = {known.project, *done.former_names, *(tree for tree, _ in done.linked), *(w.tree for w in done.elsewhere)}
    return {id_ for name in names for id_ in stored_edits.learned(db, str(name))}


def overwritten(project: Path, detected: detection.Detected, finder: Finder) -> list[stored_edits.StoredEdit]:
    """Edits that a later run wrote over. They are in no file to be read, but they show what recurs."""
    owned = [each for change in detected.overwritten for each in assign.assign([change], finder, assign.BY_AUTHOR)[0]]
    return [as_evidence(project, each._replace(id=digest(each.id + each.run)[:10])) for each in owned if each.run]


def as_evidence(project: Path, finding: OwnedHunk) -> stored_edits.StoredEdit:
    lines = f"{terminal.plural(finding.added, 'line')} added, {finding.removed:,} removed"
    summary = f"{finding.change} after delivery" + ("" if finding.change == "renamed" else f": {lines}")
    place = (markup.printable(finding.path), finding.start, finding.end)
    traits = same_edit.traits(finding.diff.split("\n")) if finding.change == "edited" else []
    seen = (clock.stamp(), finding.run, "unknown", str(project), json.dumps(traits))
    skill, file = ("", "") if finding.stands_in_for else (finding.skill, finding.file)  # a stand-in did not do the work
    return stored_edits.StoredEdit(finding.id, skill, file, *place, "unclassified", summary, *seen)


def load(db: sqlite3.Connection, project: Path, name: str) -> Record:
    row = db.execute("SELECT record FROM retro_runs WHERE project = ? AND name = ?", (str(project), name)).fetchone()
    if not row:
        raise AbstractError(f"no retrospective called {name!r} is on record for {project}", "Run retrospect again.")
    name, task, baseline, dry_run, participants, found, discards, accepted, counted = json.loads(row[0])
    return Record(
        name,
        labels.Worktask(*task),
        baseline,
        dry_run,
        [Participant(*each) for each in participants],
        [OwnedHunk(*each) for each in found],
        [Discard(*each) for each in discards],
        [(target, path) for target, path in accepted],
        counts.Counts(*counted),
    )


def delivered_text(db: sqlite3.Connection, project: Path, name: str, path: str) -> str | None:
    """The file as it was delivered, for showing that a check fails on it."""
    row = db.execute("SELECT delivered FROM retro_runs WHERE project = ? AND name = ?", (str(project), name)).fetchone()
    text: str | None = json.loads(row[0]).get(path) if row else None
    return text


def _delivered(changes: list[detection.FileChange], kept: list[OwnedHunk]) -> dict[str, str]:
    lines = {change.path: change.delivered for change in reversed(changes)}
    return {path: redaction.redact(contents.text_of(lines[path])) for path in {each.path for each in kept}}


def _save(db: sqlite3.Connection, project: Path, record: Record, delivered: dict[str, str]) -> None:
    if not record.findings:
        return
    texts = {each.path: delivered[each.path] for each in record.findings}
    row = (str(project), record.name, json.dumps(record), json.dumps(texts))
    db.execute("INSERT OR REPLACE INTO retro_runs (project, name, record, delivered) VALUES (?, ?, ?, ?)", row)
    for proposed, count in ((False, _RUNS_KEPT), (True, _PROPOSING_RUNS_KEPT)):
        db.execute(
            """DELETE FROM retro_runs WHERE project = ?1 AND name IN (SELECT name FROM retro_runs
            WHERE project = ?1 AND (proposals != '[]') = ?2 ORDER BY name DESC LIMIT -1 OFFSET ?3)""",
            (str(project), proposed, count),
        )


def _write_log(log: Path, known: inputs.Survey, record: Record, changes: list[detection.FileChange]) -> None:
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

"""Keep the stored edits up to date without a retrospective, at the cost of a `stat` for each delivered file."""

from __future__ import annotations

import json
import sqlite3
from pathlib import Path

from abstract import clock, paths, settings, store, terminal
from abstract.changes import ledger
from abstract.errors import AbstractError
from abstract.evidence import digest
from abstract.retro import inputs, stored_edits
from abstract.retro.authorship import activity, detection, trees, watch
from abstract.retro.owners import assign
from abstract.retro.owners.participants import Finder
from abstract.skill import own_plugin


def find(db: sqlite3.Connection) -> None:
    """In each project where a skill has lately run. Catch up on runs first."""
    for project, runs in _projects(db).items():
        row = db.execute("SELECT files, state FROM retro_searches WHERE project = ?", (str(project),)).fetchone()
        if row and row["state"] == _state(json.loads(row["files"]), runs):
            continue
        try:
            if settings.load(project)["collect"]:
                _search(db, project, runs)
        except AbstractError as error:
            terminal.notice(f"your edits in {paths.shorten(project)} are left out: {error}")


def _projects(db: sqlite3.Connection) -> dict[Path, list[object]]:
    """With what tells that each has had new work. A run of ours, such as the one that asks, is none."""
    query = """SELECT project, skill, count(*), sum(tool_calls) FROM runs
        WHERE started >= ? AND origin = 'transcript' AND project != '' GROUP BY 1, 2 ORDER BY 1, 2"""
    by_folder: dict[str, list[object]] = {}
    for folder, skill, *counts in db.execute(query, (clock.window_start(settings.load()["retro"]["snapshot_days"]),)):
        if not own_plugin.has(skill):
            by_folder.setdefault(folder, []).append(counts)
    found: dict[Path, list[object]] = {}
    here = trees.live(inputs.project_root())[0]
    for folder, runs in by_folder.items():
        root = Path(watch.project_root(folder))
        if root.is_dir() or trees.may_have_been(here, root):
            found.setdefault(trees.live(root)[0] if root.is_dir() else here, []).extend(runs)
    return found


def _state(files: list[str], runs: list[object]) -> str:
    return digest(json.dumps([runs, *map(watch.state, files)]))


def _search(db: sqlite3.Connection, project: Path, runs: list[object]) -> None:
    """Only where a stored run wrote the lines: a path rule only guesses, and what is forgotten stays so."""
    known, finder = inputs.take(project, None), Finder(project)
    finder.add_runs(known.activity.runs)
    detected = detection.detect(project, known.repository, None, known.activity, ledger.load(db))
    scope = assign.BY_AUTHOR._replace(learned=stored_edits.learned_in(db, known.folders))
    with activity.knowing_secrets(known.activity, detected.paths):
        hunks, _ = assign.assign(detected.changes, finder, scope)
        hunks += assign.overwritten(detected, finder)
    edits = [stored_edits.of_hunk(project, each) for each in hunks]
    stored = [each for each in edits if db.execute("SELECT 1 FROM runs WHERE id = ?", (each.run,)).fetchone()]
    files = sorted({str(tree / path) for tree in trees.live(project) for path in detected.authors})
    with store.derived(db), store.transaction(db):
        stored_edits.keep(db, str(project), stored, False, compared=detected.authors.keys())
        row = (str(project), json.dumps(files), _state(files, runs))
        db.execute("INSERT OR REPLACE INTO retro_searches VALUES (?, ?, ?)", row)

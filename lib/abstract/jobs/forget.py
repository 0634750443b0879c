"""Forget what was collected in one project, or everything.

It shows what would go, and deletes only with --yes. Transcripts, skills and settings are left as they are, and runs
from before now are not read in again.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from abstract import files, paths, settings, store, terminal
from abstract.changes import ledger
from abstract.errors import AbstractError
from abstract.folders import in_each_tree
from abstract.improve.learnings import file_reader, file_writer, forgetting, recording
from abstract.jobs import _options
from abstract.markup import one_line
from abstract.retro.authorship import snapshots
from abstract.runs import catch_up
from abstract.runs.stored import forget
from abstract.runs.stored.forget import Holdings

EXAMPLE = "~/work/shop --yes"

_LEARNINGS_DAYS = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("project", nargs="?", metavar="PROJECT", help="its folder, even if it is gone (this project)")
    what.add_argument("--all", action="store_true", help="every project, and what belongs to none")
    parser.add_argument("--yes", action="store_true", help="delete; this cannot be undone")
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.project == "":  # an unset shell variable must not stand for this project
        raise AbstractError("PROJECT is empty", "Give a folder, or leave it out for this project.")
    given = os.path.expanduser(args.project) if args.project else paths.project_dir()
    folders = None if args.all else sorted({*in_each_tree(os.path.abspath(given)), os.path.realpath(given)})
    with store.connect() as db, catch_up.locked():
        held = forget.holdings(db, folders)
        if folders and not held.rows and not os.path.isdir(given):
            cure = f"`{terminal.command('forget', '--all')}` lists the projects, and deletes nothing."
            raise AbstractError(f"{args.project!r} is no folder, and nothing is stored under that path", cure)
        doomed = _state_folders(db, held, folders)
        report = file_reader.location()
        rewritten = [*forgetting.places(), *filter(_is_ours, [report])] if held.rows or args.all else []
        if args.yes:
            _erase(db, folders, doomed)
    if args.yes and report in rewritten:
        with store.connect() as db:
            file_writer.write(db, _LEARNINGS_DAYS)
    for copy in (*store.damaged_copies(), *recording.damaged_copies()):
        terminal.notice(f"{paths.shorten(copy)} was set aside as damaged, and may hold the same. Delete it yourself.")
    result = {
        "forgotten": args.yes,
        "projects": [project for project in held.projects if project],
        "rows": held.rows,
        "deleted": [str(folder) for folder in doomed],
        "rewritten": [str(path) for path in rewritten],
    }
    if args.json:
        terminal.print_json(result)
    else:
        _show(args, str(given), held, doomed, rewritten)
    return 0


def _is_ours(report: Path) -> bool:
    return report.is_file() and file_writer.is_ours(files.read_text(report))


def _erase(db: sqlite3.Connection, folders: list[str] | None, doomed: list[Path]) -> None:
    for folder in doomed:
        shutil.rmtree(folder)
    state = paths.state_dir()
    ledgers = [file for file in state.glob("worktasks/*.json") if _names_any(file, folders or ())]
    for file in (*ledgers, state / "hooks/notice"):  # they name plans and skills
        file.unlink(missing_ok=True)
    known = forgetting.keys(db) | (forgetting.written_keys() if folders is None else set())
    forget.erase(db, folders)
    if gone := known - forgetting.keys(db):
        forgetting.erase(gone)


def _names_any(file: Path, folders: Sequence[str]) -> bool:
    return any(json.dumps(os.path.join(folder, ""))[:-1].encode() in files.read_bytes(file) for folder in folders)


def _state_folders(db: sqlite3.Connection, held: Holdings, folders: list[str] | None) -> list[Path]:
    """Draft plans and reports quote runs of any project, and are made again on demand, so they all go."""
    state = paths.state_dir()
    if folders is None:
        found = {state / "backups", state / "snapshots", state / "worktasks"}
    else:
        found = {Path(change.backup) for change in ledger.load(db) if change.project in held.projects}
        found |= {snapshots.folder(project) for project in (*folders, *held.projects)}
    found = {each for each in found if state in each.parents}
    found.update(paths.state_dirs("plans"), paths.state_dirs("reports"))
    return sorted(folder for folder in found if folder.is_dir() and any(folder.iterdir()))


def _show(args: argparse.Namespace, given: str, held: Holdings, doomed: list[Path], rewritten: list[Path]) -> None:
    scope = "everything" if args.all else one_line(os.path.abspath(given))
    print(f"{'Forgot' if args.yes else 'This would forget'} {scope}:")
    lines = [f"project {one_line(project)}" for project in held.projects if project and project != scope]
    counts = ", ".join(f"{table.replace('_', ' ')}: {count:,}" for table, count in held.rows.items())
    lines.append(f"in the store, {counts or 'nothing'}")
    lines += [f"the folder {paths.shorten(folder)}" for folder in doomed]
    lines += [f"what abstract wrote of them in {paths.shorten(path)}" for path in rewritten]
    lines += ["the means to undo those changes"] if "changes" in held.rows else []
    print("\n".join(f"  {line}" for line in [*lines, "past runs in transcripts, which will not be read in again"]))
    if args.yes:
        where = paths.shorten(settings.locations(Path(given))[0 if args.all else 1])
        terminal.next_step(f'to stop collecting as well, put {{"collect": false}} in {one_line(where)}')
    else:
        terminal.next_step(terminal.command("forget", "--all" if args.all else os.path.abspath(given), "--yes"))

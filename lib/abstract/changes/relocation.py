"""Follow a change whose project is gone: a work tree that was merged and removed, or a folder that was renamed."""

from __future__ import annotations

import os
from pathlib import Path

from abstract import files, folders, git, paths
from abstract.changes import traces
from abstract.changes.change import Change

_NOTE = "main-project.txt"  # in the backup


def remember(change: Change) -> None:
    """Once a linked work tree is removed, nothing else says whose it was."""
    if change.project and (main := folders.in_main_tree(change.project)) != change.project:
        files.write_atomic(Path(change.backup, _NOTE), os.fsencode(main))


def followed(change: Change) -> Change:
    if not change.project or os.path.exists(change.path) or os.path.exists(change.project):
        return change
    note = Path(change.backup, _NOTE)
    main = os.fsdecode(files.read_bytes(note)) if note.exists() else folders.in_main_tree(change.project)
    there, here = _moved(change, main), _moved(change, str(paths.project_dir()))
    if os.path.isdir(main) and traces.of(there) == "whole":
        return there
    if os.path.isfile(here.path) and traces.of(here) == "whole" and _could_be_ours(here):
        return here
    return there if os.path.isdir(main) else change


def _could_be_ours(change: Change) -> bool:
    """Another project may have a copy of the same skill, but not the commit."""
    return not change.commit or not git.attempt(Path(change.project), "cat-file", "-e", change.commit, within=10).status


def _moved(change: Change, project: str) -> Change:
    def move(path: str) -> str:
        old = next(
            (each for each in (change.project, os.path.realpath(change.project)) if Path(path).is_relative_to(each)), ""
        )
        return os.path.join(project, os.path.relpath(path, old)) if old else path

    moved = tuple(file._replace(path=os.path.realpath(move(file.path))) for file in change.files)
    return change._replace(project=project, path=move(change.path), files=moved)

"""Follow a change whose project is gone: a work tree that was merged and removed, or a folder that was renamed."""

from __future__ import annotations

import os
import re
from pathlib import Path

from abstract import files, git, paths
from abstract.changes import traces
from abstract.changes.change import Change

_NOTE = "main-project.txt"  # in the backup


def remember(change: Change) -> None:
    """Once a linked work tree is removed, nothing else says whose it was."""
    root = paths.repository_root(Path(change.project)) if change.project else None
    if root and (root / ".git").is_file():
        listed = git.attempt(root, "worktree", "list", "--porcelain", within=10).text
        main = listed.partition("\n")[0].removeprefix("worktree ")
        if main and paths.repository_root(Path(main)) == Path(os.path.realpath(main)):  # not bare, nor a submodule's
            twin = Path(main, os.path.relpath(os.path.realpath(change.project), root))
            files.write_atomic(Path(change.backup, _NOTE), os.fsencode(twin))


def followed(change: Change) -> Change:
    if not change.project or os.path.exists(change.path) or os.path.exists(change.project):
        return change
    note = Path(change.backup, _NOTE)
    nested = re.sub(r"[/\\]\.claude[/\\]worktrees[/\\][^/\\]+", "", change.project)
    main = os.fsdecode(files.read_bytes(note)) if note.exists() else nested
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

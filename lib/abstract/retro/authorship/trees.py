"""The folders that are or were one project: its work trees, those since removed, and its former names."""

from __future__ import annotations

import os
from pathlib import Path

from abstract import folders
from abstract.retro.authorship import watch

_HOSTS_TREES = "/.claude/worktrees/"
_DEEPEST = 3  # how far below a folder that is gone a project's root is looked for


def live(project: Path) -> list[Path]:
    """The main work tree, then the linked ones. Outside git there is only the project."""
    shared = shared_git_dir(project)
    markers = [file.parent / os.fsdecode(watch.read(str(file)).strip()) for file in shared.glob("worktrees/*/gitdir")]
    found = [
        marker.parent.resolve() for marker in (shared, *sorted(markers)) if marker.name == ".git" and marker.exists()
    ]
    return list(dict.fromkeys([*found, project]))


def shared_git_dir(project: Path) -> Path:
    """The folder in which git keeps what all the work trees have in common."""
    own = Path(watch.git_dir(str(project)))
    return (own / os.fsdecode(watch.read(str(own / "commondir")).strip())).resolve()


def is_near(trees: list[Path], cwd: str) -> bool:
    """Whether a session that began in `cwd` may have worked on the project."""
    real = Path(os.path.realpath(cwd.replace("\0", "")))
    related = any(real.is_relative_to(tree) or tree.is_relative_to(real) for tree in trees)
    return bool(cwd) and (related or may_have_been(trees[0], real))


def may_have_been(project: Path, folder: Path) -> bool:
    """Whether it is gone, and stood beside the project or had its name. Only what was written there can say more."""
    gone = _topmost_gone(folder)
    return bool(gone) and (Path(gone).parent == project.parent or project.name in folder.parts)


def homes(trees: list[Path], path: Path, began_in: set[Path]) -> list[Path]:
    """The tree that holds the path; or, where a folder above it is gone, those that may have been a tree."""
    holder = max((tree for tree in trees if path.is_relative_to(tree)), key=lambda tree: len(tree.parts), default=None)
    above, found, below = path.as_posix().rpartition(_HOSTS_TREES)
    if found and (Path(above) in trees or not os.path.lexists(above)):
        return [Path(above + found + below.partition("/")[0])]
    gone = _topmost_gone(path.parent)
    options = [each for each in reversed(path.parents) if gone and each.is_relative_to(gone)][:_DEEPEST]
    if holder:  # most such folders were simply deleted
        return [*(each for each in options if each in began_in or "worktree" in each.parent.name), holder]
    return options


def checked_out_from(tree: Path) -> Path | None:
    """The project, if this is one of the work trees that the host makes inside it."""
    return tree.parents[2] if f"{tree.parent.as_posix()}/".endswith(_HOSTS_TREES) else None


def _topmost_gone(folder: Path) -> str:
    return next((each for each in reversed(folders.upwards(str(folder))) if not os.path.lexists(each)), "")

"""We change only what is ours: the one rule for every file that we replace or delete outside the state folder.

A file that we wrote, and nobody has changed since, is replaced. One of ours that may have been changed is first backed
up, with a notice. Anybody else's is left as it is. Skills have their own way, the applier.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from abstract import clock, files, markup, paths, terminal
from abstract.errors import AbstractError, UnreadableFile

Standing = Literal["absent", "ours", "edited", "theirs"]

_LARGEST = 2**30  # a bundle can be far larger than a skill


class Output(NamedTuple):
    """A kind of file that we write."""

    name: str  # completes "... is not": "an earlier report"
    recognise: Callable[[str], object]  # whether a text has this kind's shape, whichever release or machine wrote it
    cure: str = "Give another path."
    disposable: bool = False  # it has no room for a person's words, so its shape is proof enough
    generated: Callable[[str], str] = str  # the text without the part that the writer carries over


def standing(path: Path, kind: Output) -> Standing:
    if not os.path.lexists(path):  # a link that leads nowhere is somebody's
        return "absent"
    try:
        text = _text(files.read_bytes(path, _LARGEST))
    except UnreadableFile:
        return "theirs"
    if not text.strip():  # as `mktemp` leaves it; but an empty file in a skill is its author's
        return "theirs" if _is_in_a_skill(path) and not _recorded(path) else "absent"
    if not kind.disposable and _recorded(path) == _digest(kind.generated(text)):
        return "ours"
    return "theirs" if not kind.recognise(text) else "ours" if kind.disposable else "edited"


def check(path: Path, kind: Output) -> Standing:
    """Refuse somebody else's file. Call it before any other work, so that a refusal leaves nothing half done."""
    found = standing(path, kind)
    if found == "theirs":
        raise AbstractError(f"{path} exists and is not {kind.name}, so it is left as it is", kind.cure)
    return found


def write(path: Path, data: bytes | str, kind: Output, *, mode: int | None = None, take_over: bool = False) -> None:
    """`take_over` is for a fixed place that other tools write too: their file is backed up rather than refused."""
    data = data.encode("utf-8", "replace") if isinstance(data, str) else data
    found = standing(path, kind) if take_over else check(path, kind)
    if found in ("edited", "theirs") and os.path.exists(path) and files.read_bytes(path, _LARGEST) != data:
        _back_up(path, found)
    files.write_atomic(path, data, mode)
    if not kind.disposable:
        with contextlib.suppress(OSError):  # without the record, the next write only makes a needless backup
            paths.state_dir("written")
            _record(path).write_text(_digest(kind.generated(_text(data))), "ascii")


def remove(path: Path, kind: Output) -> bool:
    """Whether the file is gone. Somebody else's stays."""
    found = standing(path, kind)
    if found == "edited":
        _back_up(path, found)
    if found != "theirs":
        path.unlink(missing_ok=True)
    return found != "theirs"


def make_ignored(folder: Path) -> bool:
    """Make a folder that ignores itself in git, and say whether it is such a one. One that is in use is not touched."""
    marker = folder / ".gitignore"
    folder.mkdir(parents=True, exist_ok=True)
    if not os.listdir(folder):
        files.write_atomic(marker, "*\n")
    return marker.is_file() and files.read_bytes(marker).split() == [b"*"]


def warn_if_shared(path: Path, quoted: str) -> None:
    """A personal folder is often a link into a dotfiles repository, from where a private file would be pushed."""
    real = Path(os.path.realpath(path))
    root = paths.repository_root(real)
    from abstract import git  # most callers never ask, and check_plan must start quickly

    if root and git.attempt(root, "--no-literal-pathspecs", "check-ignore", "-q", str(real), within=10).status:
        where = f"{paths.shorten(path)} quotes {quoted}, and is in the git repository {paths.shorten(root)}"
        terminal.notice(markup.one_line(f"{where}. To keep it private, add {real.name} to .gitignore there.", 2000))


def _back_up(path: Path, found: Standing) -> None:
    data = files.read_bytes(path, _LARGEST)
    name = f"{path.stem[:80]}-{clock.now():%Y%m%d-%H%M%S}-{_hashed(data)[:6]}{path.suffix[:20]}"
    backup = paths.state_dir("backups") / name
    files.write_atomic(backup, data, 0o600)
    changed = "has been changed since abstract wrote it" if _recorded(path) else "may hold changes of yours"
    why = "was not written by abstract" if found == "theirs" else changed
    terminal.notice(markup.one_line(f"{paths.shorten(path)} {why}, so it is kept as {paths.shorten(backup)}", 2000))


def _is_in_a_skill(path: Path) -> bool:
    real = Path(os.path.realpath(path))
    return any(os.path.exists(folder / "SKILL.md") for folder in list(real.parents)[:3])


def _text(data: bytes) -> str:
    """Git or an editor may have changed the line endings or added a BOM, and that is no edit."""
    return files.unix_newlines(files.decode_loosely(data))


def _digest(text: str) -> str:
    return _hashed(text.encode("utf-8", "replace"))


def _record(path: Path) -> Path:
    """Named by a hash, so that it tells nothing of a project that is later forgotten."""
    return paths.state_path("written", _hashed(os.fsencode(os.path.realpath(path))))


def _recorded(path: Path) -> str:
    try:
        return _record(path).read_text("ascii", "replace")
    except OSError:
        return ""


def _hashed(data: bytes) -> str:
    import hashlib  # 4 ms that check_plan, which runs after every step of a worktask, has no use for

    return hashlib.sha256(data).hexdigest()

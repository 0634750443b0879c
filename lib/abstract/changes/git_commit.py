"""Commit some writes and nothing else, and leave git as `git commit` would."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import files, git, interrupts, markup, paths
from abstract.changes import merging
from abstract.changes.journal import Write
from abstract.errors import AbstractError, Refused

_UNFINISHED = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase or `git am`",
    "BISECT_LOG": "a bisection",
    "MERGE_HEAD": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a series of cherry-picks or reverts",
    "index.lock": "another operation",
}
_DURING_A_REBASE = (
    "Git will not continue past this edit, so take it back (for an applied change, with `undo`), "
    "finish the rebase, and make it again."
)
# Literal pathspecs would reach the user's hooks through the environment, and break their patterns.
_COMMIT = ("--no-literal-pathspecs", "commit", "-q", "--cleanup=whitespace", "-F", "-")


class _Entry(NamedTuple):
    mode: str
    blob: str


_Entries = Mapping[str, "_Entry | None"]  # by name; None for a file that is not there


def make(root: Path, writes: Sequence[Write], message: str) -> str:
    """The new commit. The user's hooks run, and their other work stays as it was, even in the same file."""
    folder = _check_ready(root)
    if stray := next((write for write in writes if paths.repository_root(write.path) != root), None):
        raise Refused(f"{stray.name} is not in the same repository as the other files", "Commit each by hand.")
    names = {write.path.relative_to(root).as_posix(): write for write in writes}
    old = _head(root)
    staged, committed = _staged(root, names), _committed(root, names) if old else {}
    new = [name for name in names if name not in staged]
    if ignored := first_ignored(root, new):
        raise Refused(f"git ignores {ignored}", "Add it with `git add -f` if you want it committed.")
    texts = {name: _carried(root, name, write, committed.get(name)) for name, write in names.items()}
    if all(text is None and name not in committed for name, text in texts.items()):
        raise Refused("git never had these files, so there is nothing to commit")
    ahead = {  # what the user has staged in the same files stays staged, on top of the change
        name: _stored(root, name, _carried(root, name, write, staged[name]), staged[name])
        for name, write in names.items()
        if name in committed and staged.get(name) not in (None, committed[name])
    }
    with interrupts.held():
        if any(texts[name] != write.after for name, write in names.items()):
            entries = {name: _stored(root, name, text, committed.get(name)) for name, text in texts.items()}
            result = _commit_parts(root, folder, entries, message)
        else:
            known = [name for name in names if texts[name] is not None or name in staged]
            result = _commit_files(root, known, [name for name in new if name in known], message)
        if (head := _head(root)) == old:  # the exit code does not tell: Ctrl-C can come after the commit
            _set(root, dict.fromkeys(new))
            why = markup.one_line(result.err or result.text, 400) or "a hook failed"
            raise Refused(f"git refused the commit: {why}")
        # Even `git commit --only` leaves out of the index what a hook staged, and the next commit would revert that.
        wanted = {**_changed_since(root, old), **ahead}
        present = _staged(root, wanted)
        _set(root, {name: entry for name, entry in wanted.items() if entry != present.get(name)})
    return head


def first_ignored(root: Path, names: Sequence[str]) -> str:
    """A file that git tracks is not ignored, whatever the patterns say."""
    asking = ("--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
    return git.attempt(root, *asking, stdin=os.fsencode("\0".join(names))).text.partition("\0")[0]


def _check_ready(root: Path) -> Path:
    """Returns git's own folder."""
    folder = Path(git.run(root, "rev-parse", "--absolute-git-dir").text)
    if doing := next((what for name, what in _UNFINISHED.items() if (folder / name).exists()), ""):
        cure = _DURING_A_REBASE if "rebase" in doing else "Finish it, then commit."
        raise Refused(f"git is in the middle of {doing}", cure)
    if git.attempt(root, "symbolic-ref", "-q", "HEAD").status:
        raise Refused("HEAD is detached, so a commit would be on no branch", "Switch to a branch, then commit.")
    return folder


def _commit_files(root: Path, names: Sequence[str], new: Sequence[str], message: str) -> git.Result:
    if new:
        git.run(root, "add", "--intent-to-add", "--", *new)
    return git.attempt(root, *_COMMIT, "--only", "--", *(f":(literal){name}" for name in names), stdin=message.encode())


def _commit_parts(root: Path, folder: Path, entries: _Entries, message: str) -> git.Result:
    """Git commits only whole files by name, so part of one takes an index of our own."""
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        shutil.copy2(folder / "index", env["GIT_INDEX_FILE"])  # its file times spare git from reading every file
        git.run(root, "read-tree", "--reset", "HEAD", env=env)
        _set(root, entries, env)
        return git.attempt(root, *_COMMIT, stdin=message.encode(), env=env)


def _head(root: Path) -> str:
    return git.attempt(root, "rev-parse", "-q", "--verify", "HEAD").text


def _staged(root: Path, names: Mapping[str, object]) -> dict[str, _Entry]:
    rows = (row.split("\t", 1) for row in git.run(root, "ls-files", "-sz", "--", *names).text.split("\0") if row)
    return {name: _Entry(*details.split()[:2]) for details, name in rows}


def _committed(root: Path, names: Mapping[str, object]) -> dict[str, _Entry]:
    rows = (row.split("\t", 1) for row in git.run(root, "ls-tree", "-z", "HEAD", "--", *names).text.split("\0") if row)
    return {name: _Entry(*details.split()[::2]) for details, name in rows}


def _changed_since(root: Path, old: str) -> _Entries:
    span = (old, "HEAD") if old else ("--root", "--no-commit-id", "HEAD")
    fields = git.run(root, "diff-tree", "-r", "-z", "--no-renames", *span).text.split("\0")
    rows = ((details.split(), name) for details, name in zip(fields[::2], fields[1::2]))
    return {name: None if status == "D" else _Entry(mode, blob) for (_, mode, _, blob, status), name in rows}


def _carried(root: Path, name: str, write: Write, entry: _Entry | None) -> bytes | None:
    """Git's version of the file with our change, and only ours, made in it."""
    if not entry or write.before is None or write.after is None:
        return write.after
    theirs, cure = git.run(root, "cat-file", "--filters", f"--path={name}", entry.blob).out, "Commit the file by hand."
    if not theirs or theirs == write.before:
        return write.after
    try:
        present = files.decode(theirs)
    except AbstractError:
        raise Refused(f"git's copy of {name} is not text", cure) from None
    merged = merging.carry(files.decode(write.before).text, files.decode(write.after).text, present.text)
    if merged.conflicts:
        raise Refused(f"the change to {name} builds on lines that you have not committed", cure)
    return present.encode(merged.text)


def _stored(root: Path, name: str, data: bytes | None, entry: _Entry | None) -> _Entry | None:
    if data is None:
        return None
    mode = entry.mode if entry else "100755" if os.stat(root / name).st_mode & 0o100 else "100644"
    return _Entry(mode, git.run(root, "hash-object", "-w", "--stdin", f"--path={name}", stdin=data).text)


def _set(root: Path, entries: _Entries, env: Mapping[str, str] | None = None) -> None:
    if gone := [name for name, entry in entries.items() if not entry]:
        git.run(root, "update-index", "--force-remove", "--", *gone, env=env)
    if rows := "".join(f"{entry.mode} {entry.blob}\t{name}\0" for name, entry in entries.items() if entry):
        git.run(root, "update-index", "-z", "--index-info", stdin=os.fsencode(rows), env=env)

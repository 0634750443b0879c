"""Commit a change and nothing else, even where the user has other work in the same file."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import files, git, markup, paths, redaction, terminal
from abstract.changes import merging
from abstract.changes.journal import Write
from abstract.changes.ledger import Change
from abstract.errors import AbstractError, Refused
from abstract.plan.model import field

_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "index.lock")
_SUBJECT_LENGTH = 100
_LEADING_FIELDS = ("target", "issue", "priority", "expected impact", "data source")


class _Entry(NamedTuple):
    mode: str
    blob: str


def message(change: Change) -> str:
    """What was changed and on what evidence, in a form that `git log --grep '^improve('` finds."""
    plugin, _, name = change.skill.partition(":")
    scope, name = (plugin, name) if name else ("project" if change.project else "personal", plugin)
    context = change.context
    bullets = [
        ("Issue", field(context, "Issue")),
        *(("Fix", title) for title in change.titles),
        ("Priority", field(context, "Priority")),
        *((key, value) for key, value in context.items() if key.lower() not in _LEADING_FIELDS),
        ("Version", f"{change.release_before or 'none'} -> {change.release_after}" if _bumps(change) else ""),
    ]
    paragraphs = [
        [markup.one_line(f"improve({scope}): {name} - {change.summary}", _SUBJECT_LENGTH)],
        [f"- {_line(key)}: {_line(value)}" for key, value in bullets if value],
        ["Evidence:", *(f"- {_line(entry)}" for entry in change.evidence)] if change.evidence else [],
        *([f"{key}: {_line(value)}"] for key in ("Expected impact", "Data source") if (value := field(context, key))),
        [f"Abstract-Change: {change.id}"],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def reversal_message(change: Change) -> str:
    subject = markup.one_line(f"revert: {change.skill} - {change.summary}", _SUBJECT_LENGTH)
    body = f"This reverts commit {change.commit}.\n\n" if change.commit else ""
    return f"{subject}\n\n{body}Abstract-Undo: {change.id}"


def repository(writes: Sequence[Write]) -> Path | None:
    """The work tree of the last file in one. That is the skill's own file, if it changed."""
    return next(filter(None, (paths.repository_root(write.path) for write in reversed(writes))), None)


def attempt(writes: Sequence[Write], text: str) -> str:
    """The new commit, or "". Outside a repository the backup is enough; any other failure is told on stderr."""
    root = repository(writes)
    try:
        return _commit(root, writes, text) if root else ""
    except AbstractError as error:
        terminal.notice(f"the files are changed, but not committed: {markup.one_line(str(error))}")
        return ""


def _commit(root: Path, writes: Sequence[Write], text: str) -> str:
    """Commit through an index of our own, so that the user's hooks run and their staged work stays staged."""
    folder = Path(git.run(root, "rev-parse", "--absolute-git-dir").text)
    if any((folder / name).exists() for name in _UNFINISHED):
        raise Refused("git is in the middle of a merge or another operation", "Finish it, then commit.")
    if stray := next((write for write in writes if paths.repository_root(write.path) != root), None):
        raise Refused(f"{stray.name} is not in the same repository as the other files", "Commit each by hand.")
    names = {write.path.relative_to(root).as_posix(): write for write in writes}
    born = not git.attempt(root, "rev-parse", "-q", "--verify", "HEAD").status
    staged, committed = _staged(root, names), _committed(root, names) if born else {}
    untracked = "\0".join(name for name in names if name not in staged).encode("utf-8", "surrogateescape")
    if ignored := git.attempt(root, "--no-literal-pathspecs", "check-ignore", "-z", "--stdin", stdin=untracked).text:
        raise Refused(f"git ignores {ignored.split(chr(0))[0]}", "Add it with `git add -f` if you want it committed.")
    entries = {name: _carried(root, name, write, committed.get(name)) for name, write in names.items()}
    ahead = {
        n: _carried(root, n, w, staged[n]) for n, w in names.items() if staged.get(n) not in (None, committed.get(n))
    }
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        git.run(root, "read-tree", "HEAD" if born else "--empty", env=env)
        _set(root, entries, env)
        body = markup.printable(redaction.redact(text)).encode()
        # Literal pathspecs would reach the user's hooks through the environment, and break their patterns.
        arguments = ("--no-literal-pathspecs", "commit", "-q", "--cleanup=whitespace", "-F", "-")
        result = git.attempt(root, *arguments, stdin=body, env=env)
    if result.status:
        raise Refused(f"git refused the commit: {markup.one_line(result.err or result.text, 400) or 'a hook failed'}")
    now = _committed(root, names)  # a hook may have reformatted them
    _set(root, {name: ahead.get(name, now.get(name)) for name in names}, {})
    return git.run(root, "rev-parse", "HEAD").text


def _bumps(change: Change) -> bool:
    return change.release_after not in ("", change.release_before)


def _line(text: str) -> str:
    return markup.one_line(text, 500)


def _staged(root: Path, names: dict[str, Write]) -> dict[str, _Entry]:
    rows = (row.split("\t", 1) for row in git.run(root, "ls-files", "-sz", "--", *names).text.split("\0") if row)
    return {name: _Entry(*details.split()[:2]) for details, name in rows}


def _committed(root: Path, names: dict[str, Write]) -> dict[str, _Entry]:
    rows = (row.split("\t", 1) for row in git.run(root, "ls-tree", "-z", "HEAD", "--", *names).text.split("\0") if row)
    return {name: _Entry(*details.split()[::2]) for details, name in rows}


def _carried(root: Path, name: str, write: Write, entry: _Entry | None) -> _Entry | None:
    """Git's version of the file with our change, and only ours, made in it."""
    data = write.after
    if data is None:
        return None
    if entry and write.before is not None:
        theirs = git.run(root, "cat-file", "--filters", f"--path={name}", entry.blob).out
        if theirs and theirs != write.before:
            data = _merged(name, write.before, data, theirs)
    mode = entry.mode if entry else "100755" if os.stat(write.path).st_mode & 0o100 else "100644"
    return _Entry(mode, git.run(root, "hash-object", "-w", "--stdin", f"--path={name}", stdin=data).text)


def _merged(name: str, before: bytes, after: bytes, theirs: bytes) -> bytes:
    cure = "Commit the file by hand."
    try:
        present = files.decode(theirs)
    except AbstractError:
        raise Refused(f"git's copy of {name} is not text", cure) from None
    merged = merging.carry(files.decode(before).text, files.decode(after).text, present.text)
    if merged.conflicts:
        raise Refused(f"the change to {name} builds on lines that you have not committed", cure)
    return present.encode(merged.text)


def _set(root: Path, entries: dict[str, _Entry | None], env: dict[str, str]) -> None:
    for name, entry in entries.items():
        action = ("--add", "--cacheinfo", entry.mode, entry.blob) if entry else ("--force-remove", "--")
        git.run(root, "update-index", *action, name, env=env)

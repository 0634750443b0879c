"""What git knows of a change that is not in the files. Readers use this, so it does without GitPython."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path
from typing import NamedTuple

from abstract import clock, git, paths
from abstract.changes import traces
from abstract.changes.change import Change

_SECONDS, _MOST = 10, 50


class Whereabouts(NamedTuple):
    removed: str = ""  # when a commit of this branch took it out
    branch: str = ""  # if this branch never had it: another that does


def find(change: Change) -> Whereabouts:
    root = paths.repository_root(Path(change.files[-1].path))
    if not root or not all(Path(file.path).is_relative_to(root) for file in change.files):
        return Whereabouts()
    since = int(clock.parse(change.applied).timestamp())
    log = ("log", f"-n{_MOST}", f"--max-age={since}", "--no-show-signature", "--format=%ct %H", "--")
    later = ""
    for time, commit in _rows(root, *log, *(file.path for file in change.files)):
        if _holds(root, commit, change):
            return Whereabouts(removed=later)
        later = clock.stamp(datetime.fromtimestamp(time, timezone.utc))
    refs = ("for-each-ref", f"--count={_MOST}", "--sort=-committerdate", "--format=%(committerdate:unix) %(refname)")
    for time, ref in _rows(root, *refs, "refs/heads", "refs/stash", "refs/remotes"):
        if time >= since and _holds(root, ref, change):
            return Whereabouts(branch="the stash" if ref == "refs/stash" else f"the branch {ref.split('/', 2)[2]}")
    return Whereabouts()


def _rows(root: Path, *arguments: str) -> Iterator[tuple[int, str]]:
    for line in git.attempt(root, *arguments, within=_SECONDS).text.splitlines():
        time, _, name = line.partition(" ")
        if time.isdigit():
            yield int(time), name


def _holds(root: Path, revision: str, change: Change) -> bool:
    """By the skill's own file, or the last one written: a stash or a commit may lack the new, untracked ones."""
    file = change.files[-1]
    name = Path(file.path).relative_to(root).as_posix()
    found = git.attempt(root, "cat-file", "blob", f"{revision}:{name}", within=_SECONDS)
    return not found.status and traces.in_file(change, file, found.out) == "whole"

"""Read a change's state from the files. Git or an editor can take it out, and a merge can bring it back."""

from __future__ import annotations

import contextlib
import os
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timezone
from pathlib import Path

from abstract import clock
from abstract.changes import copies, git_history, relocation, traces
from abstract.changes.change import Change
from abstract.errors import AbstractError


def as_in_the_files(changes: Sequence[Change]) -> list[Change]:
    """Oldest first. Where the files cannot tell, the record stands."""
    found = list(changes)
    for index, change in enumerate(changes):
        if _is_traceable(change):
            with contextlib.suppress(AbstractError, OSError):
                found[index] = relocation.followed(change)
    by_file = defaultdict(list)
    for index, change in enumerate(found):
        for file in change.files:
            by_file[file.path].append(index)
    for index, change in enumerate(found):
        if _is_traceable(change) and os.path.isfile(change.path):
            near = {other for file in change.files for other in by_file[file.path]}
            earlier, later = [found[n] for n in near if n < index], [found[n] for n in near if n > index]
            with contextlib.suppress(AbstractError, OSError):
                found[index] = _judged(change, earlier, later)
    return found


def elsewhere(change: Change) -> str:
    """The branch or stash that has a change which this branch has never had; else ""."""
    with contextlib.suppress(AbstractError):
        for file in change.files[-1:] if _is_traceable(change) else ():
            if traces.in_file(change, file, copies.read(Path(file.path))) != "whole":
                return git_history.find(change).branch
    return ""


def _is_traceable(change: Change) -> bool:
    """`kept` follows those in a copy that gets replaced."""
    return change.origin == "local" and bool(change.files) and not change.plugin


def _judged(change: Change, earlier: Sequence[Change], later: Sequence[Change]) -> Change:
    trace = traces.of(change)
    if change.undone:
        is_back = trace == "whole" and not any(_made_again(change, other) for other in later)
        return change._replace(undone="") if is_back else change
    if trace == "whole" or (trace == "some" and not _is_wound_back(change, earlier)):
        return change
    known = git_history.find(change)
    if known.branch:
        return change
    saved = clock.stamp(datetime.fromtimestamp(os.stat(change.path).st_mtime, timezone.utc))
    return change._replace(undone=max(change.applied, min(known.removed or saved, clock.stamp())))


def _is_wound_back(change: Change, earlier: Sequence[Change]) -> bool:
    """Whether its files are as they were before an earlier change, on whose lines it built."""
    known = {(file.path, file.before) for each in (*earlier, change) for file in each.files}
    return all((file.path, copies.digest(copies.read(Path(file.path)))) in known for file in change.files)


def _made_again(change: Change, other: Change) -> bool:
    """Then the text in the files is the later change's."""
    file = change.files[-1]
    for twin in (each for each in other.files if each.path == file.path):
        before, after = (traces.in_file(change, file, data) for data in copies.sides(other, twin))
        return before != "whole" and after == "whole"
    return False

"""How much of a change a version of a file holds."""

from __future__ import annotations

import functools
import re
from pathlib import Path
from typing import Literal

from abstract import files
from abstract.changes import copies, merging
from abstract.changes.change import Change, ChangedFile

Trace = Literal["whole", "none", "some"]  # "some" also where its lines have been edited, so that nobody can tell

_VERSION = re.compile(r"(?m)^(?:[ \t]*version[ \t]*:.*|metadata:[ \t]*)\n")


def of(change: Change) -> Trace:
    """Over all its files. Raises AbstractError if one of them, or the backup, cannot be read."""
    found = {in_file(change, file, copies.read(Path(file.path))) for file in change.files}
    found = found - {None} or {"some"}
    return "whole" if found == {"whole"} else "none" if found == {"none"} else "some"


def in_file(change: Change, file: ChangedFile, data: bytes | None) -> Trace | None:
    """None where the change only raised the version, and the number has moved on since."""
    if (digest := copies.digest(data)) in (file.before, file.after):
        return "whole" if digest == file.after else "none"
    if data is None:
        return "some"
    before, after = copies.sides(change, file)
    if before is None:
        return "whole" if data.splitlines() == after.splitlines() else "some"
    return _in_text(before, after, data)


@functools.lru_cache(maxsize=256)  # a job loads the changes several times
def _in_text(*versions: bytes) -> Trace | None:
    before, after, present = (_without_version(files.unix_newlines(files.decode(data).text)) for data in versions)
    if before == after:
        return None
    back = merging.carry(after, before, present)
    if not back.carried and not back.conflicts:
        added = {line for line in set(after.split("\n")) - set(before.split("\n")) if re.search(r"\w{3}", line)}
        return "none" if added.isdisjoint(present.split("\n")) else "some"  # they may only have moved
    forth = merging.carry(before, after, present)
    return "some" if forth.carried or forth.conflicts else "whole"


def _without_version(text: str) -> str:
    header, rule, body = text.partition("\n---\n") if text.startswith("---") else ("", "", text)
    return _VERSION.sub("", header + rule) + body

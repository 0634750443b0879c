"""Tell a file that is missing from one that a sandbox hid. The shell says the same of both."""

from __future__ import annotations

import os
import re

from abstract.runs.judging import shell_errors
from abstract.runs.judging.shell_errors import Symptom
from abstract.runs.records import Trace
from abstract.session import Call

_BARRED = re.compile(r"(?i)operation not permitted|read-only file system")
_LOOKS = ("read", "search")


def hid(trace: Trace, index: int, symptom: Symptom) -> bool:
    """Whether what the error could not reach was there all the time."""
    if symptom.cause != shell_errors.ABSENT or _BARRED.search(symptom.line):
        return bool(_BARRED.search(symptom.line))
    call = trace.calls[index]
    paths = [os.path.join(trace.cwd, name) for name in symptom.names if "/" in name]
    untouched = _until_a_change(trace.calls[index + 1 :], call)
    seen = [other for other in untouched if other.status == "ok"]
    return (
        any(other.subject == call.subject and not shell_errors.find(other.output, False) for other in seen)
        or any(other.action == "read" and other.path in paths for other in seen)
        or any(_is_older(path, call.time) for path in paths)
    )


def _until_a_change(later: list[Call], failed: Call) -> list[Call]:
    changes = (at for at, call in enumerate(later) if call.action not in _LOOKS and call.subject != failed.subject)
    return later[: next(changes, None)]


def _is_older(path: str, moment: float) -> bool:
    """A move keeps the time of the last write, so the time of the last change counts too."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return False
    return max(status.st_mtime, status.st_ctime) < moment

"""One thing that was looked at, and how it stands."""

from __future__ import annotations

import time
from typing import NamedTuple

from abstract.terminal import plural

OK, NOTE, PROBLEM = "ok", "note", "problem"
HOUR, DAY = 3600, 86_400


class Check(NamedTuple):
    """A problem always has a cure. A note is worth knowing, and needs nothing done."""

    status: str
    message: str
    cure: str = ""


def ago(moment: float) -> str:
    seconds = time.time() - moment
    for unit, length in (("day", DAY), ("hour", HOUR), ("minute", 60)):
        if seconds >= length:
            return f"{plural(int(seconds // length), unit)} ago"
    return "just now"

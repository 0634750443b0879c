"""One thing that a run, the review or an edit showed about a skill. Its facts are fields; `summary` is only shown."""

from __future__ import annotations

import hashlib
import re
import zlib
from typing import Any, NamedTuple

from abstract.terminal import plural

_CITED_RUNS = 3
_NOT_IN_JSON = ("skill", "error", "culprit", "suggested")


class Signature(NamedTuple):
    """`kind`, or `kind:key`: the same whenever the same thing is seen. These are its other forms."""

    text: str

    @property
    def kind(self) -> str:
        return self.text.partition(":")[0]

    @property
    def id(self) -> str:
        """What a plan's item cites."""
        return f"e{checksum(self.text) >> 8:06x}"

    @property
    def address(self) -> str:
        """One word of a plan's `Addresses` field."""
        return "_".join(self.text.split())

    @property
    def tag(self) -> str:
        """On an eval case. A signature and its address give the same."""
        return f"fault-{checksum(self.address):08x}"

    @property
    def sealed(self) -> str:
        """For teammates: a digest in place of the key. A signature, its address and its sealed form give the same."""
        kind, colon, key = self.text.partition(":")
        if not colon or re.fullmatch("#[0-9a-f]{12}", key):
            return self.text
        return f"{kind}:#{digest(Signature(key).address)}"


class Evidence(NamedTuple):
    """`line` is in `file` as it is now. Where the file is gone, `quote` comes from the text that the run recorded."""

    kind: str
    summary: str
    signature: str
    runs: tuple[str, ...] = ()
    file: str | None = None
    line: int | None = None
    quote: str | None = None
    call: str | None = None  # the call that failed
    fix: str | None = None  # a later call that worked
    cure: str | None = None
    seen: str = ""  # when it last showed; empty for what is read from the text
    skill: str = ""  # empty where it is no skill's, or the holder knows whose
    error: str = ""  # what the failed call printed
    culprit: str = ""  # the word in `quote` that is at fault
    traceback: str = ""  # where `file` is a script that crashed

    of: int = 0  # the runs in which it could have happened; 0 where that is every run
    sessions: int = 0  # those in which it showed
    suggested: str = ""  # what `quote` should become, where that is plain
    excerpts: tuple[str, ...] = ()  # the words of runs that bear it out
    general: bool = False  # no line is at fault: `line` is only where an edit could go

    @property
    def id(self) -> str:
        return Signature(self.signature).id

    @property
    def citation(self) -> str:
        shown = ", ".join(run[:8] for run in self.runs[-_CITED_RUNS:]) + (", …" if len(self.runs) > _CITED_RUNS else "")
        return f"[{self.id}] {self.summary}" + (f" ({plural(len(self.runs), 'run')}: {shown})" if self.runs else "")

    def as_json(self) -> dict[str, Any]:
        return {"id": self.id, **{name: getattr(self, name) for name in self._fields if name not in _NOT_IN_JSON}}


def checksum(text: str) -> int:
    """Tells texts apart, where nothing has to stay hidden."""
    return zlib.crc32(text.encode("utf-8", "replace"))


def digest(text: str) -> str:
    """Stands for a text that is not to be shown."""
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]

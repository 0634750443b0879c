"""Teammates' marks, which name a fault by a digest and as a rule come without their text."""

from __future__ import annotations

import functools
import hashlib
import re
from collections.abc import Sequence

from abstract.runs import marks
from abstract.runs.records import Mark, Run

_WITHHELD = " (in a teammate's run; the text was not shared)"
_WHAT_HAPPENED = {
    marks.LOAD_ERROR: "It failed to load",
    marks.BROKEN_COMMAND: "A command that it gives failed",
    marks.MISSING_FILE: "A file that it names was missing",
    marks.UNKNOWN_TOOL: "A tool that it names does not exist",
    marks.UNKNOWN_AGENT: "An agent that it names does not exist",
    marks.UNKNOWN_SKILL: "A skill that it names does not exist",
    marks.INTERRUPTED: "The person interrupted it",
    marks.REJECTED: "The person rejected a step",
    marks.CORRECTION: "The person corrected it",
    marks.API_ERROR: "The API failed",
    marks.DENIED: "A tool call was denied",
    marks.UNFINISHED: "It did not finish",
    marks.TOOL_ERROR: "A tool call failed",
    marks.SLOW_COMMAND: "A command that it gives was slow",
    marks.TYPED_AFTER: "It was typed after a request",
}


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]


@functools.lru_cache(maxsize=4096)
def sealed(signature: str) -> str:
    """The kind, and a digest in place of the words. A signature, its address and its sealed form all give the same."""
    kind, colon, key = signature.partition(":")
    return signature if not colon or re.fullmatch("#[0-9a-f]{12}", key) else f"{kind}:#{digest('_'.join(key.split()))}"


def stand_in(kind: str, counts: bool, signature: str, lines: Sequence[str]) -> Mark:
    """`lines` are digests of the skill's lines at fault, by which they can be found in another copy of it."""
    return Mark(
        kind, counts, signature, _WHAT_HAPPENED.get(kind, "It met an error") + _WITHHELD, context=" ".join(lines)
    )


def line_digests(mark: Mark) -> list[str]:
    """Those that a stand-in holds; none for any other mark."""
    return mark.context.split() if mark.summary.endswith(_WITHHELD) else []


def recognised(runs: list[Run]) -> list[Run]:
    """Give teammates' marks the signature that the fault has here, and the text that any run has of it."""
    shared = [index for index, run in enumerate(runs) if run.marks and run.origin == "team"]
    if not shared:
        return runs
    told: dict[tuple[str, str], Mark] = {}
    for run in (*(runs[index] for index in shared), *(run for run in runs if run.origin != "team")):
        for mark in run.marks:
            if ":" in mark.signature and not mark.summary.endswith(_WITHHELD):
                told[run.skill, sealed(mark.signature)] = mark
    for index in shared:
        run = runs[index]
        found = tuple(_as_told(mark, told.get((run.skill, mark.signature))) for mark in run.marks)
        runs[index] = run if found == run.marks else run._replace(marks=found)
    return runs


def _as_told(mark: Mark, twin: Mark | None) -> Mark:
    if twin and mark.summary.endswith(_WITHHELD):
        return twin._replace(call="", fix="")  # those belong to the other run
    return mark._replace(signature=twin.signature) if twin else mark

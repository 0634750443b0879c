"""Teammates' marks, which name a fault by a digest and as a rule come without their text."""

from __future__ import annotations

from collections.abc import Sequence

from abstract.evidence import Signature
from abstract.runs import marks
from abstract.runs.records import Mark, Run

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


def stand_in(kind: str, counts: bool, signature: str, lines: Sequence[str]) -> Mark:
    """`lines` are digests of the skill's lines at fault, by which they can be found in another copy of it."""
    summary = _WHAT_HAPPENED.get(kind, "It met an error") + marks.WITHHELD
    return Mark(kind, counts, signature, summary, context=" ".join(lines), line_digests=tuple(lines), withheld=True)


def recognised(runs: list[Run]) -> list[Run]:
    """Give teammates' marks the signature that the fault has here, and the text that any run has of it."""
    shared = [index for index, run in enumerate(runs) if run.marks and run.origin == "team"]
    if not shared:
        return runs
    told: dict[tuple[str, str], Mark] = {}
    for run in (*(runs[index] for index in shared), *(run for run in runs if run.origin != "team")):
        for mark in run.marks:
            if ":" in mark.signature and not mark.withheld:
                told[run.skill, Signature(mark.signature).sealed] = mark
    for index in shared:
        run = runs[index]
        found = tuple(_as_told(mark, told.get((run.skill, mark.signature))) for mark in run.marks)
        runs[index] = run if found == run.marks else run._replace(marks=found)
    return runs


def _as_told(mark: Mark, twin: Mark | None) -> Mark:
    if twin and mark.withheld:
        return twin._replace(call="", fix="")  # those belong to the other run
    return mark._replace(signature=twin.signature) if twin else mark

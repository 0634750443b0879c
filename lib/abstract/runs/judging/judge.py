"""A run's outcome, and the marks behind it."""

from __future__ import annotations

from typing import NamedTuple

from abstract import files
from abstract.runs import marks
from abstract.runs.judging import gather_marks
from abstract.runs.records import Mark, Outcome, Trace


class Judgement(NamedTuple):
    outcome: Outcome
    marks: tuple[Mark, ...]
    prescribed_ms: int


def judge(trace: Trace) -> Judgement:
    if "\r" in trace.text:
        trace = trace._replace(text=files.unix_newlines(trace.text))
    prescribed_ms, slow = gather_marks.timing(trace)
    found = (*gather_marks.find(trace), *slow)
    return Judgement(marks.outcome(found), found, prescribed_ms)

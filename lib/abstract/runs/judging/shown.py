"""Errors, calls and a person's words as they stand in a summary: short, whole, and with paths from the project."""

from __future__ import annotations

import re

from abstract.runs import marks
from abstract.runs.records import Trace
from abstract.session import Call
from abstract.text import shell

_SUBCOMMAND = re.compile(r"[a-z][a-z-]*")
_LINE, _CALL = 200, 80  # characters


def error(trace: Trace, line: str) -> str:
    return marks.brief(_from_the_project(trace, line), _LINE)


def words(said: str) -> str:
    return f'"{marks.brief(said, _LINE)}"'


def call(trace: Trace, made: Call) -> str:
    """A long command goes by the programs that it runs."""
    subject = _from_the_project(trace, made.subject)
    if made.action == "shell" and (len(subject) > _CALL or "\n" in subject):
        steps = shell.steps(subject)
        main = [step for step in steps if step.program not in shell.INCIDENTAL] or steps
        jobs = (" ".join([step.program, *filter(_SUBCOMMAND.fullmatch, step.arguments[:1])]) for step in main)
        subject = "; ".join(dict.fromkeys(jobs)) or subject
    return f"`{marks.brief(subject, _CALL)}`"


def _from_the_project(trace: Trace, text: str) -> str:
    for folder in (trace.base_dir, trace.cwd):
        if len(folder) > 1:
            text = text.replace(f"{folder}/", "").replace(f"{folder}\\", "")
    return text

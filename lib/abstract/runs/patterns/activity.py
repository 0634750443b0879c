"""What a call was at, as coarsely as is needed to ask whether another run was at it too."""

from __future__ import annotations

from collections.abc import Iterator

from abstract import evidence
from abstract.session import Call
from abstract.skill import commands
from abstract.text import shell


def of_call(call: Call) -> Iterator[str]:
    if call.action == "shell":
        yield from map(of_step, shell.steps(call.subject))
    else:
        yield _checksum(call.subject if call.action in ("agent", "skill") else call.tool)


def of_step(step: shell.Step) -> str:
    return _checksum(job(step))


def job(step: shell.Step) -> str:
    """The program, with its first subcommand."""
    return step.program if step.program in shell.INCIDENTAL else " ".join(commands.job_of(step).split()[:2])


def _checksum(text: str) -> str:
    return f"{evidence.checksum(text) >> 8:06x}"

"""What a job has written so far. If the job then fails, `cli` still tells the user."""

from __future__ import annotations

_pending: list[str] = []


def add(line: str) -> None:
    _pending.append(line)


def take() -> list[str]:
    """A job that has told the user itself takes them too, so that nothing is said twice."""
    lines = _pending[:]
    _pending.clear()
    return lines

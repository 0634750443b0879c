"""One run from start to end, as redacted lines. It is made from the transcript when needed, and never stored."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from abstract import files
from abstract.markup import printable
from abstract.redaction import redact
from abstract.runs.marks import without_home
from abstract.runs.records import Run

# How much a moment tells, most first. A digest takes them in this order until it is full.
SAID, TROUBLE, PRESCRIBED, DOING, LOOKING, DETAIL = range(6)
NEW_LINE = " ⏎ "

_LONGEST, _TAIL = 2400, 900  # characters of one moment


class Moment(NamedTuple):
    label: str
    text: str
    rank: int
    tool: str = ""  # of a call, so that it can be counted where it is left out
    action: str = ""  # of a call

    def __str__(self) -> str:
        return f"{self.label}: {self.text}"


class Story(NamedTuple):
    run: Run
    cwd: str
    moments: Sequence[Moment]
    before: Sequence[str]  # what the session had loaded, read or run that this skill's text names
    used: Sequence[str]  # every skill, agent, bundled file and program, its subagents' too
    ending: str


def shown(text: str, cwd: str) -> str:
    """On one line, with paths from the working folder. Of a long text, the start and the end."""
    if len(text) > _LONGEST:
        # Each end is redacted with what lies beyond its cut, so that the cut splits no secret.
        start, end = _line(text[: 2 * _LONGEST], cwd), _line(text[-2 * _LONGEST :], cwd)
        return f"{start[: _LONGEST - _TAIL]} … {end[-_TAIL:]}"
    return _line(text, cwd)


def comparable(text: str, cwd: str) -> str:
    """The form in which a quote and a moment are compared."""
    return " ".join(_shortened(text, cwd).replace(NEW_LINE.strip(), " ").split()).casefold()


def _line(text: str, cwd: str) -> str:
    safe = redact(printable(files.unix_newlines(text)))
    return NEW_LINE.join(filter(None, (" ".join(line.split()) for line in _shortened(safe, cwd).splitlines())))


def _shortened(text: str, cwd: str) -> str:
    return without_home(text.replace(f"{cwd}/", "") if len(cwd) > 1 else text)

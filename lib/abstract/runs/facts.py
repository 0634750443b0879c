"""The little that is kept of a run so that what recurs across runs can be seen. All its text is redacted."""

from __future__ import annotations

import functools
import json
import sys
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

Following = Literal["followed", "altered", "failed", "skipped"]  # a step that is none of these is unknown


class MetError(NamedTuple):
    key: str  # the same for the same error in any run
    line: str
    call: str
    fix: str  # what worked instead
    doing: str  # which of `Facts.did` it came from
    action: str  # of the call
    blamed: bool  # a mark already holds it against the text


class Alteration(NamedTuple):
    """How a command that the text gives was run."""

    demand: str
    removed: Sequence[str]
    added: Sequence[str]
    call: str
    again: bool  # it was first run as given, and then again like this


class Facts(NamedTuple):
    did: Sequence[str] = ()  # checksums of the programs, agents and tools that it used
    errors: Sequence[MetError] = ()
    said: Sequence[Sequence[str]] = ()  # when, and the person's words
    answers: Sequence[Sequence[str]] = ()  # a question, and its answer
    demands: Mapping[str, Following] = MappingProxyType({})  # by the key of each demand of the text that ran
    alterations: Sequence[Alteration] = ()


def dumps(facts: Facts) -> str:
    return json.dumps(facts._replace(demands=dict(facts.demands)), separators=(",", ":"))


def loads(text: str) -> Facts:
    """Runs have most of their words in common, and share them, since a report holds the facts of all at once."""
    did, errors, said, answers, demands, alterations = json.loads(text)
    return Facts(
        list(map(sys.intern, did)),
        [MetError(*each) for each in errors],
        said,
        answers,
        _shared(tuple(demands.items())),
        [Alteration(*each) for each in alterations],
    )


@functools.lru_cache(maxsize=1024)
def _shared(demands: tuple[tuple[str, Following], ...]) -> Mapping[str, Following]:
    return dict(demands)

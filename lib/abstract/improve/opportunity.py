"""A reason to change a skill, the evidence for it, and how much it matters."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from abstract._moved import keep_former_names
from abstract.evidence import Evidence

ACT, DISCUSS, DEFER = "act", "discuss", "defer"
ACT_ABOVE = 5.0
REQUEST = "request"  # the type of what the user asked for in their own words

_DISCUSS_FROM = 2


class Opportunity(NamedTuple):
    """`ease` is effort, from 1 (trivial) to 10. `broken` means that the skill cannot load or its own command fails."""

    skill: str
    type: str
    metric: str
    frequency: int
    impact: float
    ease: float
    evidence: tuple[Evidence, ...]
    broken: bool = False
    weight: float = 1.0  # from the settings, and raised for a degrading skill
    kind: str = "skill"
    path: str | None = None
    plan: str | None = None
    held: str = ""  # why it waits, whatever its priority
    notes: tuple[str, ...] = ()
    anecdote: bool = False  # it showed in one session, and nothing in the text bears it out
    source: str = ""  # the LEARNINGS.md that its counts come from, where no run is on record here

    @property
    def priority(self) -> float:
        return round(self.frequency * self.impact / self.ease * self.weight, 2)

    @property
    def action(self) -> str:
        if self.held:
            return DEFER
        if (self.broken or self.priority > ACT_ABOVE) and not self.anecdote:
            return ACT
        return DISCUSS if self.priority >= _DISCUSS_FROM else DEFER

    @property
    def label(self) -> str:
        """A description that the host cuts short counts as `cannot_load`, though the skill does load."""
        return "fault in loading" if self.type == "cannot_load" else self.type.replace("_", " ")

    @property
    def formula(self) -> str:
        weight = f" × weight {self.weight:g}" if self.weight != 1 else ""
        return f"frequency {self.frequency} × impact {self.impact:g} ÷ ease {self.ease:g}{weight}"


def cited_ids(citations: Iterable[str]) -> list[str]:
    """The ids that open each citation, in brackets or bare. One further on is only part of a quoted error."""
    openings = (re.match(r"(?:[\s,\[\]`]|and|e[0-9a-f]{6}\b)*", citation) for citation in citations)
    return [found for opening in openings if opening for found in re.findall("e[0-9a-f]{6}", opening[0])]


def runs_showing(evidence: Iterable[Evidence]) -> set[str]:
    return {run for each in evidence for run in each.runs}


def runs_behind(evidence: Sequence[Evidence]) -> int:
    """The frequency of what runs show: how many of them did, and at least 1."""
    return len(runs_showing(evidence)) or 1


def as_json(opportunity: Opportunity) -> dict[str, Any]:
    return {
        **{name: getattr(opportunity, name) for name in ("skill", "type", "priority", "action")},
        **opportunity._asdict(),
        "evidence": [each.as_json() for each in opportunity.evidence],
    }


def from_json(value: dict[str, Any]) -> Opportunity:
    evidence = [Evidence(**{name: each[name] for name in each.keys() - {"id"}}) for each in value["evidence"]]
    return Opportunity(**{name: value[name] for name in Opportunity._fields if name in value})._replace(
        evidence=tuple(evidence)
    )


keep_former_names(__name__)

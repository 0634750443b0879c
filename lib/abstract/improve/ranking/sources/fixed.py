"""Whether later runs show that a fault has gone."""

from __future__ import annotations

from collections.abc import Sequence

from abstract.evidence import Evidence
from abstract.improve.opportunity import runs_showing
from abstract.improve.skill_runs import SkillRuns
from abstract.runs.records import Run
from abstract.terminal import plural

_ENOUGH, _PLENTY = 3, 20  # runs
_UNLIKELY, _VERY_UNLIKELY = 0.1, 0.001  # that so many would pass by chance, with newer text and without


def why(subject: SkillRuns, evidence: Sequence[Evidence], clean: Sequence[Run]) -> str:
    """The reason not to offer it, or "". `clean` are the runs since its last sighting in which it could have shown."""
    shown = runs_showing(evidence)
    if len(clean) < _ENOUGH or not shown:
        return ""
    faulty = subject.versions_of(shown)
    newer = sum(run.version not in faulty for run in clean)
    passing = 1 - len(shown) / max((evidence[0].of or len(subject.runs)) - len(clean), len(shown))
    if newer >= (_PLENTY if evidence[0].of else _PLENTY // 2) or (newer >= _ENOUGH and passing**newer < _UNLIKELY):
        return f"it is fixed: its last {plural(newer, 'run')} had newer text, and did not show it"
    if evidence[0].of and len(clean) >= _PLENTY // 2 and passing ** len(clean) < _VERY_UNLIKELY:
        return f"it has stopped: its last {plural(len(clean), 'run')} did not show it"
    return ""

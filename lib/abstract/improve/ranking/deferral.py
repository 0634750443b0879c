"""Let the past and the settings steer one skill's opportunities: what is raised, and what has to wait."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from abstract import paths, redaction
from abstract.changes import targets
from abstract.errors import Refused
from abstract.improve import rates
from abstract.improve.opportunity import REQUEST, Opportunity, runs_behind, runs_showing
from abstract.improve.ranking.track_record import Advice
from abstract.improve.skill_runs import SkillRuns
from abstract.skill import source
from abstract.skill.discovery import Component
from abstract.terminal import plural

TURNED_DOWN = "you declined or undid a change for this, and nothing new has shown it since"

_DEGRADING_WEIGHT = 1.5


def apply(
    subject: SkillRuns, found: Sequence[Opportunity], advice: Advice, chosen: Mapping[str, Any]
) -> list[Opportunity]:
    found = [_without_refusals(each, advice) for each in found]
    urgent = any(not each.held and (each.broken or each.type in ("review_error", REQUEST)) for each in found)
    wait = advice.reason_to_wait(max(evidence.seen for each in found for evidence in each.evidence), urgent)
    if subject.component and is_locked(subject.component):
        wait = "it is locked in the settings"
    notes = (*_where_to_edit(subject), *(["It is degrading, so it ranks higher."] if advice.degrading else []))
    path = str(subject.path) if subject.path else None
    return [
        each._replace(
            weight=_weight(each, advice, chosen),
            held=each.held or wait,
            kind=subject.kind,
            path=path,
            anecdote=_is_an_anecdote(subject, each),
            notes=(*_perhaps_fixed(subject, each), *notes),
        )
        for each in found
    ]


def _is_an_anecdote(subject: SkillRuns, opportunity: Opportunity) -> bool:
    """A line that is still in the file and that fails is proof enough. Anything else has to recur."""
    shown = runs_showing(opportunity.evidence)
    if (opportunity.broken and subject.path) or not shown or opportunity.type == REQUEST:
        return False
    sessions = {run.session or run.id for run in subject.runs if run.id in shown}
    return len(sessions) + len(shown - {run.id for run in subject.runs}) < 2


def is_locked(component: Component) -> bool:
    try:
        targets.check_unlocked(component)
    except Refused:
        return True
    return False


def _without_refusals(opportunity: Opportunity, advice: Advice) -> Opportunity:
    fresh = tuple(each for each in opportunity.evidence if not advice.is_turned_down(each.signature, each.seen))
    of_a_rate = opportunity.type in rates.ISSUES
    if len(fresh) == len(opportunity.evidence):
        return opportunity
    refused_runs = runs_showing(each for each in opportunity.evidence if each not in fresh)
    rate = opportunity.evidence[0]
    if not fresh or (of_a_rate and (rate not in fresh or (rate.runs and refused_runs.issuperset(rate.runs)))):
        return opportunity._replace(held=TURNED_DOWN)
    return opportunity._replace(evidence=fresh, frequency=opportunity.frequency if of_a_rate else runs_behind(fresh))


def _weight(opportunity: Opportunity, advice: Advice, chosen: Mapping[str, Any]) -> float:
    weight = float(chosen["improve"]["weights"].get(opportunity.type, 1))
    return (max(weight, 1) if opportunity.broken else weight) * (_DEGRADING_WEIGHT if advice.degrading else 1)


def _perhaps_fixed(subject: SkillRuns, opportunity: Opportunity) -> list[str]:
    """With no file to look in, only later runs can hint that the lines at fault have gone."""
    if subject.path or not opportunity.broken:
        return []
    faulty = subject.versions_of(runs_showing(opportunity.evidence))
    later = len(list(itertools.takewhile(lambda run: run.version not in faulty, reversed(subject.runs))))
    return [f"It may be fixed: its last {plural(later, 'run')} had other text, and did not show this."] if later else []


def _where_to_edit(subject: SkillRuns) -> list[str]:
    if subject.path is None:
        folder = next((run.base_dir for run in reversed(subject.runs) if run.base_dir), "")
        absent = "It is not installed here" if ":" in subject.name else "It is built in, or not installed here"
        why = f"It ran from {folder}, which is not on this machine now" if folder else absent
        return [f"{why}, so there is no file to change."]
    found = source.locate(subject.path) if subject.component else None
    if not found or not found.cached:
        return []
    if found.keeper:
        way = (
            f"A change goes to {paths.shorten(found.editable)}"
            if found.editable
            else "Change its source, or keep a local change"
        )
        return [f"It {redaction.redact(found.fate)}. {way}."]
    if found.editable:
        return [f"This is a cached copy. A change goes to its source, {paths.shorten(found.editable)}."]
    return ["It is in the plugin cache, which an update replaces. Send a patch upstream, or keep a local change."]

"""A skill's text as its runs use it: how often each step was followed, and the line that each fault concerns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from abstract.evidence import Evidence
from abstract.improve.skill_runs import SkillRuns
from abstract.improve.stored_facts import StoredFacts
from abstract.report.fitting import Abridged, Quote, Some
from abstract.runs.facts import Facts
from abstract.runs.patterns import step_counts
from abstract.runs.patterns.counting import SkillText
from abstract.runs.patterns.step_counts import StepCount
from abstract.skill.steps import demands

_MOST_LINES, _MOST_LINES_IF_UNUSED = 1000, 100
_CONTEXT, _STEP_LINES = 2, 6


def line_of(evidence: Evidence, text: SkillText) -> int | None:
    """Where it stands in this text. What concerns a bundled file has no place in it."""
    if text.file:
        return evidence.line if evidence.file == text.file else None
    if not evidence.quote or evidence.file:
        return None
    whole_lines = f"\n{text.text}\n".find(f"\n{evidence.quote}\n")  # an earlier line may hold the same words and more
    start = whole_lines if whole_lines >= 0 else text.text.find(evidence.quote)
    return text.text.count("\n", 0, start) + 1 if start >= 0 else _line_before_filling(evidence.quote, text)


def _line_before_filling(quote: str, text: SkillText) -> int | None:
    """A run's quote has that run's arguments in it."""
    for number, line in enumerate(text.text.split("\n"), 1):
        start, blank, rest = line.strip().partition("$ARGUMENTS")
        end, filled = rest.rpartition("$ARGUMENTS")[2], quote.strip()
        if blank and (start or end) and filled.startswith(start) and filled.endswith(end):
            return number
    return None


def of_text(stored: StoredFacts, subject: SkillRuns, text: SkillText, noted: Iterable[int]) -> dict[str, Any] | None:
    """`noted` are the lines that have a fault."""
    if not text.text.strip():
        return None
    facts = [each.facts for each in stored.seen(subject.runs)]
    steps = step_counts.count(text.text, facts) if facts else []
    near = [number + distance for number in noted for distance in range(-_CONTEXT, _CONTEXT + 1)]
    seen = [n for step in steps if step.applicable for n in range(step.line, step.end + 1)[:_STEP_LINES]]
    most = _MOST_LINES if subject.runs else _MOST_LINES_IF_UNUSED
    return {
        "recorded": not text.file,
        "runs": len(facts),
        "lines": Abridged(text.text, most, [*near, *seen]),
        "steps": Some(steps, most, lambda step: _step(step, text, facts)),
    }


def _step(step: StepCount, text: SkillText, facts: Sequence[Facts]) -> list[object]:
    """Its lines, then its counts if it is observable, then the commonest form of its command if that was altered."""
    if not step.observable:
        return [step.line, step.end]
    counts: list[object] = [step.line, step.end, step.followed, step.applicable, step.altered, step.failed]
    if not step.altered:
        return counts
    keys = {demand.key for demand in demands(text.text) if step.line <= demand.line <= step.end}
    forms = Counter(change.call for each in facts for change in each.alterations if change.demand in keys)
    return counts + [Quote(call) for call, _ in forms.most_common(1)]

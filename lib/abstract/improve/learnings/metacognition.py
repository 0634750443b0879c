"""Look at the improver itself: which kinds of change work, and whether its priorities foretold the gains."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from abstract.improve.verdicts import significance
from abstract.improvement_memory import ImprovementMemory
from abstract.markup import one_line
from abstract.memory.document import difference, is_number

EFFECTIVE, NEUTRAL, REGRESSION = "effective", "neutral", "regression"
ENOUGH = 5  # decided changes, below which nothing is concluded
HAND_EDIT, OTHER = "hand edit", "other"

_RESULTS = {significance.IMPROVED: EFFECTIVE, significance.REGRESSED: REGRESSION, significance.NO_CLEAR_CHANGE: NEUTRAL}
# For outcomes that name no kind, such as those that other tools recorded.
_KIND_WORDS = {
    "error handling": r"error|validat|check|prerequisite|fallback|retr(y|ies)",
    "examples": r"example|sample",
    "options": r"flag|option|parameter",
    "performance": r"optimi[sz]|batch|cach|faster|speed",
    "structure": r"merg|split|restructur|reorder|modulari",
    "wording": r"reword|typo|clarif|descri|wording",
}


class PastChange(NamedTuple):
    skill: str
    result: str
    gain: float
    kind: str
    issue_type: str
    priority: float | None
    days_to_verdict: float | None


class Group(NamedTuple):
    name: str
    changes: int
    effective: int
    neutral: int
    regression: int
    mean_gain: float | None


class Prediction(NamedTuple):
    """Spearman's rank correlation of priority with gain. `reading` is too_few, predictive, unrelated or misleading."""

    changes: int
    correlation: float | None
    reading: str


def outcomes(memory: ImprovementMemory) -> list[PastChange]:
    return [_outcome(skill, entry) for skill, entries in memory.outcomes.items() for entry in entries]


def tally(name: str, members: Sequence[PastChange]) -> Group:
    results = Counter(outcome.result for outcome in members)
    gain = round(fmean(outcome.gain for outcome in members), 3) if members else None
    return Group(name, len(members), results[EFFECTIVE], results[NEUTRAL], results[REGRESSION], gain)


def grouped(found: Sequence[PastChange], name_of: Callable[[PastChange], str]) -> list[Group]:
    """Largest mean gain first. Outcomes with no name are left out."""
    members = defaultdict(list)
    for outcome in found:
        members[name_of(outcome)].append(outcome)
    groups = [tally(name, each) for name, each in members.items() if name]
    return sorted(groups, key=lambda group: (-(group.mean_gain or 0), group.name))


def prediction(found: Sequence[PastChange]) -> Prediction:
    pairs = [(outcome.priority, outcome.gain) for outcome in found if outcome.priority is not None]
    if len(pairs) < ENOUGH:
        return Prediction(len(pairs), None, "too_few")
    priorities, gains = (_centred_ranks(column) for column in zip(*pairs))
    spread = math.sqrt(sum(rank * rank for rank in priorities) * sum(rank * rank for rank in gains))
    if not spread:
        return Prediction(len(pairs), None, "unrelated")
    correlation = sum(a * b for a, b in zip(priorities, gains)) / spread
    clear = abs(correlation) * math.sqrt(len(pairs) - 1) >= 1.96  # chance alone gives a variance of 1 / (n - 1)
    reading = "unrelated" if not clear else "predictive" if correlation > 0 else "misleading"
    return Prediction(len(pairs), round(correlation, 2), reading)


def kind_name(text: str) -> str:
    return one_line(re.sub(r"[_-]", " ", text).lower(), 60)


def _outcome(skill: str, entry: dict[str, Any]) -> PastChange:
    gain = difference(entry["improvement"], 0)
    by_size = EFFECTIVE if gain >= 0.1 else REGRESSION if gain < 0 else NEUTRAL
    priority, days = (
        entry[key] if is_number(entry.get(key)) else None for key in ("priority_score", "days_to_verdict")
    )
    result = _RESULTS.get(str(entry.get("verdict")), by_size)
    return PastChange(skill, result, gain, _kind(entry), one_line(str(entry.get("issue_type") or "")), priority, days)


def _kind(entry: dict[str, Any]) -> str:
    if entry.get("source") == "edit":
        return HAND_EDIT
    if entry.get("kind"):
        return kind_name(str(entry["kind"]))
    summary = str(entry.get("change_summary")).lower()
    return next((kind for kind, words in _KIND_WORDS.items() if re.search(rf"\b(?:{words})", summary)), OTHER)


def _centred_ranks(values: Sequence[float]) -> list[float]:
    """Equal values share their mean rank."""
    ranks, below = {}, 0
    for value, count in sorted(Counter(values).items()):
        ranks[value] = below + (count - len(values)) / 2
        below += count
    return [ranks[value] for value in values]

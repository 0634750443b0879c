"""What was tried on each skill, why, and what came of it: `improvement_memory.json`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from abstract.memory.document import (
    Entry,
    MemoryFile,
    checked_score,
    described,
    difference,
    is_number,
    report_unscored,
    timestamp,
)

__all__ = ["CATEGORIES", "ImprovementMemory", "ImprovementOutcome"]

CATEGORIES = (
    "strategy_success",
    "strategy_failure",
    "causal_hypothesis",
    "best_performer_analysis",
    "regression_diagnosis",
)
_INSIGHTS_KEPT, _OUTCOMES_KEPT = 50, 100


@dataclass
class ImprovementOutcome:
    """Scores run from 0 to 1."""

    version: str
    change_summary: str
    before_score: float
    after_score: float
    hypothesis: str | None = None


class ImprovementMemory:
    """Every call sees the file as it is now. With `create=False` no file is made until something is recorded."""

    def __init__(self, memory_file: str | os.PathLike[str], *, create: bool = True) -> None:
        self._document = MemoryFile(memory_file, {"insights": dict, "outcomes": dict}, create)
        self.memory_file = self._document.path
        stored = sum(map(len, self._document.read()["outcomes"].values()))
        report_unscored(self.memory_file, stored - len(self._outcomes(None)))

    @property
    def insights(self) -> dict[str, list[Entry]]:
        """By skill, oldest first."""
        return {ref: self._insights(ref) for ref in self._document.read()["insights"]}

    @property
    def outcomes(self) -> dict[str, list[Entry]]:
        """By skill, oldest first."""
        return {ref: self._outcomes(ref) for ref in self._document.read()["outcomes"]}

    def record_insight(
        self, skill_ref: str, category: str, insight: str, evidence: Iterable[str] | None = None, *, key: str = ""
    ) -> bool:
        """False for an unknown category. An insight recorded under the same `key` before is brought up to date."""
        if category not in CATEGORIES:
            return False
        points = [evidence] if isinstance(evidence, str) else list(evidence or ())
        entry = {"category": category, "insight": insight, "evidence": points, "timestamp": timestamp()}
        with self._document.edit() as data:
            entries = data["insights"].setdefault(skill_ref, [])
            known = key and next((e for e in entries if isinstance(e, dict) and e.get("key") == key), None)
            if known:
                known.update(category=category, insight=insight, evidence=points)
            else:
                entries.append({**entry, "key": key} if key else entry)
                del entries[:-_INSIGHTS_KEPT]
        return True

    def record_improvement_outcome(self, skill_ref: str, outcome: ImprovementOutcome) -> None:
        entry = _entry(outcome)
        with self._document.edit() as data:
            entries = data["outcomes"].setdefault(skill_ref, [])
            entries.append(entry)
            del entries[:-_OUTCOMES_KEPT]

    def settle_outcomes(
        self, settled: Mapping[str, Mapping[str, tuple[ImprovementOutcome, Mapping[str, Any]] | None]]
    ) -> None:
        """By skill, then by change id, oldest first: its outcome and further fields, or None while it is pending."""
        with self._document.edit() as data:
            for ref, changes in settled.items():
                entries = data["outcomes"].get(ref, [])
                known = {str(entry.get("change")): entry for entry in entries if isinstance(entry, dict)}
                withdrawn = {id(known[change]) for change in known if change in changes and not changes[change]}
                decided = [(change, result) for change, result in changes.items() if result]
                # Those before the oldest that is still here were dropped as old, and must not return as new.
                full = len(entries) >= _OUTCOMES_KEPT
                start = next((index for index, (change, _) in enumerate(decided) if full and change in known), 0)
                for change, (outcome, fields) in decided[start:]:
                    entry = {**_entry(outcome), "change": change, **fields}
                    if change in known:
                        known[change].update(entry, timestamp=known[change].get("timestamp", entry["timestamp"]))
                    else:
                        entries.append(entry)
                if decided or withdrawn:
                    data["outcomes"][ref] = [e for e in entries if id(e) not in withdrawn][-_OUTCOMES_KEPT:]

    def get_effective_strategies(self, skill_ref: str | None = None, min_improvement: float = 0.1) -> list[Entry]:
        """Largest gain first."""
        gains = [o for o in self._clear_outcomes(skill_ref) if difference(o["improvement"], min_improvement) >= 0]
        return sorted(gains, key=lambda outcome: -outcome["improvement"])

    def get_failed_strategies(self, skill_ref: str | None = None) -> list[Entry]:
        return [outcome for outcome in self._clear_outcomes(skill_ref) if difference(outcome["improvement"], 0) < 0]

    def get_causal_hypotheses(self, skill_ref: str) -> list[Entry]:
        """Newest first."""
        return self.get_insights_by_category("causal_hypothesis", skill_ref)[::-1]

    def get_insights_by_category(self, category: str, skill_ref: str | None = None) -> list[Entry]:
        return [insight for insight in self._insights(skill_ref) if insight.get("category") == category]

    def synthesize_forward_plan(self, skill_ref: str) -> dict[str, Any]:
        effective, hypotheses = self.get_effective_strategies(skill_ref), self.get_causal_hypotheses(skill_ref)
        if effective:
            approach = f"Build on what worked best: {described(effective[0], 'change_summary')}"
        elif hypotheses:
            approach = f"Test the newest hypothesis: {described(hypotheses[0], 'insight')}"
        else:
            approach = "Nothing is known to work yet: make one small change and let runs decide it."
        return {
            "effective_strategies": effective,
            "failed_strategies": self.get_failed_strategies(skill_ref),
            "hypotheses": hypotheses,
            "recommended_approach": approach,
        }

    def _entries(self, section: str, skill_ref: str | None) -> list[Entry]:
        by_skill = self._document.read()[section]
        lists = by_skill.values() if skill_ref is None else [by_skill.get(skill_ref, [])]
        return [dict(entry) for entries in lists for entry in entries if isinstance(entry, dict)]

    def _insights(self, skill_ref: str | None) -> list[Entry]:
        return self._entries("insights", skill_ref)

    def _outcomes(self, skill_ref: str | None) -> list[Entry]:
        return [entry for entry in self._entries("outcomes", skill_ref) if is_number(entry.get("improvement"))]

    def _clear_outcomes(self, skill_ref: str | None) -> list[Entry]:
        """A difference that its verdict puts down to chance is no strategy, good or bad."""
        return [outcome for outcome in self._outcomes(skill_ref) if outcome.get("verdict") != "no_clear_change"]


def _entry(outcome: ImprovementOutcome) -> Entry:
    entry = asdict(outcome)
    gain = difference(checked_score(outcome.after_score), checked_score(outcome.before_score))
    kind = "success" if gain > 0 else "failure" if gain < 0 else "neutral"
    return {**entry, "improvement": gain, "timestamp": timestamp(), "outcome_type": kind}

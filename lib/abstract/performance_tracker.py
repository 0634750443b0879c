"""Each skill's score from version to version: `performance_history.json`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

from abstract.errors import AbstractError
from abstract.memory.document import Entry, MemoryFile, checked_score, difference, is_number, report_unscored, timestamp

__all__ = ["PerformanceTracker"]


class PerformanceTracker:
    """Every call sees the file as it is now. With `create=False` no file is made until something is recorded."""

    def __init__(self, tracking_file: str | os.PathLike[str], *, create: bool = True) -> None:
        self._document = MemoryFile(tracking_file, {"history": list}, create)
        self.tracking_file = self._document.path
        self._indexed: Entry | None = None
        self._index: dict[str | None, list[Entry]] = {}
        report_unscored(self.tracking_file, len(self._document.read()["history"]) - len(self._entries()))

    @property
    def history(self) -> list[Entry]:
        """Every entry, in the order recorded."""
        return [dict(entry) for entry in self._entries()]

    def record_generation(
        self,
        skill_ref: str,
        version: str,
        score: float,
        domain: str = "general",
        metadata: Mapping[str, Any] | None = None,
    ) -> None:
        entry = _entry(skill_ref, version, score, domain, metadata)
        with self._document.edit() as data:
            data["history"].append(entry)

    def settle_generations(self, scores: Iterable[tuple[str, str, float, Mapping[str, Any]]], source: str) -> None:
        """Keep one entry from `source` for each (skill, version, score, metadata), with the score given last."""
        with self._document.edit() as data:
            known = {
                (entry["skill_ref"], str(entry.get("version"))): entry
                for entry in filter(_is_entry, data["history"])
                if isinstance(entry.get("metadata"), dict) and entry["metadata"].get("source") == source
            }
            for ref, version, score, metadata in scores:
                if (ref, version) not in known:
                    known[ref, version] = _entry(ref, version, score, "general", {"source": source})
                    data["history"].append(known[ref, version])
                known[ref, version]["score"] = checked_score(score)
                known[ref, version]["metadata"].update(metadata)

    def get_all_skill_refs(self) -> list[str]:
        return list(dict.fromkeys(entry["skill_ref"] for entry in self._entries()))

    def get_improvement_trend(self, skill_ref: str, domain: str | None = None, window: int = 5) -> float | None:
        """The mean of the last `window` scores less that of the first; None until the two do not overlap."""
        if window < 1:
            raise AbstractError(f"a window of {window} holds no scores", "Give 1 or more.")
        entries = self._entries(skill_ref, domain)
        if len(entries) < 2 * window:
            return None
        return difference(_mean(entries[-window:]), _mean(entries[:window]))

    def get_statistics(self, skill_ref: str | None = None, domain: str | None = None) -> dict[str, Any]:
        entries = self._entries(skill_ref, domain)
        return {
            "total_generations": len(entries),
            "best_score": max((entry["score"] for entry in entries), default=None),
            "worst_score": min((entry["score"] for entry in entries), default=None),
            "average_score": _mean(entries) if entries else None,
            "improvement_trend": None if skill_ref is None else self.get_improvement_trend(skill_ref, domain),
        }

    def get_best_performers(self, domain: str | None = None, top_k: int = 5) -> list[Entry]:
        """The highest entries; a skill may have several."""
        best = sorted(self._entries(None, domain), key=lambda entry: -entry["score"])[: max(top_k, 0)]
        return [{key: entry.get(key) for key in ("skill_ref", "version", "score", "domain")} for entry in best]

    def compare_versions(self, skill_ref: str, v1: str, v2: str) -> dict[str, Any]:
        """A version with no scores has no average, so it is neither better nor worse."""
        first, second = ([e for e in self._entries(skill_ref) if e.get("version") == v] for v in (v1, v2))
        gain = difference(_mean(second), _mean(first)) if first and second else None
        return {
            "v1_scores": [entry["score"] for entry in first],
            "v2_scores": [entry["score"] for entry in second],
            "v1_avg": _mean(first) if first else None,
            "v2_avg": _mean(second) if second else None,
            "improvement": gain,
            "improved": gain is not None and gain > 0,
        }

    def _entries(self, skill_ref: str | None = None, domain: str | None = None) -> list[Entry]:
        data = self._document.read()
        if data is not self._indexed:  # callers ask for a trend once per entry
            self._indexed, self._index = data, {None: list(filter(_is_entry, data["history"]))}
            for entry in self._index[None]:
                self._index.setdefault(entry["skill_ref"], []).append(entry)
        entries = self._index.get(skill_ref, [])
        return entries if domain is None else [entry for entry in entries if entry.get("domain") == domain]


def _is_entry(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("skill_ref"), str) and is_number(value.get("score"))


def _entry(skill_ref: str, version: str, score: float, domain: str, metadata: Mapping[str, Any] | None) -> Entry:
    return {
        "skill_ref": skill_ref,
        "version": version,
        "score": checked_score(score),
        "domain": domain,
        "timestamp": timestamp(),
        "metadata": dict(metadata or {}),
    }


def _mean(entries: list[Entry]) -> float:
    return float(sum(entry["score"] for entry in entries) / len(entries))

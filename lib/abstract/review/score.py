"""The two scores. A finding takes a share of what is left of its rule's criteria, and as much from its dimensions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Part(NamedTuple):
    title: str
    weight: float


CRITERIA = {
    "description": Part("Description Quality", 2.0),
    "name": Part("Name Convention", 0.5),
    "conciseness": Part("Conciseness", 1.5),
    "progressive_disclosure": Part("Progressive Disclosure", 1.0),
    "examples": Part("Examples & Workflows", 1.0),
    "degree_of_freedom": Part("Degree of Freedom", 0.5),
    "dependencies": Part("Dependencies", 0.5),
    "structure": Part("Structure", 1.0),
    "error_handling": Part("Error Handling", 0.5),
    "anti_patterns": Part("Anti-Patterns", 1.0),
    "testing": Part("Testing", 0.5),
}
DIMENSIONS = {
    "description_quality": Part("Description Quality", 0.25),
    "content_organization": Part("Content Organization", 0.30),
    "writing_style": Part("Writing Style", 0.20),
    "structural_integrity": Part("Structural Integrity", 0.25),
}

_GRADES = {"A+": 97, "A": 93, "A-": 90, "B+": 87, "B": 83, "B-": 80, "C+": 77, "C": 73, "C-": 70}
_GRADES |= {"D+": 67, "D": 63, "D-": 60, "F": 0}
_TIERS = {"Excellent": 8, "Good": 7, "Fair": 6, "Poor": 0}  # so that Good is a C, Fair a D and Poor an F
# The share of every criterion that an error takes on top of its rule's own costs.
ERROR_SHARE, CANNOT_LOAD_SHARE = 0.22, 0.42
_MOST_OF_A_DIMENSION = 0.9
_EVERY_DIMENSION = dict.fromkeys(DIMENSIONS, 1.0)
_CERTIFIED_DIMENSIONS = (75, 75, 70, 80)
_FULL = {key: round(part.weight * 100) for key, part in CRITERIA.items()} | dict.fromkeys(DIMENSIONS, 10_000)


class Tally:
    """Counts in hundredths of a point, so that the points lost add up exactly."""

    def __init__(self) -> None:
        self._left = dict(_FULL)
        self._owed = 0.0  # by the dimensions, to keep level with the criteria

    def charge(self, shares: Mapping[str, float], scale: float = 1.0, overall: float = 0) -> dict[str, float]:
        """Take the shares, and `overall` of every criterion, never less than a hundredth. Returns the points taken."""
        taken, left = {}, self._left
        for key in CRITERIA if overall else shares:
            if key in CRITERIA and left[key]:
                kept = (1 - min(1, shares.get(key, 0) * scale)) * (1 - overall)
                taken[key] = max(1, round(left[key] * (1 - kept)))
                left[key] -= taken[key]
        # The score out of 100 is ten times the other. What the rule's own dimensions cannot bear falls on the rest.
        self._owed += 10 * sum(taken.values())
        for among, most in ((shares, _MOST_OF_A_DIMENSION), (_EVERY_DIMENSION, 1)):
            keys, owed = [key for key in DIMENSIONS if key in among], self._owed
            held = sum([left[key] * DIMENSIONS[key].weight * among[key] for key in keys])
            for key in keys if held else ():
                if hundredths := round(left[key] * min(most, among[key] * max(0, owed) / held)):
                    left[key] -= hundredths
                    taken[key] = taken.get(key, 0) + hundredths
                    self._owed -= hundredths * DIMENSIONS[key].weight
            if self._owed < 1:
                break
        return {key: hundredths / 100 for key, hundredths in taken.items()}

    def points(self, parts: Mapping[str, Part]) -> dict[str, float]:
        return {key: self._left[key] / 100 for key in parts}


def out_of_ten(points: Mapping[str, float]) -> float:
    """A score from its criteria, or what a finding's costs take from it."""
    return round(sum(value for key, value in points.items() if key in CRITERIA), 2)


def out_of_hundred(points: Mapping[str, float]) -> float:
    return round(sum(points.get(key, 0) * part.weight for key, part in DIMENSIONS.items()), 1)


def grade(score100: float) -> str:
    return next(name for name, lowest in _GRADES.items() if score100 >= lowest)


def tier(score: float) -> str:
    return next(name for name, lowest in _TIERS.items() if score >= lowest)


def verdict(score: float, has_error: bool) -> str:
    """The word beside a score. However well it is written, what does not work is not called good."""
    return "Needs fixing" if has_error else tier(score)


def standing(dimensions: Mapping[str, float]) -> str:
    """Certified, Review or Reject."""
    total = out_of_hundred(dimensions)
    if total >= 80 and all(dimensions[key] >= least for key, least in zip(DIMENSIONS, _CERTIFIED_DIMENSIONS)):
        return "Certified"
    return "Review" if total >= 70 else "Reject"


def shown(points: float) -> str:
    """`9.0` or `7.95`: rounding further could show a failing score as a passing one."""
    return f"{points:.2f}".removesuffix("0")

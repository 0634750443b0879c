"""Everything that one run of the review found, and whether it passes."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from abstract.review.finding import SEVERITIES, Finding, Review


class LibraryReview(NamedTuple):
    reviews: list[Review]
    library: list[Finding]
    profile: str
    min_score: float = 0
    strict: bool = False
    baselined: int = 0

    @property
    def findings(self) -> list[Finding]:
        return [*(finding for review in self.reviews for finding in review.findings), *self.library]

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(finding.severity for finding in self.findings)
        return {severity: counted[severity] for severity in SEVERITIES}

    @property
    def suppressed(self) -> int:
        return sum(review.suppressed for review in self.reviews)

    @property
    def below_minimum(self) -> list[Review]:
        return [review for review in self.reviews if review.score < self.min_score]

    @property
    def passed(self) -> bool:
        counts = self.counts
        return not (counts["error"] or (self.strict and counts["warning"]) or self.below_minimum)


Outcome = LibraryReview  # its name in 0.1.0

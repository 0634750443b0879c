"""The opportunities in each skill's runs: their faults, and then their signals."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from abstract import workers
from abstract.improve import skill_text
from abstract.improve.opportunity import Opportunity
from abstract.improve.ranking.sources import recurring, run_faults
from abstract.improve.skill_runs import SkillRuns
from abstract.improve.stored_facts import StoredFacts
from abstract.runs.patterns.counting import SkillText
from abstract.runs.stored import ratings

_WORTH_A_PROCESS = 5000  # runs


def opportunities(
    facts: StoredFacts, subjects: Sequence[SkillRuns], answered: Mapping[str, Mapping[str, str]]
) -> Iterator[list[Opportunity]]:
    """For each subject in turn. The store is read first, since a forked process must not use its connection."""
    rated = {rating.run: rating for rating in ratings.load(facts.db)}
    seen = [facts.seen(subject.runs) for subject in subjects]
    texts = [skill_text.of(facts.db, subject) if own else SkillText("") for subject, own in zip(subjects, seen)]

    def of(index: int) -> list[Opportunity]:
        subject, changed = subjects[index], answered.get(subjects[index].name, {})
        faults = run_faults.opportunities(subject, rated, changed)
        return faults + recurring.without_repeats(
            recurring.opportunities(subject, seen[index], texts[index], changed), faults
        )

    count = min(workers.available(), len(subjects), 1 + sum(map(len, seen)) // _WORTH_A_PROCESS)
    return workers.mapped(of, range(len(subjects)), count)

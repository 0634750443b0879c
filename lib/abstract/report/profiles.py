"""All that the page shows of one skill."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from abstract import clock, terminal
from abstract.improve import skill_text
from abstract.improve.opportunity import ACT, DISCUSS, Opportunity
from abstract.improve.ranking.rank import Ranking
from abstract.improve.skill_runs import SkillRuns
from abstract.improve.stored_facts import StoredFacts
from abstract.improve.verdicts.model import Verdict
from abstract.report import advice, annotation, chart, details
from abstract.report.fitting import Quote, Some
from abstract.review import score
from abstract.runs.patterns.counting import SkillText
from abstract.runs.stored import ratings
from abstract.skill import discovery, frontmatter, listing, tokens

_MOST_CHANGES, _MOST_OPPORTUNITIES = 20, 12


class Profiles:
    """Loads once what every skill's profile needs. `offset` is the machine's, in seconds east of UTC."""

    def __init__(self, facts: StoredFacts, ranking: Ranking, days: int, offset: int) -> None:
        self._facts, self._ranking, self._days, self._offset = facts, ranking, days, offset
        self._db = facts.db
        self._last = {each.path or each.name: last for each, last in zip(ranking.subjects, ranking.last_runs)}
        self._rated = {rating.run: rating for rating in ratings.load(self._db)}
        self._installed = {component.path for component in discovery.installed()}
        self._rules = listing.rules()
        self._texts: dict[object, SkillText] = {}

    def of(self, subject: SkillRuns, found: Sequence[Opportunity], changes: Sequence[Verdict]) -> dict[str, Any]:
        text, last = self._text(subject), self._last.get(subject.path or subject.name)
        review = self._ranking.reviews.get(subject.path) if subject.path else None
        findings = self._ranking.findings.get(str(subject.path), [])
        noted = [annotation.line_of(evidence, text) for each in found for evidence in each.evidence]
        since = clock.window_start(self._days)
        events = [at for each in changes for at in (each.applied, each.record.undone) if at and at >= since]
        return {
            **self._identity(subject, text),
            **details.of_runs(subject, self._rated),
            "score": review.score if review else None,
            "tier": score.tier(review.score) if review else None,
            "findings": details.of_findings(findings, text.file),
            "last": chart.seconds(last) if last else None,
            "chart": chart.bars(subject.runs, events, self._offset),
            "action": next((act for act in (ACT, DISCUSS) if any(each.action == act for each in found)), None),
            "opportunities": Some(found, _MOST_OPPORTUNITIES, lambda each: self.opportunity(subject, each)),
            "changes": Some(changes[::-1], _MOST_CHANGES, lambda each: advice.of_change(self._db, each)),
            "gain": details.of_gain(subject.runs, changes),
            "text": annotation.of_text(self._facts, subject, text, filter(None, noted)),
        }

    def opportunity(self, subject: SkillRuns, found: Opportunity) -> dict[str, Any]:
        return advice.of_opportunity(found, self._days, self._text(subject))

    def _text(self, subject: SkillRuns) -> SkillText:
        key = subject.path or subject.name
        if key not in self._texts:
            self._texts[key] = skill_text.of(self._db, subject)
        return self._texts[key]

    def _identity(self, subject: SkillRuns, text: SkillText) -> dict[str, Any]:
        """Only what this project's sessions are offered has a listing cost."""
        component, here = subject.component, subject.path in self._installed
        parsed = frontmatter.parse(text.text if text.file else "")
        listed = component and here and text.file and not component.nested
        entry = listing.entry(component, parsed, self._rules) if component and listed else ""
        return {
            "name": subject.name,
            "kind": subject.kind,
            "scope": component.scope if component else None,
            "elsewhere": bool(component and not here),
            "path": advice.place(subject.path, None),
            "description": Quote(" ".join(f"{parsed.text('description')} {parsed.text('when_to_use')}".split())),
            "listing": {"characters": len(entry), "tokens": tokens.estimate(entry)} if entry else None,
            "inspect": None if component else terminal.command("runs", "--skill", subject.name, "--days", self._days),
        }

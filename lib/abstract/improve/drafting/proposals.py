"""Check the edits that the model drafted against the evidence."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import files, redaction
from abstract.changes import applier, targets
from abstract.changes.preview import Preview
from abstract.errors import Refused
from abstract.evidence import Evidence
from abstract.improve.drafting import drafts
from abstract.improve.drafting.drafts import MOST_EDITS, Draft
from abstract.improve.opportunity import Opportunity, cited_ids
from abstract.plan import writer
from abstract.plan.model import Item, Plan, field
from abstract.runs.stored import lessons

_WORDED_BY_THE_MODEL = ("Hypothesis", "Kind of change", "Expected impact", "Examples tried")
_REQUEST = re.compile(r"The user asked:\s*\S", re.IGNORECASE)
_SHOUTING = re.compile(r"\b(?:ALWAYS|NEVER|MUST|CRITICAL|IMPORTANT|MANDATORY|REQUIRED|DO NOT)\b(?![_=])")


class Proposal(NamedTuple):
    path: Path
    preview: Preview
    lead: Opportunity  # the highest-ranked one that it answers
    evidence: list[Evidence]
    others: Sequence[Opportunity] = ()

    @property
    def handle(self) -> str:
        """What `apply_proposals` takes. It names this very diff."""
        return f"{self.lead.skill}@{self.preview.digest}"


def make(draft_path: Path, edits: Plan, bump: str, allow_growth: bool = False) -> Proposal:
    """Save the edits beside the draft as a plan that is known to apply. Refuses with every problem at once."""
    draft = drafts.load(draft_path)
    known = {evidence.id: evidence for each in draft.opportunities for evidence in each.evidence}
    problems = _problems(edits, known)
    if problems:
        raise Refused("; ".join(problems), "Correct these and propose again.")
    cited = _cited(edits.items, draft)
    answered = _answered(draft, cited)
    context = {**drafts.context(answered, cited), **{name: field(edits.context, name) for name in _WORDED_BY_THE_MODEL}}
    items = tuple(_with_citations(item, draft) for item in edits.items)
    plan = Plan(answered[0].skill, items, context=context)
    target = Path(context["Target"])
    keep = targets.resolve(target).in_cache  # only a preview; the user is asked about the cache before any write
    preview = applier.prepare(plan, target, bump=bump, keep=keep, allow_growth=allow_growth)
    problems = [*(f"item {each.number}: {each.reason}" for each in preview.skipped), *preview.refusals]
    if problems or not preview.writes:
        raise Refused("; ".join(problems) or "these edits are in place already")
    path = drafts.proposal_of(draft_path)
    files.write_atomic(path, writer.render(plan))
    files.write_json(path.with_suffix(".json"), {"digest": preview.digest, "bump": bump, "allow_growth": allow_growth})
    return Proposal(path, preview, answered[0], cited, answered[1:])


def _problems(edits: Plan, known: dict[str, Evidence]) -> list[str]:
    problems = [f"the field **{name}** is missing" for name in _WORDED_BY_THE_MODEL if not field(edits.context, name)]
    if not 0 < len(edits.items) <= MOST_EDITS:
        problems.append(f"there are {len(edits.items)} items, and a proposal takes 1 to {MOST_EDITS}")
    for number, item in enumerate(edits.items, 1):
        ids = cited_ids(item.evidence)
        if not (ids or requests(item)) or not set(ids) <= known.keys():
            problems.append(f"item {number} must cite its **Evidence** by id, from {', '.join(known)}")
        if not item.applicable:
            problems.append(f"item {number}: {item.why_not}")
        if len(_SHOUTING.findall(item.suggested)) > len(_SHOUTING.findall(item.current)) and not _is_asked(item, known):
            problems.append(f"item {number} adds capitals: give the rule its reason, a better place or a check instead")
    if not problems and not any(cited_ids(item.evidence) for item in edits.items):
        problems.append(f"at least one item must cite its **Evidence** by id, from {', '.join(known)}")
    return problems


def requests(item: Item) -> list[str]:
    """What the user asked for on seeing a proposal has no id, since no run showed it."""
    return [redaction.redact(text) for text in item.evidence if _REQUEST.match(text)]


def _is_asked(item: Item, known: dict[str, Evidence]) -> bool:
    """Whether the capitals come from the user or a run, and not from the drafter."""
    said = [*requests(item), *(known[each].summary for each in cited_ids(item.evidence) if each in known)]
    return bool(_SHOUTING.search(" ".join(said)))


def _cited(items: Sequence[Item], draft: Draft) -> list[Evidence]:
    """A lesson and the signal that it was merged with have one cause, so to answer one is to answer both."""
    known = {evidence.id: [evidence] for each in draft.opportunities for evidence in each.evidence}
    for each in (each for each in draft.opportunities if each.evidence[0].kind == lessons.KIND):
        known.update({evidence.id: list(each.evidence) for evidence in each.evidence})
    ids = cited_ids(text for item in items for text in item.evidence)
    return list({evidence.id: evidence for each in ids for evidence in known[each]}.values())


def _answered(draft: Draft, cited: Sequence[Evidence]) -> list[Opportunity]:
    """A fault comes before the rate that it merely lies behind."""
    ids = {each.id for each in cited}
    found = [each for each in draft.opportunities if any(evidence.id in ids for evidence in each.evidence)]
    return sorted(found, key=lambda each: not each.broken)


def _with_citations(item: Item, draft: Draft) -> Item:
    citations = (*(each.citation for each in _cited([item], draft)), *requests(item))
    return item._replace(evidence=citations, dimension=item.dimension or "Structural Integrity")

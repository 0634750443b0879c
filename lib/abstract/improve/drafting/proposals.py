"""Check the edits that the model drafted against the evidence, and set them out for the user to judge."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import files, redaction, terminal
from abstract.changes import applier, targets
from abstract.changes.preview import Preview
from abstract.errors import Refused
from abstract.evidence import Evidence
from abstract.improve.drafting import drafts
from abstract.improve.drafting.drafts import MOST_EDITS, Draft
from abstract.improve.opportunity import ACT, DISCUSS, Opportunity, cited_ids
from abstract.markup import escape, fence, printable
from abstract.plan import writer
from abstract.plan.model import Item, Plan, field
from abstract.skill import tokens

_WORDED_BY_THE_MODEL = ("Hypothesis", "Kind of change", "Expected impact", "Examples tried")
_REQUEST = re.compile(r"The user asked:\s*\S", re.IGNORECASE)
_LEVELS = {ACT: "HIGH", DISCUSS: "MEDIUM"}


class Proposal(NamedTuple):
    path: Path
    preview: Preview
    lead: Opportunity  # the highest-ranked one that it answers
    evidence: list[Evidence]


def make(draft_path: Path, edits: Plan, bump: str, allow_growth: bool = False) -> Proposal:
    """Save the edits beside the draft as a plan that is known to apply. Refuses with every problem at once."""
    draft = drafts.load(draft_path)
    known = {evidence.id: evidence for each in draft.opportunities for evidence in each.evidence}
    problems = _problems(edits, known)
    if problems:
        raise Refused("; ".join(problems), "Mend these and propose again.")
    cited = [known[each] for each in dict.fromkeys(cited_ids(text for item in edits.items for text in item.evidence))]
    answered = _answered(draft, cited)
    context = {**drafts.context(answered, cited), **{name: field(edits.context, name) for name in _WORDED_BY_THE_MODEL}}
    items = tuple(_with_citations(item, known) for item in edits.items)
    plan = Plan(answered[0].skill, items, context=context)
    target = Path(context["Target"])
    keep = targets.resolve(target).in_cache  # only a preview; the user is asked about the cache before any write
    preview = applier.prepare(plan, target, bump=bump, keep=keep, allow_growth=allow_growth)
    problems = [*(f"item {each.number}: {each.reason}" for each in preview.skipped), *preview.refusals]
    if problems or not preview.writes:
        raise Refused("; ".join(problems) or "these edits are in place already")
    path = draft_path.with_name(draft_path.name.replace("improvement-plan", "proposal", 1))
    files.write_atomic(path, writer.render(plan))
    return Proposal(path, preview, answered[0], cited)


def render(proposal: Proposal) -> str:
    lead, preview = proposal.lead, proposal.preview
    context, before, after = preview.plan.context, preview.review_before, preview.review_after
    size = sum(line.startswith(("+", "-")) for line in preview.diff.split("\n"))
    text = preview.contents.get(Path(context["Target"]))
    requests = dict.fromkeys(words for item in preview.plan.items for words in _requests(item))
    lines = [
        f"## Improvement Proposal: {escape(lead.skill)}",
        "",
        f"**Issue**: {escape(context['Issue'])}",
        f"**Priority Score**: {lead.priority:.1f} ({_LEVELS.get(lead.action, 'LOW')}): {lead.formula}",
        f"**Frequency**: {terminal.plural(lead.frequency, 'run')}" if lead.evidence[0].runs else "**Frequency**: 1",
        *_block("Root Cause", [*(each.citation for each in proposal.evidence), *requests, context["Hypothesis"]]),
        "",
        "**Proposed Changes**:",
        *(f"{number}. {escape(each.item.title)}" for number, each in enumerate(preview.applied, 1)),
        *_block(
            "Implementation Plan",
            [
                f"Files to modify: {', '.join(write.name for write in preview.writes)}",
                f"Frontmatter version: {preview.release_before or 'none'} → {preview.release_after or 'none'}",
                f"Est. effort: {'easy' if size <= 20 else 'medium' if size <= 80 else 'hard'}",
                *lead.notes,
            ],
        ),
        *_block("Expected Impact", [context["Expected impact"]]),
        *_block(
            "Validation",
            [
                "The frontmatter loads, with no new review error or dead link",
                *([f"About {tokens.estimate(text):,} tokens"] if text else []),
                *([f"Review score: {before.score:.1f} → {after.score:.1f} of 10"] if before and after else []),
                f"Examples tried, as the model reports: {context['Examples tried']}",
            ],
        ),
        "",
        fence(printable(preview.diff).rstrip("\n"), "diff"),
    ]
    return "\n".join(lines)


def _problems(edits: Plan, known: dict[str, Evidence]) -> list[str]:
    problems = [f"the field **{name}** is missing" for name in _WORDED_BY_THE_MODEL if not field(edits.context, name)]
    if not 0 < len(edits.items) <= MOST_EDITS:
        problems.append(f"there are {len(edits.items)} items, and a proposal takes 1 to {MOST_EDITS}")
    for number, item in enumerate(edits.items, 1):
        ids = cited_ids(item.evidence)
        if not (ids or _requests(item)) or not set(ids) <= known.keys():
            problems.append(f"item {number} must cite its **Evidence** by id, from {', '.join(known)}")
        if not item.applicable:
            problems.append(f"item {number}: {item.why_not}")
    if not problems and not any(cited_ids(item.evidence) for item in edits.items):
        problems.append(f"at least one item must cite its **Evidence** by id, from {', '.join(known)}")
    return problems


def _requests(item: Item) -> list[str]:
    """What the user asked for on seeing a proposal has no id, since no run showed it."""
    return [redaction.redact(text) for text in item.evidence if _REQUEST.match(text)]


def _answered(draft: Draft, cited: Sequence[Evidence]) -> list[Opportunity]:
    """A fault comes before the rate that it merely lies behind."""
    ids = {each.id for each in cited}
    found = [each for each in draft.opportunities if any(evidence.id in ids for evidence in each.evidence)]
    return sorted(found, key=lambda each: not each.broken)


def _with_citations(item: Item, known: dict[str, Evidence]) -> Item:
    citations = (*(known[each].citation for each in dict.fromkeys(cited_ids(item.evidence))), *_requests(item))
    return item._replace(evidence=citations, dimension=item.dimension or "Structural Integrity")


def _block(label: str, entries: Sequence[str]) -> list[str]:
    return ["", f"**{label}**:", *(f"- {escape(entry)}" for entry in entries)]

"""Set a proposal out for the user to judge: each edit with what runs showed, then the diff, then the detail."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from abstract import terminal
from abstract.changes.display import visible
from abstract.changes.preview import ItemResult, text_of
from abstract.evidence import Evidence
from abstract.improve.drafting.proposals import Proposal, requests
from abstract.improve.opportunity import ACT, DISCUSS, REQUEST, Opportunity, cited_ids
from abstract.markup import code, escape, fence, one_line
from abstract.skill import tokens

_LEVELS = {ACT: "HIGH", DISCUSS: "MEDIUM"}


def render(proposal: Proposal) -> str:
    lead, preview = proposal.lead, proposal.preview
    context, before, after = preview.plan.context, preview.review_before, preview.review_after
    size = sum(line.startswith(("+", "-")) for line in preview.diff.split("\n"))
    counted = lead.evidence[0].runs or lead.source
    lines = [
        f"## Improvement Proposal: {escape(lead.skill)}",
        "",
        "**Proposed Changes**:",
        *(line for each in preview.applied for line in _edit(each, proposal)),
        *["", "It had no version, so it is given one."] * bool(preview.release_after and not preview.release_before),
        "",
        fence(visible(preview.diff), "diff"),
        "",
        f"**Issue**: {escape(context['Issue'])}",
        f"**Priority Score**: {lead.priority:.1f} ({_LEVELS.get(lead.action, 'LOW')}): {lead.formula}",
        f"**Frequency**: {terminal.plural(lead.frequency, 'run') if counted else 1}",
        *_block("Root Cause", [context["Hypothesis"]]),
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
                *_growth(proposal),
                *([f"Review score: {before.score:.1f} → {after.score:.1f} of 10"] if before and after else []),
                f"Examples tried, as the model reports: {context['Examples tried']}",
            ],
        ),
    ]
    return "\n".join(lines)


def _edit(edit: ItemResult, proposal: Proposal) -> list[str]:
    lines, ids = [f"{edit.number}. {escape(edit.item.title)}"], cited_ids(edit.item.evidence)
    for found in (proposal.lead, *proposal.others):
        if evidence := next((each for each in found.evidence if each.id in ids), None):
            lines.append(f"   - {_grounds(found, evidence)}")
    return lines + [f"   - {escape(words)}" for words in requests(edit.item)]


def _grounds(found: Opportunity, evidence: Evidence) -> str:
    """The user's own request needs no count and no example."""
    if found.type == REQUEST:
        return escape(evidence.summary)
    count = f"{found.metric[:1].upper()}{found.metric[1:]}: "
    example = "".join(f" For example: {code(one_line(each, 160))}" for each in evidence.excerpts[:1])
    return escape(count + evidence.summary) + example


def _growth(proposal: Proposal) -> list[str]:
    preview = proposal.preview
    text = preview.contents.get(Path(preview.plan.context["Target"]))
    before = tokens.estimate(text_of(preview.writes[-1].before) or "")
    return [f"About {tokens.estimate(text):,} tokens, from {before:,}"] if text else []


def _block(label: str, entries: Sequence[str]) -> list[str]:
    return ["", f"**{label}**:", *(f"- {escape(entry)}" for entry in entries)]

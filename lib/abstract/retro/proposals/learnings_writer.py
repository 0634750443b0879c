"""The text of `.context/learnings.md`."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence

from abstract import markup, redaction, terminal
from abstract.plan import escaping
from abstract.retro.datasets import labels
from abstract.retro.proposals.answer import Answer, Classified, RetroProposal
from abstract.retro.records import RetroRecord

_FOOTER = """
---
## How to approve

1. Tick each proposal that you want, by changing `[ ]` to `[x]`. You may reword its edit.
2. Leave the others unticked. They are not applied, and stay on offer until you delete them from this file.
3. Commit nothing from `.context/`. Run `/improve-yourself --apply`, which shows each diff and asks before it commits.
4. To take one back, use `git revert` on its commit.
"""


def bump_for(category: str) -> str:
    return "patch" if category in ("style", "tone") else "minor"


def render(record: RetroRecord, answer: Answer, kept: Sequence[str] = ()) -> str:
    """`kept` are the unanswered proposals of the file that this one replaces, which are numbered after the new ones."""
    offered = [_proposal(number, each) for number, each in enumerate(answer.proposals, 1)]
    offered += [re.sub(r"#[0-9]+", f"#{number}", text, count=1) for number, text in enumerate(kept, len(offered) + 1)]
    proposed = {hunk.finding.id for proposal in answer.proposals for hunk in proposal.hunks}
    deferred = [hunk for hunk in answer.hunks if hunk.confidence == "low" and hunk.finding.id not in proposed]
    span = f"{record.baseline[:7]}..HEAD" if record.baseline else "delivery..working tree"
    discarded = terminal.plural(len(record.discards), "diff")
    sections = {
        "What Worked": [
            f"- {markup.code(by)} — {markup.escape(path)} accepted without edits" for by, path in record.accepted
        ]
        or ["- (none — no delivery on record is unedited)"],
        "What the User Changed": [f"- {_place(h)} — `{h.category}` — {_prose(h.summary)}" for h in answer.hunks],
        "Proposed Updates": offered,
        "Deferred (Low Confidence)": [_deferred(hunk) for hunk in deferred],
        "Out-of-Context Discards": [f"{discarded} discarded. See `.context/logs/{record.name}.log`."],
    }
    header = [
        f"# Self-Improvement Learnings — {markup.escape(record.worktask.id)}\n",
        f"**Generated:** {labels.now()}",
        f"**Diff range:** {span}",
        f"**In-context targets:** {len(record.participants)}",
        f"**Proposals:** {len(offered)} active, {len(deferred)} deferred",
    ]
    body = ["\n".join([f"\n## {title}", *(lines or ["- (none)"])]) for title, lines in sections.items()]
    return redaction.redact("\n".join([*header, *body, _FOOTER]))


def _prose(text: str) -> str:
    return escaping.encode_line(markup.one_line(text))


def _place(hunk: Classified) -> str:
    found = hunk.finding
    lines = f"L{found.start}" + (f"–{found.end}" if found.end > found.start else "")
    return f"{markup.code(found.path)} {lines}" + ("" if found.change == "edited" else f" ({found.change})")


def _proposal(number: int, proposal: RetroProposal) -> str:
    given = proposal.fields
    edit = markup.printable(given["edit"]).strip("\n")
    unwired = "the check exists, but nothing runs it" if given.get("unwired") else ""
    gap = f"no check could catch this: {_prose(given['no_check'])}" if "no_check" in given else ""
    absent = proposal.hunks[0].finding.stands_in_for
    fields = {
        "Observed": f"{', '.join(map(_place, proposal.hunks))} {_prose(given['observed'])}",
        "Enforcement": f"`{given['enforcement']}`",
        "Finding": unwired or gap,
        "Owner": markup.code(proposal.owner) if proposal.owner != proposal.target else "",
        "Stands in for": _prose(absent) + ", which has no file to change" if absent else "",
        "Proposed edit": "\n" + textwrap.indent(markup.fence(edit), "    ") if "\n" in edit else _prose(edit),
        "Target location": f"{markup.code(proposal.target)} {_prose(given.get('location', ''))}".rstrip(),
        "Version bump": _bump(proposal),
        "Rationale": _prose(given["rationale"]),
    }
    title = f"#{number} — {markup.escape(proposal.target)} — `{proposal.category}` — confidence: {proposal.confidence}"
    bullets = (f"  - **{label}:** {text}".replace("** \n", "**\n", 1) for label, text in fields.items() if text)
    return "\n".join([f"- [ ] **{title}**", *bullets])


def _bump(proposal: RetroProposal) -> str:
    """It is the owner that has a version, and the wiring of a check may or may not be in its text."""
    if not proposal.owner.endswith(".md"):
        return "none"
    return bump_for(proposal.category) + ("" if proposal.owner == proposal.target else ", if the owner's text changes")


def _deferred(hunk: Classified) -> str:
    whys = [f"  {number}. {_prose(why)}" for number, why in enumerate(hunk.five_whys, 1)]
    line = f"- {_place(hunk)} — {_prose(hunk.summary.rstrip('.'))}. Confidence: low."
    return "\n".join([line + (" It recurs, so five whys:" if whys else ""), *whys])

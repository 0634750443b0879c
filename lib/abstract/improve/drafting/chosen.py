"""Find the proposals that the user chose, and make sure that they are what the user saw."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from abstract import files, paths
from abstract.changes import applier, choosing, targets
from abstract.changes.preview import Preview
from abstract.errors import AbstractError, Refused
from abstract.improve.drafting import drafts
from abstract.improve.opportunity import cited_ids
from abstract.plan import reader
from abstract.plan.model import Plan

_HANDLE = re.compile(r"(?P<skill>.+)@(?P<digest>[0-9a-f]{10})(?::(?P<only>[\d,-]+))?")


class Chosen(NamedTuple):
    path: Path
    plan: Plan  # it addresses only what the chosen items cite
    only: str | None
    digest: str
    bump: str
    allow_growth: bool

    @property
    def target(self) -> Path:
        return targets.find(self.plan, None, self.path)


def find(handle: str) -> Chosen:
    """`NAME@DIGEST`, or `NAME@DIGEST:1,3` for some of its items."""
    if not (given := _HANDLE.fullmatch(handle)):
        raise AbstractError(
            f"{handle[:80]!r} is not of the form NAME@DIGEST", "Copy it from a proposal's `Choice:` line."
        )
    for terms in sorted(file for plans in paths.state_dirs("plans") for file in plans.glob("*/proposal-*.json")):
        saved, path = files.read_json(terms), terms.with_suffix(".md")
        if saved.get("digest") == given["digest"] and (plan := reader.read(path)).skill == given["skill"]:
            plan = _narrowed(plan, path, given["only"]) if given["only"] else plan
            return Chosen(path, plan, given["only"], given["digest"], saved["bump"], saved["allow_growth"])
    raise AbstractError(
        f"there is no proposal {handle}",
        "A newer one may have replaced it: show that, and ask again. One that was drafted in the sandbox is found only "
        "with the TMPDIR that Claude Code had.",
    )


def preview(chosen: Chosen, keep: bool) -> Preview:
    def prepared(only: str | None) -> Preview:
        growth = chosen.allow_growth
        return applier.prepare(chosen.plan, chosen.target, only=only, bump=chosen.bump, keep=keep, allow_growth=growth)

    whole = prepared(None)
    if whole.refusals or (not whole.writes and not whole.skipped):
        raise Refused(" ".join(whole.refusals) or "these edits are in place already")
    if whole.skipped or whole.digest != chosen.digest:
        raise Refused("the file has changed, so this is not the diff that was shown", "Have it proposed again.")
    return prepared(chosen.only) if chosen.only else whole


def _narrowed(plan: Plan, path: Path, only: str) -> Plan:
    """So that a verdict, or a refusal, is not taken for one on the items that were left out."""
    draft = drafts.load(drafts.plan_of(path))
    ids = cited_ids(text for each in choosing.chosen(plan, only) for text in each.item.evidence)
    answered = [each for each in draft.opportunities if any(evidence.id in ids for evidence in each.evidence)]
    cited = [evidence for each in answered for evidence in each.evidence if evidence.id in ids]
    fields = drafts.context(answered, cited) if answered else {"Addresses": ""}
    return plan._replace(context={**plan.context, **fields})

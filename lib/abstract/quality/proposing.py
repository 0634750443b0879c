"""Turn fixes into an improvement plan, and have the applier check it. Nothing here writes."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from abstract.changes import applier
from abstract.changes.preview import Preview
from abstract.plan.model import Item, Location, Plan
from abstract.quality.fixes import STAGES, Fix, Revision, Texts
from abstract.review.finding import Review

_CONTEXT = {"Issue": "review findings", "Kind of change": "mechanical fix"}


class QualityPlan(NamedTuple):
    """One round's worth of fixes. With no `preview`, there is nothing worth doing."""

    titles: list[str]
    preview: Preview | None
    refusals: list[str]


def mechanical(draft: Revision, review: Review, *, only_essential: bool) -> QualityPlan:
    """The first stage of fixes that gains anything."""
    refusals: list[str] = []
    for stage in STAGES:
        proposal = _stage(draft, review, (fix for fix in stage if fix.essential or not only_essential))
        refusals += proposal.refusals
        if proposal.preview:
            return proposal._replace(refusals=refusals)
    return QualityPlan([], None, refusals)


def drafted(draft: Revision, plan: Plan) -> QualityPlan:
    """A plan that a person or the model wrote, taken whole or not at all."""
    preview = applier.prepare(plan, draft.component.path, base=draft.texts)
    refusals = preview.refusals or [f"item {o.number} ({o.item.title}): {o.reason}" for o in preview.skipped]
    refusals += [f"line {problem.line} of the plan: {problem.message}" for problem in plan.losses]
    usable = preview.writes and not refusals
    return QualityPlan([outcome.item.title for outcome in preview.applied], preview if usable else None, refusals)


def _stage(draft: Revision, review: Review, fixes: Iterable[Fix]) -> QualityPlan:
    """Each fix is scored on top of those before it, and dropped unless it earns its place."""
    kept, refusals, texts = QualityPlan([], None, []), [], dict[Path, str]()
    for fix in fixes:
        made = fix.texts(draft._replace(texts={**draft.texts, **texts}), review.findings)
        if not made:
            continue
        titles = [*kept.titles, fix.title]
        preview = applier.prepare(_plan(draft, {**texts, **made}, titles), draft.component.path, base=draft.texts)
        after = preview.review_after
        if objections := preview.refusals or [outcome.reason for outcome in preview.skipped]:
            refusals.append(f"{fix.title}: {objections[0]}")
        elif after and after.score100 >= review.score100 and _gains(fix, review.score, after.score):
            kept, review, texts = QualityPlan(titles, preview, []), after, {**texts, **made}
    return kept._replace(refusals=refusals)


def _gains(fix: Fix, before: float, after: float) -> bool:
    return after > before or (fix.essential and after == before)


def _plan(draft: Revision, texts: Texts, titles: list[str]) -> Plan:
    """An item quotes its whole file, so it cannot land in the wrong place. The applier still splices minimally."""
    title = "; ".join([titles[0], *(later[0].lower() + later[1:] for later in titles[1:])])
    items = []
    for path, text in sorted(texts.items(), key=lambda pair: pair[0] != draft.component.path):
        name, old = path.relative_to(draft.component.root).as_posix(), draft.read(path)
        items.append(
            Item(
                title=title if path == draft.component.path else f"{'Create' if old is None else 'Update'} {name}",
                file=Location(name),
                current=(old or "").removesuffix("\n"),
                suggested=text.removesuffix("\n"),
                new_file=old is None,
            )
        )
    return Plan(draft.component.name, tuple(items), context={**_CONTEXT, "Target": str(draft.component.path)})


Proposal = QualityPlan  # its name in 0.1.0

"""Carry out a previewed plan: back up, write, record and commit."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from abstract import clock, interrupts, markup, redaction, store
from abstract.changes import backups, choosing, committing, editing, journal, kept, ledger, targets
from abstract.changes.ledger import Change
from abstract.changes.preparing import prepare
from abstract.changes.preview import ItemResult, Preview
from abstract.errors import Refused
from abstract.plan.model import Plan

__all__ = ["apply", "awaits_commit", "commit_change", "decline", "prepare", "with_declines"]


def apply(preview: Preview, *, commit: bool = False, message: str | None = None) -> Change:
    """Write exactly what was previewed, or nothing. A commit that fails leaves the change made, and says why."""
    if preview.refusals:
        raise Refused(" ".join(preview.refusals))
    if not preview.writes:
        raise Refused("there is nothing to write")
    with journal.exclusive():
        with store.connect() as db:
            change = backups.carry_out(db, _described(preview), preview.writes)
        return commit_change(preview, change, message) if commit else change


def commit_change(preview: Preview, change: Change, message: str | None = None) -> Change:
    """For a caller that announces the change before the user's git hooks get their turn."""
    if change.in_plugin_cache:
        return change
    with journal.exclusive(), interrupts.held():
        change = change._replace(commit=committing.attempt(preview.writes, message or committing.message(change)))
        with store.connect() as db:
            ledger.save(db, change)
    return change


def awaits_commit(preview: Preview, change: Change) -> bool:
    """Whether the change is in a repository of the user's, and is not committed there."""
    return not change.commit and not change.in_plugin_cache and committing.repository(preview.writes) is not None


def decline(plan: Plan, target: Path, only: str | Iterable[str | int] | None = None) -> ledger.Declined:
    """Record that the user said no, so that the same advice is not pressed again."""
    resolved, outcomes = targets.resolve(target), choosing.chosen(plan, only)
    record = ledger.Declined(
        skill=resolved.component.name,
        declined=clock.stamp(),
        titles=_titles(outcomes),
        context=_context(plan),
        evidence=_evidence(outcomes),
        project=str(resolved.project or ""),
    )
    with store.connect() as db:
        ledger.save_declined(db, record)
    return record


def with_declines(preview: Preview) -> Preview:
    """Add which of its items the user has declined before. An item is known by its title."""
    if not store.location().exists():
        return preview
    owner = (preview.target.component.name, str(preview.target.project or ""))
    with store.connect() as db:
        records = [record for record in ledger.declined(db) if (record.skill, record.project) == owner]
    latest = {title: record.declined for record in records for title in record.titles}
    items = zip(preview.applied, _titles(preview.applied))
    return preview._replace(declined=tuple((each.number, latest[title]) for each, title in items if title in latest))


def _described(preview: Preview) -> Change:
    component, titles = preview.target.component, _titles(preview.applied)
    plugin, folder = kept.holder(component.path) if preview.is_kept else ("", "")
    return Change(
        id=os.urandom(4).hex(),
        skill=component.name,
        path=str(component.path),
        applied=clock.stamp(),
        summary=markup.one_line(titles[0], 120) + (f" (and {len(titles) - 1} more)" if len(titles) > 1 else ""),
        titles=titles,
        diff=redaction.redact(preview.diff),
        context=_context(preview.plan),
        evidence=_evidence(preview.applied),
        project=str(preview.target.project or ""),
        release_before=preview.release_before,
        release_after=preview.release_after,
        score_before=preview.review_before.score if preview.review_before else None,
        score_after=preview.review_after.score if preview.review_after else None,
        fingerprints=tuple(editing.fingerprint(outcome.item) for outcome in preview.applied),
        plugin=plugin,
        plugin_folder=folder,
    )


def _titles(outcomes: Sequence[ItemResult]) -> tuple[str, ...]:
    return tuple(redaction.redact(outcome.item.title) or f"Item {outcome.number}" for outcome in outcomes)


def _evidence(outcomes: Sequence[ItemResult]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(redaction.redact(entry) for outcome in outcomes for entry in outcome.item.evidence))


def _context(plan: Plan) -> dict[str, str]:
    return {key: redaction.redact(value) for key, value in plan.context.items()}

"""Work out one file's new text from the items that name it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection
from typing import NamedTuple

from abstract import files
from abstract.changes import placing
from abstract.changes.document import EditedFile, Span, Splice
from abstract.changes.preview import ItemResult
from abstract.plan import elision, items
from abstract.plan.model import Item, Location


class Edited(NamedTuple):
    text: str | None  # None if there is still no file
    applied: list[ItemResult]
    in_place: list[ItemResult]
    skipped: list[ItemResult]


def fingerprint(item: Item) -> str:
    return hashlib.sha256(json.dumps([item.file, item.current, item.suggested]).encode()).hexdigest()[:16]


def obstacle(item: Item) -> str:
    """Why the item is not even tried. Dots that Suggested merely keeps may be real text; the file will tell."""
    may_be_literal = item.why_not == items.ELIDED and elision.marks(item.suggested) <= elision.marks(item.current)
    if not item.applicable and not may_be_literal:
        return item.why_not or "it needs a person or a model to draft the exact edit"
    return items.defect(item)


def edit(text: str | None, outcomes: list[ItemResult], made: Collection[str], untouched: Collection[str]) -> Edited:
    """Items come in order of priority, and all are found in the text as it was, so none shifts another's lines.

    `made` has the fingerprints of items applied before, and `untouched` those whose file is still as they left it.
    """
    document, result = EditedFile(text or ""), Edited(text, [], [], [])
    claims: list[tuple[Span, ItemResult]] = []
    splices: list[Splice] = []
    for outcome in outcomes:
        item, mark = _with_unix_newlines(outcome.item), fingerprint(outcome.item)
        where = (item.file or Location(""))._replace(path=outcome.file)
        if text is None and not item.current and not (splices and item.new_file):
            placement = placing.Placement(splice=document.addition(item.suggested))
        elif text is None:
            why = f"{where.path} does not exist" if item.current else f"another item creates {where.path}"
            placement = placing.Placement(reason=why)
        else:
            placement = placing.place(document, item, where, mark in made)
        if mark in untouched:
            placement = placing.Placement(None if placement.splice else placement.span)
        span, splice, reason = placement
        rival = next((owner for claimed, owner in claims if span and _overlap(claimed, span)), None)
        if reason:
            result.skipped.append(outcome._replace(reason=item.why_not or reason))
        elif splice is None or splice in splices or document.is_unchanged_by(splice):
            result.in_place.append(outcome)
        elif rival:
            result.skipped.append(_conflict(outcome, rival))
            continue
        else:
            splices.append(splice)
            result.applied.append(outcome)
        if span:
            claims.append((span, outcome))
    return result._replace(text=document.edited(splices)) if splices else result


def _with_unix_newlines(item: Item) -> Item:
    return item._replace(current=files.unix_newlines(item.current), suggested=files.unix_newlines(item.suggested))


def _overlap(one: Span, other: Span) -> bool:
    shares_a_line = one.first <= other.last and other.first <= one.last
    return (one.start < other.end and other.start < one.end) or (
        shares_a_line and (one.whole_lines or other.whole_lines)
    )


def _conflict(loser: ItemResult, winner: ItemResult) -> ItemResult:
    tie = loser.item.priority == winner.item.priority
    why = "has the same priority and comes first; check the pair" if tie else "has the higher priority"
    return loser._replace(
        reason=f"it overlaps item {winner.number} ({winner.item.title}), which {why}", lost_to=winner.number
    )

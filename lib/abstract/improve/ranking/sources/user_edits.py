"""Opportunities in what the user changed after a delivery."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol

from abstract.improve.opportunity import Evidence, Opportunity, evidence_id, runs_behind
from abstract.terminal import plural

_FACTORS = (7, 3)


class UserEdit(Protocol):
    """What the retrospective keeps of an edit. It is handed in, since neither part imports the other."""

    @property
    def id(self) -> str: ...
    @property
    def skill(self) -> str: ...
    @property
    def target(self) -> str: ...
    @property
    def path(self) -> str: ...
    @property
    def start(self) -> int: ...
    @property
    def category(self) -> str: ...
    @property
    def summary(self) -> str: ...
    @property
    def seen(self) -> str: ...
    @property
    def run(self) -> str: ...


def opportunities(skill: str, edits: Sequence[UserEdit], answered: Mapping[str, str]) -> list[Opportunity]:
    evidence = [_evidence(edit) for edit in edits if evidence_id(_signature(edit)) not in answered]
    if not evidence:
        return []
    metric = f"{plural(len(evidence), 'edit')} after delivery"
    return [Opportunity(skill, "user_edit", metric, runs_behind(evidence), *_FACTORS, tuple(evidence))]


def _signature(edit: UserEdit) -> str:
    return f"user-edit:{edit.id}"


def _evidence(edit: UserEdit) -> Evidence:
    what = f" ({edit.category}): {edit.summary}" if edit.category != "unclassified" else ""
    return Evidence(
        kind="user-edit",
        summary=f"The person changed what it wrote in {edit.path} at line {edit.start}{what}",
        signature=_signature(edit),
        runs=(edit.run,) if edit.run else (),
        file=edit.target or None,
        cure=None if what else "Run /improve-yourself in that project, which reads the edit itself.",
        seen=edit.seen,
    )

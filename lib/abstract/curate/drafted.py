"""A draft for a candidate, and what it would do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from abstract import markup, paths
from abstract.changes import committing, display
from abstract.changes.preview import Preview
from abstract.curate import candidates
from abstract.curate.candidates import Suggestion
from abstract.curate.records import UserChoice
from abstract.improve.verdicts.model import CURATED
from abstract.plan.model import Item, Plan
from abstract.review import score
from abstract.session import run_id
from abstract.terminal import plural
from abstract.verify.case_files import Export


class LibraryDraft(NamedTuple):
    form: str
    names: Sequence[str]  # one candidate's id, or the skills to switch off
    text: str
    project: str
    days: int
    skill: str = ""  # which of two overlapping skills is meant
    personal: bool = False
    cases: bool = True


class Drafted(NamedTuple):
    files: Preview | None  # which may be committed
    settings: Preview | None  # which are this user's own, and never are
    choices: list[UserChoice]
    notes: Sequence[str] = ()
    cases: Export | None = None  # they quote requests, so the user commits them, having read them

    @property
    def previews(self) -> list[Preview]:
        return [each for each in (self.files, self.settings) if each]

    @property
    def refusals(self) -> list[str]:
        found = [text for each in self.previews for text in (*each.refusals, *(item.reason for item in each.skipped))]
        return found or ["it changes nothing."] * (not any(each.writes for each in self.previews))

    @property
    def ignored(self) -> str:
        """A project that ignores `.claude` means to keep it out of git, so that is no failure to commit."""
        return committing.ignored(self.files.writes) if self.files else ""

    @property
    def digest(self) -> str:
        return run_id(*(each.digest for each in self.previews), *(self.cases.texts if self.cases else ()))[:10]

    def lines(self) -> Iterator[str]:
        for preview in self.previews:
            yield markup.one_line(preview.plan.items[0].title)
            yield from (f"File: {markup.one_line(paths.shorten(write.path))}" for write in preview.writes)
            yield from display.notes(preview)
            yield f"\n{display.diff(preview.diff)}\n"
            if preview.review_after:
                yield f"Review score: {score.shown(preview.review_after.score)} out of 10"
        if ignored := self.ignored:
            yield f"Git ignores {markup.one_line(ignored)}, so it will stay on this machine, uncommitted."
        yield from map(markup.one_line, self.notes)
        if self.cases and self.cases.new:
            place = markup.one_line(paths.shorten(self.cases.folder))
            yield f"{plural(len(self.cases.new), 'eval case')} for {place}, left uncommitted:"
            yield from (f"  {case.kind}: {case.prompt}" for case in self.cases.new)


def plan_for(name: str, item: Item) -> Plan:
    return Plan(name, (item,), context=CURATED)


def evidence(found: Suggestion) -> tuple[str, ...]:
    """It goes into the commit, so it quotes nobody."""
    sessions = candidates.sessions_of(found)
    return (f"It came up in {plural(sessions, 'session')}.",) if sessions else ()

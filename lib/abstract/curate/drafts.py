"""Turn what the model wrote for a candidate into previews. Nothing here writes outside the store."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable
from pathlib import Path

from abstract import clock, paths
from abstract.curate import creating, rewording, suggestions, switching
from abstract.curate.drafted import Drafted, LibraryDraft
from abstract.curate.suggestions import Suggestions
from abstract.errors import AbstractError
from abstract.terminal import command

SWITCH_OFF = "switch-off"
FORMS: dict[str, Callable[[LibraryDraft, Suggestions], Drafted]] = {
    "skill": creating.skill,
    "rule": creating.rule,
    "check": switching.check,
    "description": rewording.description,
    "merge": rewording.merge,
    SWITCH_OFF: switching.off,
}
_KEPT_DAYS = 7


def build(db: sqlite3.Connection, draft: LibraryDraft) -> Drafted:
    """From the files as they are now, so the same draft gives another digest once they have changed."""
    return FORMS[draft.form](draft, suggestions.gather(db, draft.days, Path(draft.project), again=True))


def save(db: sqlite3.Connection, draft: LibraryDraft, digest: str) -> None:
    db.execute("DELETE FROM curated_drafts WHERE time < ?", (clock.window_start(_KEPT_DAYS),))
    row = (digest, json.dumps(draft), clock.stamp(), str(paths.main_project(Path(draft.project))))
    db.execute("REPLACE INTO curated_drafts VALUES (?, ?, ?, ?)", row)


def load(db: sqlite3.Connection, digest: str) -> LibraryDraft:
    row = db.execute("SELECT draft FROM curated_drafts WHERE digest = ?", (digest,)).fetchone()
    if not row:
        raise AbstractError(f"no draft {digest!r} is waiting", f"Make one with `{command('curate_draft')}`.")
    return LibraryDraft(*json.loads(row[0]))


def drop(db: sqlite3.Connection, digest: str) -> None:
    db.execute("DELETE FROM curated_drafts WHERE digest = ?", (digest,))

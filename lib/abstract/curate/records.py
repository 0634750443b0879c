"""What is kept of the work outside skills, and how it is stored. Every text in it is redacted and bounded."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

SKILL, MEMORY = "skill", "claude-md"  # where a request or a repair can be written down
BY_A_HOOK, TOO_SOON, IN_A_SKILL = "hook: ", "too soon: ", " (in a skill)"  # how a stumble's key may begin or end


class SeenSession(NamedTuple):
    id: str
    project: str
    started: str
    ended: str
    prompts: int  # the person's
    listed: Sequence[str]  # the skills that the model was offered; empty if the host did not record them
    used: Mapping[str, Sequence[str]]  # by skill, when each of its runs began
    read: Sequence[str]  # the skills' folders and commands' files that were opened, by name
    did: Mapping[str, str]  # by kind of call outside skills, when it was last made


class SeenRequest(NamedTuple):
    """Something that the person asked for in prose, with the work up to their next request."""

    id: str
    session: str
    project: str
    time: str
    text: str
    length: int  # of the whole, since `text` is cut
    wrapped: bool  # an application sent blocks of its own along with it
    calls: int
    commands: Sequence[Sequence[str]]  # each job, such as `gh pr view`, with a command for it that worked
    files: Sequence[str]  # those that were changed
    skills: Sequence[str]  # those that the model then loaded
    typed_next: str  # the skill that the person typed instead of a next request
    answers: str = ""  # the skill that was waiting for it


class Stumble(NamedTuple):
    """An error outside any skill."""

    id: str
    session: str
    project: str
    time: str
    key: str  # the same for the same error in any session
    line: str
    call: str
    fix: str  # a later call that did the same job and worked
    action: str
    job: str  # its own and that of its fix, with a space between, as in `SeenSession.did`
    path: str  # the file that it was about, from the project's folder


class UserChoice(NamedTuple):
    """What the user made of a candidate."""

    kind: str
    key: str
    summary: str
    sessions: int  # that showed it at the time
    answer: str  # applied, handled (by themselves) or declined
    time: str
    change: str
    project: str
    skill: str = ""  # the one that it created or changed


_Row = TypeVar("_Row", SeenSession, SeenRequest, Stumble, UserChoice)
_TABLES = {
    SeenSession: "curated_sessions",
    SeenRequest: "curated_requests",
    Stumble: "curated_errors",
    UserChoice: "curated_choices",
}
_JSON = frozenset({"listed", "used", "read", "did", "commands", "files", "skills"})


def save(db: sqlite3.Connection, kind: type[_Row], rows: Iterable[_Row]) -> None:
    """A row that another session has already is left to it."""
    fields = kind._fields
    statement = f"INSERT OR REPLACE INTO {_TABLES[kind]} VALUES ({', '.join('?' * len(fields))})"
    if "session" in fields:
        updates = ", ".join(f"{name} = excluded.{name}" for name in fields[1:])
        statement += f" ON CONFLICT (id) DO UPDATE SET {updates} WHERE session = excluded.session"
    db.executemany(statement, ([json.dumps(v) if n in _JSON else v for n, v in zip(fields, row)] for row in rows))


def load(db: sqlite3.Connection, kind: type[_Row], since: str = "") -> list[_Row]:
    """Oldest first."""
    fields, time = kind._fields, "ended" if kind is SeenSession else "time"
    rows: Iterable[Any] = db.execute(f"SELECT * FROM {_TABLES[kind]} WHERE {time} >= ? ORDER BY {time}, 1", (since,))
    return [kind._make(json.loads(v) if n in _JSON else v for n, v in zip(fields, row)) for row in rows]

"""What the agent did in a project, from its transcripts: each write, each shell call, and on whose behalf."""

from __future__ import annotations

import os
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from abstract import redaction
from abstract.hosts import registry
from abstract.retro.authorship import shell_effects, watch
from abstract.retro.authorship.job_authors import Author, Authors, JobAuthors
from abstract.session import Call, Event, FileEdit, HookRan, Prompt, Reply, TurnEnded

_CLOCK_TICK = 0.01  # a file's time can be this much behind the transcript's


class ToolWrite(NamedTuple):
    path: str
    start: float
    end: float
    turn_began: float
    authors: Authors
    edit: FileEdit
    tree: str = ""  # the other work tree that it was made in, if any
    said: frozenset[str] = frozenset()  # the texts in which its session may have named a secret


class Shell(NamedTuple):
    """A command that may have changed files."""

    start: float
    end: float
    authors: Authors
    command: str
    said: frozenset[str] = frozenset()


class Activity(NamedTuple):
    """`busy` holds, for each turn, the time from its first call that could change a file to its end."""

    writes: list[ToolWrite]
    shells: list[Shell]
    busy: list[tuple[float, float]]
    runs: dict[Author, float]  # with when each was last at work
    elsewhere: Sequence[ToolWrite] = ()  # in the project's other work trees, also those since removed
    shells_elsewhere: Sequence[Shell] = ()
    former_names: Sequence[Path] = ()
    linked: Sequence[tuple[Path, Activity]] = ()  # each of the other work trees, as seen from there


class SessionWork(NamedTuple):
    """As `Activity`, for one session and with absolute paths."""

    cwd: Path
    writes: list[ToolWrite]
    shells: list[Shell]
    busy: list[tuple[float, float]]
    runs: dict[Author, float]


def recent_sessions(days: int) -> list[str]:
    oldest = (time.time() - days * 86400) * 1e9 if days else 0
    return [source.path for source in registry.find() if not source.is_log and source.modified >= oldest]


def of_sessions(project: Path, session_files: Iterable[str]) -> Activity:
    """Only what was written inside `project`."""
    found = Activity([], [], [], {})
    for session in read(session_files):
        own = [w._replace(path=path) for w in session.writes if (path := watch.relative(str(project), w.path))]
        found.writes.extend(own)
        found.shells.extend(session.shells)
        found.busy.extend(session.busy)
        found.runs.update(session.runs if own or session.cwd.is_relative_to(project) else {})
    return found


def read(session_files: Iterable[str]) -> list[SessionWork]:
    found = []
    seen: set[str] = set()  # a forked session repeats its parent's events
    for path in session_files:
        session = registry.read(path, "all")
        authors = JobAuthors(session)
        work, said = (
            SessionWork(Path(_real(session.cwd)), [], [], [], authors.runs),
            frozenset(registry.said_in(session)),
        )
        for thread in session.threads:
            for turn in _turns([event for event in thread.events if event.time and event.id not in seen]):
                _add_turn(work, turn, authors, said)
            seen.update(event.id for event in thread.events)
        found.append(work)
    return found


def knowing_secrets(done: Activity, paths: Collection[str]) -> AbstractContextManager[None]:
    """A file can hold a bare value that only the session which wrote it names as a secret."""

    def said() -> Iterator[str]:
        sessions = {write.said for write in (*done.writes, *done.elsewhere) if write.path in paths}
        for call in (*done.shells, *done.shells_elsewhere):
            if call.said not in sessions and any(shell_effects.names(call.command, path) for path in paths):
                sessions.add(call.said)
        yield from sorted(set[str]().union(*sessions))

    return redaction.knowing(said())


def _real(*parts: str) -> str:
    return os.path.realpath(os.path.join(*parts).replace("\0", ""))


def _turns(events: list[Event]) -> list[list[Event]]:
    starts = [place for place, event in enumerate(events) if not place or _opens_a_turn(event)]
    return [events[start:end] for start, end in zip(starts, [*starts[1:], len(events)])]


def _opens_a_turn(event: Event) -> bool:
    """Whether the person may have had the files to themselves just before it."""
    if isinstance(event, TurnEnded):
        return event.how == "interrupted"
    return isinstance(event, Prompt) and not event.mid_turn


def _add_turn(found: SessionWork, turn: list[Event], authors: JobAuthors, said: frozenset[str]) -> None:
    began = turn[0].time if _opens_a_turn(turn[0]) else 0.0
    calls = [event for event in turn if isinstance(event, Call)]
    replies = [event.time for event in turn if isinstance(event, Reply) and event.source == "model"]
    last = max([began, *replies, *(call.ended for call in calls)])
    spans = []
    for call in calls:
        end = call.ended or last
        if call.edit:
            path = _real(str(found.cwd), call.edit.path)
            found.writes.append(ToolWrite(path, call.time, end, began, authors.of(call), call.edit, said=said))
        elif (
            call.action == "shell"
            and call.status not in ("denied", "rejected")
            and shell_effects.may_write(call.subject)
        ):
            found.shells.append(Shell(call.time, end, authors.of(call), call.subject, said))
        else:
            continue
        spans.append((call.time, end))
    if spans:
        # Other hooks run beside ours, so a formatter among them may finish after the snapshot.
        for hook in (event for event in turn if isinstance(event, HookRan) and event.time > last):
            found.shells.append(Shell(last, hook.time, (), ""))
            last = hook.time
        found.busy.append((spans[0][0], max(last - _CLOCK_TICK, *(end for _, end in spans))))

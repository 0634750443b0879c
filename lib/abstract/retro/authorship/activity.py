"""What the agent did in a project, from its transcripts: each write, each shell call, and on whose behalf."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from abstract import clock, terminal
from abstract.hosts import registry
from abstract.retro.authorship import shell_effects, watch
from abstract.runs import split
from abstract.session import Call, Event, FileEdit, HookRan, Prompt, Reply, TurnEnded

_OUR_OWN = {
    f"abstract:{name}" for name in ("self-improvement", "improve-yourself", "prompt-engineer", "workflow-engineer")
}
_CLOCK_TICK = 0.01  # a file's time can be this much behind the transcript's


class Author(NamedTuple):
    """A run of a skill, command or agent. Only the name is certain to be known."""

    name: str
    kind: str = ""
    base_dir: str = ""
    run: str = ""


Authors = tuple[Author, ...]  # those at work on one call, the most specific first


class ToolWrite(NamedTuple):
    path: str
    start: float
    end: float
    turn_began: float
    authors: Authors
    edit: FileEdit


class Shell(NamedTuple):
    """A command that may have changed files."""

    start: float
    end: float
    authors: Authors
    command: str


class Activity(NamedTuple):
    """`busy` holds, for each turn, the time from its first call that could change a file to its end."""

    writes: list[ToolWrite]
    shells: list[Shell]
    busy: list[tuple[float, float]]
    runs: dict[Author, float]  # with when each was last at work


def of_project(project: Path, days: int) -> Activity:
    """From the sessions of the last `days` days that were started in the project or above it."""
    oldest = (time.time() - days * 86400) * 1e9 if days else 0
    recent = [source.path for source in registry.find() if not source.is_log and source.modified >= oldest]
    near = [path for path in recent if _is_near(project, registry.first_cwd(path))]
    return of_sessions(project, terminal.progress(near, "Reading transcripts", len(near)))


def of_sessions(project: Path, session_files: Iterable[str]) -> Activity:
    found = Activity([], [], [], {})
    seen: set[str] = set()  # a forked session repeats its parent's events
    for path in session_files:
        session, written = registry.read(path, "all"), len(found.writes)
        authors: dict[str, Authors] = {}
        runs = {}
        for trace in sorted(split.traces(session), key=lambda t: (t.route == "preloaded", t.kind == "agent")):
            if trace.skill not in _OUR_OWN:
                author = Author(trace.skill, trace.kind, trace.base_dir, trace.id)
                runs[author] = clock.parse(trace.started).timestamp() + trace.duration_ms / 1000
                for call in trace.calls:
                    authors[call.id] = (*authors.get(call.id, ()), author)
        for thread in session.threads:
            for turn in _turns([event for event in thread.events if event.time and event.id not in seen]):
                _add_turn(found, project, turn, authors)
            seen.update(event.id for event in thread.events)
        if len(found.writes) > written or Path(os.path.realpath(session.cwd)).is_relative_to(project):
            found.runs.update(runs)
    return found


def _is_near(project: Path, cwd: str) -> bool:
    real = Path(os.path.realpath(cwd.replace("\0", "")))
    return bool(cwd) and (real.is_relative_to(project) or project.is_relative_to(real))


def _turns(events: list[Event]) -> list[list[Event]]:
    starts = [place for place, event in enumerate(events) if not place or _opens_a_turn(event)]
    return [events[start:end] for start, end in zip(starts, [*starts[1:], len(events)])]


def _opens_a_turn(event: Event) -> bool:
    """Whether the person may have had the files to themselves just before it."""
    if isinstance(event, TurnEnded):
        return event.how == "interrupted"
    return isinstance(event, Prompt) and not event.mid_turn


def _add_turn(found: Activity, project: Path, turn: list[Event], authors: dict[str, Authors]) -> None:
    began = turn[0].time if _opens_a_turn(turn[0]) else 0.0
    calls = [event for event in turn if isinstance(event, Call)]
    replies = [event.time for event in turn if isinstance(event, Reply) and event.source == "model"]
    last = max([began, *replies, *(call.ended for call in calls)])
    spans = []
    for call in calls:
        end = call.ended or last
        if call.edit and (path := watch.relative(str(project), call.edit.path)):
            found.writes.append(ToolWrite(path, call.time, end, began, _authors_of(call, authors), call.edit))
        elif (
            call.action == "shell"
            and call.status not in ("denied", "rejected")
            and shell_effects.may_write(call.subject)
        ):
            found.shells.append(Shell(call.time, end, _authors_of(call, authors), call.subject))
        else:
            continue
        spans.append((call.time, end))
    if spans:
        # Other hooks run beside ours, so a formatter among them may finish after the snapshot.
        for hook in (event for event in turn if isinstance(event, HookRan) and event.time > last):
            found.shells.append(Shell(last, hook.time, (), ""))
            last = hook.time
        found.busy.append((spans[0][0], max(last - _CLOCK_TICK, *(end for _, end in spans))))


def _authors_of(call: Call, authors: dict[str, Authors]) -> Authors:
    own = authors.get(call.id, ())
    known = not call.behind or call.behind in _OUR_OWN or any(author.name == call.behind for author in own)
    return own if known else (*own, Author(call.behind))

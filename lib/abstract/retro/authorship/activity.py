"""What the agent did in a project, from its transcripts: each write, each shell call, and on whose behalf."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from abstract import clock, terminal
from abstract.hosts.claude import messages
from abstract.hosts.claude import session_files as sessions
from abstract.hosts.claude.lines import Lines, Record
from abstract.hosts.claude.messages import mapping, string
from abstract.retro.authorship import shell_effects, watch
from abstract.runs import transcripts
from abstract.text.shell import TOOLS as SHELL_TOOLS

_OUR_OWN = {
    f"abstract:{name}" for name in ("self-improvement", "improve-yourself", "prompt-engineer", "workflow-engineer")
}
_WRITERS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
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
    input: dict[str, Any]
    result: dict[str, Any]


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
    recent = [source.path for source in sessions.find() if not source.is_log and source.modified >= oldest]
    near = [path for path in recent if _is_near(project, transcripts.first_cwd(path))]
    return of_sessions(project, terminal.progress(near, "Reading transcripts", len(near)))


def of_sessions(project: Path, session_files: Iterable[str]) -> Activity:
    found = Activity([], [], [], {})
    seen: set[str] = set()  # a forked session repeats its parent's records
    for session in session_files:
        transcript, written = transcripts.read(session), len(found.writes)
        authors: dict[tuple[str, str], Authors] = {}
        runs = {}
        for trace in sorted(transcript.traces, key=lambda trace: (trace.route == "preloaded", trace.kind == "agent")):
            if trace.skill not in _OUR_OWN:
                author = Author(trace.skill, trace.kind, trace.base_dir, trace.id)
                runs[author] = clock.parse(trace.started).timestamp() + trace.duration_ms / 1000
                for key in {(call.started, call.tool) for call in trace.calls}:
                    authors[key] = (*authors.get(key, ()), author)
        for path in (session, *sessions.agent_files(session)):
            _Reader(project, found, authors, seen).read(path)
        if len(found.writes) > written or Path(os.path.realpath(transcript.cwd)).is_relative_to(project):
            found.runs.update(runs)
    return found


def _is_near(project: Path, cwd: str) -> bool:
    real = Path(os.path.realpath(cwd.replace("\0", "")))
    return bool(cwd) and (real.is_relative_to(project) or project.is_relative_to(real))


class _Reader:
    def __init__(self, project: Path, found: Activity, authors: dict[tuple[str, str], Authors], seen: set[str]) -> None:
        self.project, self.found, self.authors, self.seen = project, found, authors, seen
        self.pending: dict[str, list[tuple[Record, float, Authors]]] = {}
        self.now = self.turn_began = self.busy_from = self.busy_until = 0.0

    def read(self, path: str) -> None:
        for record in Lines(path, Counter()):
            moment, uuid = messages.seconds(record), string(record.get("uuid"))
            if moment is not None and uuid not in self.seen:
                self.seen.update([uuid] if uuid else [])
                self._take(record, moment)
        self._end_turn()

    def _take(self, record: Record, moment: float) -> None:
        content = messages.blocks(mapping(record.get("message")).get("content"))
        results = [block for block in content if block.get("type") == "tool_result"]
        if record["type"] == "assistant" and mapping(record.get("message")).get("model") != "<synthetic>":
            self.now = moment
            for block in content:
                if block.get("type") == "tool_use" and block.get("name") in (*SHELL_TOOLS, *_WRITERS):
                    call = (block, moment, self._authors_of(record, block["name"]))
                    self.pending.setdefault(string(block.get("id")), []).append(call)
        elif results:
            self.now = moment
            for block in results:
                if calls := self.pending.get(string(block.get("tool_use_id"))):
                    self._finish(*calls.pop(0), messages.status(record, block), record)
        elif record["type"] == "user" and not record.get("isMeta") and not record.get("isCompactSummary"):
            self._end_turn()
            self.now = self.turn_began = moment
        elif record.get("subtype") == "stop_hook_summary" and self.busy_from and _has_other_hooks(record):
            # They run beside ours, so a formatter among them may finish after the snapshot.
            self.found.shells.append(Shell(self.now, moment, (), ""))
            self.now = moment

    def _authors_of(self, record: Record, tool: str) -> Authors:
        authors = self.authors.get((record["timestamp"], tool), ())
        behind = string(record.get("attributionSkill"))  # in a subagent, the skill that launched it
        known = not behind or behind in _OUR_OWN or any(author.name == behind for author in authors)
        return authors if known else (*authors, Author(behind))

    def _finish(self, call: Record, start: float, authors: Authors, status: str, record: Record) -> None:
        given = mapping(call.get("input"))
        if call["name"] in SHELL_TOOLS:
            if status in ("denied", "rejected") or not shell_effects.may_write(string(given.get("command"))):
                return
            self.found.shells.append(Shell(start, self.now, authors, string(given.get("command"))))
        else:
            name = string(given.get("file_path") or given.get("notebook_path"))
            path = watch.relative(str(self.project), os.path.join(string(record.get("cwd")), name))
            if status != "ok" or not path:
                return
            result = mapping(record.get("toolUseResult"))
            self.found.writes.append(ToolWrite(path, start, self.now, self.turn_began, authors, given, result))
        self.busy_from, self.busy_until = self.busy_from or start, self.now

    def _end_turn(self) -> None:
        for call in [call for calls in self.pending.values() for call in calls]:
            self._finish(*call, "pending", {})
        if self.busy_from:
            self.found.busy.append((self.busy_from, max(self.busy_until, self.now - _CLOCK_TICK)))
        self.pending, self.busy_from = {}, 0.0


def _has_other_hooks(summary: Record) -> bool:
    hooks = messages.blocks(summary.get("hookInfos"))
    return any("/hooks/launch.sh" not in string(hook.get("command")) for hook in hooks)

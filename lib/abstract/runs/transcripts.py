"""The runs in one session, its subagents included."""

from __future__ import annotations

import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from abstract.hosts.claude import session_files, subagents
from abstract.hosts.claude.lines import Lines
from abstract.hosts.claude.messages import string
from abstract.runs.conversation import Conversation
from abstract.runs.records import Trace

UNDATED = "run with no time"


class Transcript(NamedTuple):
    traces: list[Trace]
    cwd: str  # where the session began
    host: str  # the version of Claude Code that last wrote to it
    skipped: Counter[str]


def traces(session_file: Path) -> list[Trace]:
    """The runs of one session and its subagents, oldest first."""
    return read(os.fspath(session_file)).traces


def read(path: str) -> Transcript:
    skipped: Counter[str] = Counter()
    agents = subagents.read(session_files.agent_files(path), skipped)
    main = Conversation({each.own.agent: each.own.seconds for each in agents.values() if each.own})
    main.read(path, skipped)
    agents.update(subagents.read(session_files.old_agent_files(path, [run.agent for run in main.delegated]), skipped))
    drafts = main.runs + subagents.runs(main, agents)
    dated = sorted((draft for draft in drafts if draft.started), key=lambda draft: draft.started)
    if len(dated) < len(drafts):
        skipped[UNDATED] = len(drafts) - len(dated)
    found: dict[str, Trace] = {}
    for trace in (draft.trace() for draft in dated):
        if trace.id not in found or trace.extent > found[trace.id].extent:
            found[trace.id] = trace
    return Transcript(list(found.values()), main.cwd, main.host, skipped)


def first_cwd(path: str) -> str:
    """Where the session began, from no more of it than it takes to learn that."""
    records = Lines(path, Counter(), buffer=8192)
    return next((cwd for record in records if (cwd := string(record.get("cwd")))), "")

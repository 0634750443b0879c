"""Read one of Claude Code's sessions, its subagents included."""

from __future__ import annotations

import os
from collections import Counter

from abstract.hosts.claude import session_files, subagents
from abstract.hosts.claude.lines import Lines
from abstract.hosts.claude.reader import Reader
from abstract.loose_json import string
from abstract.session import Detail, Session, Thread

HOST = "claude-code"


def read(path: str, detail: Detail) -> Session:
    skipped: Counter[str] = Counter()
    agents = subagents.read(session_files.agent_files(path), detail, skipped)
    main = Reader(detail, {each.agent: each.seconds() for each in agents.values() if each.own})
    main.read(path, skipped)
    older = session_files.old_agent_files(path, [launch.agent for launch in main.delegated])
    others = subagents.threads(main, {**agents, **subagents.read(older, detail, skipped)})
    if main.passed_over and detail == "all":
        sidechain = subagents.SidechainReader(detail, {})
        sidechain.read(path, Counter())
        others.append(Thread(sidechain.events()))
    name = os.path.basename(path).removesuffix(".jsonl")
    return Session(HOST, main.version, name, main.cwd, [Thread(main.events()), *others], skipped)


def first_cwd(path: str) -> str:
    """Where the session began, from no more of it than it takes to learn that."""
    records = Lines(path, Counter(), buffer=8192)
    return next((cwd for record in records if (cwd := string(record.get("cwd")))), "")

"""Read one of Claude Code's sessions, its subagents included."""

from __future__ import annotations

import contextlib
import json
from collections import Counter
from functools import partial

from abstract.hosts import fields
from abstract.hosts.claude import messages, session_files, subagents, tools
from abstract.hosts.claude.lines import Lines
from abstract.hosts.claude.reader import Reader
from abstract.loose_json import mapping, string
from abstract.session import Call, Detail, Follows, Session, Thread, always

HOST = "claude-code"


def read(path: str, detail: Detail, follows: Follows = always) -> Session:
    skipped: Counter[str] = Counter()
    agents = subagents.read(session_files.agent_files(path), detail, skipped)
    main = Reader(detail, {each.agent: each.seconds() for each in agents.values() if each.own}, follows)
    main.read(path, skipped)
    older = session_files.old_agent_files(path, [launch.agent for launch in main.loads.delegated])
    agents.update(subagents.read(older, detail, skipped))
    others = subagents.threads(main, agents)
    if main.passed_over and detail == "all":
        sidechain = subagents.SidechainReader(detail, {})
        sidechain.read(path, Counter())
        others.append(Thread(sidechain.events()))
    name = session_files.session_id(path)
    arrivals = fields.arrivals(visit for each in (main, *agents.values()) for visit in each.arrivals.items())
    threads = [Thread(main.events()), *others]
    listed = main.loads.listed() if detail != "runs" else frozenset()
    left_out = partial(_calls_in, main.left_out)
    return Session(HOST, main.version, name, main.cwd, threads, skipped, left_out, listed, arrivals)


def _calls_in(lines: list[bytes], word: str) -> list[Call]:
    found, wanted = [], word.encode("utf-8", "replace")
    for line in (line for line in lines if wanted in line):
        with contextlib.suppress(ValueError, RecursionError):
            record = json.loads(line)
            for block in messages.blocks(mapping(record.get("message")).get("content")):
                if block.get("type") == "tool_use":
                    tool, given = string(block.get("name")), mapping(block.get("input"))
                    found.append(tools.call(tool, given, messages.event_id(record), messages.seconds(record) or 0.0))
    return found


def opening(path: str) -> tuple[str, str]:
    """Where the session began, and an id that its forks share, from no more of it than it takes to learn that."""
    records = Lines(path, Counter(), buffer=8192)
    first = next((record for record in records if string(record.get("cwd"))), {})
    return string(first.get("cwd")), string(first.get("uuid"))

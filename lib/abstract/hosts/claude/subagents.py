"""Subagents' own transcripts, each matched to the call that launched it."""

from __future__ import annotations

import json
import os
import re
from collections import Counter

from abstract.hosts.claude import messages
from abstract.hosts.claude.loads import Load
from abstract.hosts.claude.reader import Reader
from abstract.loose_json import Record, mapping, string
from abstract.session import Detail, Prompt, Thread

_FORK_LAG_SECONDS = 60


class AgentReader(Reader):
    """`own` is the agent, or the forked skill whose text opens the file."""

    def __init__(self, detail: Detail, agent: str) -> None:
        super().__init__(detail, {})
        self.agent = agent
        self.own: Load | None = None
        self.opening_body = self.attributed = ""
        self.loads.at_work = True
        self._clock.notes_approvals = False

    def _belongs(self, record: Record) -> bool:
        return True

    def _wants_snapshot(self) -> bool:
        return self.own is not None and not self.own.text

    def _take(self, record: Record) -> None:
        if self.own is None and record["type"] in ("user", "assistant"):
            self._clock.restart(messages.seconds(record) or 0.0)
            self.own = Load("", "agent", "model", record, self._clock.now)
            self.own.agent = self.agent
            self.loads.request = self.own.request = messages.text(record["message"].get("content"))
            if record.get("isMeta") and "<skill-format>" not in self.own.request:
                self.opening_body = self.own.text = self.own.request
                return
        if record["type"] == "assistant" and not self.attributed:
            self.attributed = string(record.get("attributionSkill" if self.opening_body else "attributionAgent"))
        super()._take(record)

    def _new_turn(self, record: Record, said: str, moment: float) -> None:
        """Its prompts come from its parent, and one that resumes it carries on the same run."""
        self._clock.restart(moment)
        self._events.append(Prompt(messages.event_id(record), moment, said, "parent"))

    def _meta(self, record: Record, whole: str, moment: float) -> None:
        header, marker, body = whole.partition("<skill-format>true</skill-format>")
        if marker:
            name = messages.tag("command-name", header).lstrip("/")
            self.loads.preload(record, name, body.lstrip("\n"), self._clock.now)
        else:
            super()._meta(record, whole, moment)

    def _attachment(self, record: Record, attachment: Record, moment: float) -> None:
        parts = attachment.get("systemPrompt")
        if attachment.get("type") == "prompt_snapshot" and self.own and isinstance(parts, list) and parts:
            self.own.text = self.own.text or string(parts[0])
        super()._attachment(record, attachment, moment)


class SidechainReader(Reader):
    """What the oldest hosts' subagents did, which they wrote into the session's own file under no name."""

    def _belongs(self, record: Record) -> bool:
        return bool(record.get("isSidechain"))


def read(paths: list[str], detail: Detail, skipped: Counter[str]) -> dict[str, AgentReader]:
    readers = {path: AgentReader(detail, os.path.basename(path)[len("agent-") : -len(".jsonl")]) for path in paths}
    for path, reader in readers.items():
        reader.read(path, skipped)
    return readers


def threads(parent: Reader, readers: dict[str, AgentReader]) -> list[Thread]:
    """One for each subagent's file, and one for each launch whose file is gone."""
    launches = [launch for each in (parent, *readers.values()) for launch in each.loads.delegated]
    began_by = {}
    for path, reader in readers.items():
        if own := reader.own:
            meta = _meta(path)
            if launch := _launch_of(own, reader, meta, launches):
                launches.remove(launch)
                launch.agent, began_by[path] = own.agent, launch.began_by
            _complete(own, reader, meta, launch)
    found = [
        Thread(r.events(), r.own.opening() if r.own else None, began_by.get(path, "")) for path, r in readers.items()
    ]
    return found + [
        Thread([], one.opening(), one.began_by, one.totals)
        for one in launches
        if one.agent or one.totals or one.teammate or one.error
    ]


def _meta(path: str) -> Record:
    try:
        with open(path[: -len(".jsonl")] + ".meta.json", "rb") as file:
            return mapping(json.loads(file.read(1 << 20)))
    except (OSError, ValueError, RecursionError):
        return {}


def _launch_of(own: Load, reader: AgentReader, meta: Record, launches: list[Load]) -> Load | None:
    """By the agent's id; else, since a launch that failed or was typed records none, by its call, prompt or time."""
    for launch in launches:
        if launch.agent == own.agent:
            return launch
    free = [launch for launch in launches if not launch.agent]
    if reader.opening_body:
        near = [one for one in free if one.route == "typed" and abs(one.time - own.time) < _FORK_LAG_SECONDS]
    else:
        near = [one for one in free if one.call == meta.get("toolUseId")]
        near = near or [one for one in free if one.kind == "agent" and one.request == own.request]
        near = near or [one for one in free if one.teammate and one.request in own.request]
    return min(near, key=lambda launch: abs(launch.time - own.time), default=None)


def _complete(own: Load, reader: AgentReader, meta: Record, launch: Load | None) -> None:
    named = launch.name if launch else ""
    if not reader.opening_body or (launch and launch.kind == "agent"):
        own.name = string(meta.get("agentType")) or reader.attributed or named
        return
    own.request = launch.request if launch else ""
    if launch:
        own.route, own.arguments = launch.route, launch.arguments
    own.take_body(reader.opening_body)
    own.name = reader.attributed or named or re.split(r"[/\\]", own.base_dir)[-1]

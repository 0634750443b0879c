"""Subagents' own transcripts, and the runs of agents and forked skills that they hold."""

from __future__ import annotations

import json
import os
import re
from collections import Counter

from abstract.hosts.claude import messages
from abstract.hosts.claude.lines import Record
from abstract.hosts.claude.messages import string, tag
from abstract.runs.conversation import Conversation
from abstract.runs.draft import Draft

_FORK_LAG_SECONDS = 60


def read(paths: list[str], skipped: Counter[str]) -> dict[str, AgentConversation]:
    conversations = {path: AgentConversation(os.path.basename(path)[len("agent-") : -len(".jsonl")]) for path in paths}
    for path, conversation in conversations.items():
        conversation.read(path, skipped)
    return conversations


def runs(parent: Conversation, conversations: dict[str, AgentConversation]) -> list[Draft]:
    """Every run in the subagents' files, and those launches whose file is gone."""
    launches = [launch for each in (parent, *conversations.values()) for launch in each.delegated]
    found = []
    for path, conversation in conversations.items():
        found += conversation.runs
        if own := conversation.own:
            meta = _meta(path)
            launch = _launch_of(own, conversation, meta, launches)
            if launch:
                launches.remove(launch)
            _complete(own, conversation, meta, launch)
            found += [own] if own.skill else []  # the host's own helpers, such as compaction, have no name
    return found + [launch for launch in launches if launch.agent or launch.ending == "finished"]


def _meta(path: str) -> Record:
    try:
        with open(path[: -len(".jsonl")] + ".meta.json", "rb") as file:
            return messages.mapping(json.loads(file.read(1 << 20)))
    except (OSError, ValueError, RecursionError):
        return {}


def _launch_of(own: Draft, conversation: AgentConversation, meta: Record, launches: list[Draft]) -> Draft | None:
    """By the agent's id; else, since a launch that failed or was typed records none, by its call, prompt or time."""
    for launch in launches:
        if launch.agent == own.agent:
            return launch
    free = [launch for launch in launches if not launch.agent]
    if conversation.opening_body:
        near = [one for one in free if one.route == "typed" and abs(one.started - own.started) < _FORK_LAG_SECONDS]
    else:
        near = [one for one in free if one.launch == meta.get("toolUseId")]
        near = near or [one for one in free if one.kind == "agent" and one.prompt == own.prompt]
    return min(near, key=lambda launch: abs(launch.started - own.started), default=None)


def _complete(own: Draft, conversation: AgentConversation, meta: Record, launch: Draft | None) -> None:
    named = launch.skill if launch else ""
    if not conversation.opening_body or (launch and launch.kind == "agent"):
        own.skill = string(meta.get("agentType")) or conversation.attributed or named
        return
    own.prompt = launch.prompt if launch else ""
    if launch:
        own.route, own.arguments = launch.route, launch.arguments
        own.words += launch.words
    own.load(conversation.opening_body)
    own.skill = conversation.attributed or named or re.split(r"[/\\]", own.base_dir)[-1]


class AgentConversation(Conversation):
    """A subagent's file. `own` is the agent's run, or that of the forked skill whose text opens the file."""

    def __init__(self, agent: str) -> None:
        super().__init__({})
        self._agent = agent
        self.own: Draft | None = None
        self.opening_body = self.attributed = ""

    def _belongs(self, record: Record) -> bool:
        return True

    def _take(self, record: Record) -> None:
        if self.own is None and record["type"] in ("user", "assistant"):
            self._work.clock.restart(record)
            self.own = Draft("", "agent", "model", record, self._work.clock.now)
            self.own.agent = self._agent
            self._lasting, self._work.active = [self.own], [self.own]
            self._prompt = self.own.prompt = messages.text(record["message"].get("content"))
            if record.get("isMeta") and "<skill-format>" not in self._prompt:
                self.opening_body = self.own.text = self._prompt
                return
        if record["type"] == "assistant" and not self.attributed:
            self.attributed = string(record.get("attributionSkill" if self.opening_body else "attributionAgent"))
        super()._take(record)

    def _new_turn(self, record: Record, said: str) -> None:
        """Its prompts come from its parent, and one that resumes it carries on the same run."""
        self._notified(said)
        self._work.clock.restart(record)

    def _meta(self, record: Record, whole: str) -> None:
        header, marker, body = whole.partition("<skill-format>true</skill-format>")
        if not marker:
            super()._meta(record, whole)
            return
        name = tag("command-name", header).lstrip("/")
        run = Draft(name, "skill", "preloaded", record, self._work.clock.now)
        run.prompt = self._prompt
        run.load(body.lstrip("\n"))
        self._work.active.insert(len(self._lasting), run)
        self._lasting.append(run)
        self.runs.append(run)

    def _attachment(self, attachment: Record) -> None:
        parts = attachment.get("systemPrompt")
        if attachment.get("type") == "prompt_snapshot" and self.own and isinstance(parts, list) and parts:
            self.own.text = self.own.text or string(parts[0])
        super()._attachment(attachment)

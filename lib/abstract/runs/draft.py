"""A run while its transcript is being read."""

from __future__ import annotations

import hashlib
from datetime import datetime, timezone

from abstract import clock
from abstract.hosts.claude import messages
from abstract.hosts.claude.lines import Record
from abstract.runs.records import Call, Trace, Words


def run_id(*parts: object) -> str:
    """From what the host repeats in a fork, and from nothing that is particular to one machine."""
    return hashlib.sha256("\n".join(map(str, parts)).encode("utf-8", "replace")).hexdigest()[:16]


class Draft:
    def __init__(self, skill: str, kind: str, route: str, record: Record, started: float, place: object = "") -> None:
        self.id = run_id(record.get("uuid"), record.get("timestamp"), place)
        self.skill, self.kind, self.route = skill, kind, route
        self.started = started
        self.cwd = messages.string(record.get("cwd"))
        self.text = self.base_dir = self.arguments = self.inserted = ""
        self.prompt = self.earlier_prompt = self.last_reply = self.model = self.error = ""
        self.ending = "open"
        self.calls: list[Call] = []
        self.words: list[Words] = []
        self.tokens: dict[str, int] = {}  # by reply, since each block of a reply repeats its usage
        self.seconds = 0.0
        self.errors = self.unseen_calls = 0
        self.bodied = False  # whether the host has given its text for this very run
        self.agent = ""  # the subagent that did the work, if one did
        self.launch = ""  # the id of the call that started it

    def load(self, body: str) -> None:
        self.base_dir, self.text, self.inserted = messages.split_body(body, self.arguments)
        self.kind = "skill" if self.base_dir else "command"
        self.bodied = True

    def reload(self, earlier: Draft) -> None:
        """The host does not repeat a text that the model has already seen."""
        self.base_dir, self.text = earlier.base_dir, earlier.text
        self.inserted, self.kind = earlier.inserted, earlier.kind

    def reply(self, message: Record, reply_id: str, said: str, final: bool) -> None:
        self.tokens[reply_id] = max(self.tokens.get(reply_id, 0), messages.tokens(message.get("usage")))
        self.model = messages.string(message.get("model")) or self.model
        self.last_reply = said or self.last_reply
        self.ending, self.error = "finished" if final else "open", ""

    def report(self, calls: int, tokens: int, milliseconds: int) -> None:
        """An agent's totals as its parent was told them, for when its own transcript is gone."""
        self.ending, self.unseen_calls, self.tokens, self.seconds = "finished", calls, {"": tokens}, milliseconds / 1000

    def trace(self) -> Trace:
        return Trace(
            skill=self.skill,
            kind=self.kind,
            route=self.route,
            text=self.text,
            base_dir=self.base_dir,
            cwd=self.cwd,
            prompt=self.prompt,
            arguments=self.arguments,
            calls=self.calls,
            words=self.words,
            last_reply=self.last_reply,
            ending=self.ending,
            error=self.error,
            earlier_prompt=self.earlier_prompt,
            inserted=self.inserted,
            id=run_id("agent", self.agent) if self.agent else self.id,
            started=clock.stamp(datetime.fromtimestamp(self.started, timezone.utc)),
            duration_ms=round(self.seconds * 1000),
            tool_calls=len(self.calls) + self.unseen_calls,
            tool_errors=self.errors,
            tokens=sum(self.tokens.values()),
            model=self.model,
            extent=len(self.calls) + len(self.tokens) + len(self.words) + bool(self.text) + (self.ending != "open"),
        )

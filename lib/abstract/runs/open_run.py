"""A run while its session is being gone through."""

from __future__ import annotations

from abstract import clock
from abstract.runs.records import Ending, Trace, Words
from abstract.session import Call, Reply, SkillLoaded, Totals


class OpenRun:
    def __init__(self, loaded: SkillLoaded) -> None:
        self.loaded = loaded
        self.ending: Ending = "load-error" if loaded.error else "open"
        self.error = loaded.error
        self.earlier_prompt = self.last_reply = self.model = ""
        self.calls: list[Call] = []
        self.words: list[Words] = []
        self.tokens: dict[str, int] = {}  # by reply, since each part of a reply repeats its usage
        self.seconds = 0.0
        self.unseen_calls, self.turns = 0, 1
        self.parent: OpenRun | None = None
        self.delegated: set[str] = set()

    def take_reply(self, reply: Reply) -> None:
        self.tokens[reply.reply] = max(self.tokens.get(reply.reply, 0), reply.tokens)
        self.model = reply.model or self.model
        self.last_reply = reply.text or self.last_reply
        self.ending, self.error = "finished" if reply.final else "open", ""

    def take_call(self, call: Call) -> None:
        self.calls.append(call)
        self.seconds += call.seconds
        if call.feedback:
            self.words.append(Words("rejection", call.feedback, self.last_reply))

    def take_totals(self, totals: Totals) -> None:
        """What an agent's parent was told, for when its own transcript is gone."""
        self.ending, self.unseen_calls = "finished", totals.calls
        self.tokens, self.seconds = {"": totals.tokens}, totals.milliseconds / 1000

    def trace(self) -> Trace:
        loaded = self.loaded
        return Trace(
            skill=loaded.name,
            kind=loaded.kind,
            route=loaded.route,
            text=loaded.text,
            base_dir=loaded.base_dir,
            cwd=loaded.cwd,
            prompt=loaded.request,
            arguments=loaded.arguments,
            calls=self.calls,
            words=self.words,
            last_reply=self.last_reply,
            ending=self.ending,
            error=self.error,
            earlier_prompt=self.earlier_prompt,
            inserted=loaded.inserted,
            id=loaded.id,
            started=clock.stamp_at(loaded.time),
            duration_ms=round(self.seconds * 1000),
            tool_calls=len(self.calls) + self.unseen_calls,
            tool_errors=sum(call.status not in ("ok", "pending") for call in self.calls),
            tokens=sum(self.tokens.values()),
            model=self.model,
            extent=len(self.calls) + len(self.tokens) + len(self.words) + bool(loaded.text) + (self.ending != "open"),
            turns=self.turns,
            parent=self.parent.loaded.id if self.parent else "",
            delegated=frozenset(self.delegated),
        )

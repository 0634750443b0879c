"""The loads of one transcript file, each followed from the record that announces it to its first reply."""

from __future__ import annotations

import re

from abstract.hosts.claude import messages
from abstract.hosts.claude.calls import Pending
from abstract.hosts.claude.loads import Load
from abstract.hosts.claude.messages import tag
from abstract.loose_json import Record, number, string
from abstract.session import Call, Event, Kind, Prompt, Totals

_LISTED = re.compile(r"(?m)^- ([\w.:/-]+?)(?:: | \(|$)")


class LoadLog:
    """It adds each load to the reader's `events`, and completes it there as it learns more."""

    def __init__(self, events: list[Event | Load]) -> None:
        self.delegated: list[Load] = []  # the agents and forked skills, whose work is in other files
        self.loading: list[Load] = []  # until their first reply
        self.typed: Load | None = None  # a slash command that may yet prove to be no built-in
        self.at_work = False  # while the work may be a run's
        self.request = ""  # the prompt that leads to the next load
        self.folders: list[str] = []  # of the skills that have loaded
        self._events = events
        self._loaded: list[Load] = []
        self._listing = ""

    def take_listing(self, listing: str) -> None:
        self._listing += listing + "\n"

    def listed(self) -> frozenset[str]:
        return frozenset(_LISTED.findall(self._listing))

    def slash_command(self, record: Record, name: str, arguments: str, moment: float) -> Load:
        self.typed = load = Load(name, "skill", "typed", record, moment)
        load.arguments, load.request = arguments, f"/{name} {arguments}".strip()
        return load

    def command_printed(self, error: str) -> None:
        """What prints to the terminal instead of loading a text is built in, unless its inline shell failed."""
        typed, self.typed = self.typed or self._withdraw_unloaded(), None
        if typed and messages.failed_to_load(error):
            typed.error = error
            self._events += [] if typed.forked else [typed]

    def skill_answered(self, pending: Pending, call: Call, result: Record, said: str) -> None:
        name, _, rest = string(call.input.get("skill") or call.input.get("command")).strip().lstrip("/").partition(" ")
        load = self._called(pending, name, "skill")
        load.arguments = (string(call.input.get("args")) or rest).strip()
        if result.get("status") == "forked":
            load.agent = string(result.get("agentId"))
            self.fork(load)
        elif call.status == "ok" and name:
            self.start(load)
        elif name and messages.failed_to_load(said):
            load.error = said
            self._name(load)
            self._events.append(load)

    def agent_called(self, pending: Pending) -> None:
        call = pending.call
        launch = self._called(pending, string(call.input.get("subagent_type")) or "general-purpose", "agent")
        launch.request, launch.began_by = string(call.input.get("prompt")), call.id
        self.delegated.append(launch)

    def agent_answered(self, call: Call, result: Record) -> None:
        launch = next(each for each in reversed(self.delegated) if each.began_by == call.id)
        launch.agent = string(result.get("agentId"))
        launch.teammate = result.get("status") == "teammate_spawned"
        launch.error = call.output if call.status == "error" and messages.had_no_tools(call.output) else ""
        if call.status == "ok" and result.get("status", "completed") == "completed":
            launch.totals = Totals(*(number(result.get(f"total{k}")) for k in ("ToolUseCount", "Tokens", "DurationMs")))

    def notified(self, said: str) -> None:
        """An agent that ran in the background reports its totals in a later prompt."""
        agent = tag("task-id", said) if self.delegated and tag("status", said) == "completed" else ""
        for launch in self.delegated if agent else ():
            if launch.agent == agent:
                usage = tag("usage", said[said.rfind("<usage>") :])
                figures = {name: int(value) for name, value in re.findall(r"(uses|tokens|ms)\W+(\d{1,12})", usage)}
                launch.totals = Totals(*(figures.get(name, 0) for name in ("uses", "tokens", "ms")))

    def start(self, load: Load) -> None:
        self._recall(load)
        self.at_work = True
        self.loading.append(load)
        self._loaded.append(load)
        self._events.append(load)

    def fork(self, load: Load) -> None:
        load.forked = self.at_work = True
        self.delegated.append(load)
        self._events.append(load)

    def preload(self, record: Record, name: str, body: str, moment: float) -> None:
        load = Load(name, "skill", "preloaded", record, moment)
        load.request = self.request
        self._take_body(load, body)
        self._loaded.append(load)
        self._events.append(load)

    def takes_body(self, call_id: object, body: str) -> bool:
        """Whether a load was waiting for this text. Older hosts do not say which call it answers."""
        load = next((each for each in self.loading if not each.bodied and call_id in (each.call, "")), None)
        if load:
            self._take_body(load, body)
            if load.base_dir:  # which can name it, should it be stopped before any reply
                self._name(load)
        return load is not None

    def replied(self, attributed: str) -> None:
        """`attributed` is the skill that the host credits the reply to, by its full name."""
        for load in self.loading:
            self._name(load, attributed)
        self.typed = None

    def _called(self, pending: Pending, name: str, kind: Kind) -> Load:
        load = Load(name, kind, "model", pending.record, pending.asked, pending.block)
        load.request, load.call = self.request, pending.id
        return load

    def _take_body(self, load: Load, body: str) -> None:
        load.take_body(body)
        if load.base_dir:
            self.folders.append(load.base_dir.replace("\\", "/"))

    def _name(self, load: Load, attributed: str = "") -> None:
        load.complete_name(attributed, self._listing)
        self._recall(load)

    def _recall(self, load: Load) -> None:
        if not load.text and (same := [each for each in self._loaded if each.name == load.name and each.text]):
            load.take_text_of(same[-1])

    def _withdraw_unloaded(self) -> Load | None:
        """A built-in command can be announced just as a skill is."""
        if not self.loading or self.loading[-1].route != "typed" or self.loading[-1].bodied:
            return None
        load = self.loading.pop()
        self._loaded.remove(load)
        self._events[self._events.index(load)] = Prompt(load.id, load.time, "", "terminal")
        return load

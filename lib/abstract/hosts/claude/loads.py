"""A skill, command or agent as it loads. Its name, its text and its outcome come in several records."""

from __future__ import annotations

import re

from abstract import skill_names
from abstract.hosts.claude import messages
from abstract.loose_json import Record, string
from abstract.session import Kind, Route, SkillLoaded, Totals, run_id

_CACHED = re.compile(r"/plugins/cache/[^/]+/([^/]+)/[^/]+/skills/([^/]+)$")


class Load:
    def __init__(self, name: str, kind: Kind, route: Route, record: Record, time: float, place: object = "") -> None:
        self.id = run_id(record.get("uuid"), record.get("timestamp"), place)
        self.name, self.kind, self.route, self.time = name, kind, route, time
        self.cwd = string(record.get("cwd"))
        self.text = self.base_dir = self.arguments = self.inserted = self.request = self.error = ""
        self.bodied = False  # whether the host has given its text for this very run
        self.forked = self.teammate = False
        self.agent = ""  # the subagent that does the work, if one does
        self.call = ""  # the host's id of the call that started it
        self.began_by = self.id  # the event by which a thread knows it
        self.totals: Totals | None = None

    def take_body(self, body: str) -> None:
        self.base_dir, self.text, self.inserted = messages.split_body(body, self.arguments)
        self.kind = "skill" if self.base_dir else "command"
        self.bodied = True

    def take_text_of(self, earlier: Load) -> None:
        """The host does not repeat a text that the model has already seen."""
        self.base_dir, self.text = earlier.base_dir, earlier.text
        self.inserted, self.kind = earlier.inserted, earlier.kind

    def complete_name(self, attributed: str, listing: str) -> None:
        """The Skill tool echoes a bare name or an alias as it was given."""
        if attributed and skill_names.bare(attributed) in (self.name, re.split(r"[/\\]", self.base_dir)[-1]):
            self.name = attributed
        elif ":" not in self.name and (cached := _CACHED.search(self.base_dir.replace("\\", "/"))):
            self.name = f"{cached[1]}:{cached[2]}"
        elif ":" not in self.name and not re.search(rf"(?m)^- {re.escape(self.name)}(?:: |$)", listing):
            listed = re.search(rf"(?m)^- (\S+:{re.escape(self.name)})(?:: |$)", listing)
            self.name = listed[1] if listed and self.route == "model" else self.name

    def event(self) -> SkillLoaded:
        return SkillLoaded(
            self.id,
            self.time,
            self.name,
            self.kind,
            self.route,
            self.text,
            self.base_dir,
            self.arguments,
            self.inserted,
            self.request,
            self.cwd,
            self.error,
            self.forked,
        )

    def opening(self) -> SkillLoaded:
        """As the start of a subagent's thread. A fork of the session repeats the agent's id, but not its file."""
        return self.event()._replace(id=run_id("agent", self.agent) if self.agent else self.id, forked=False)

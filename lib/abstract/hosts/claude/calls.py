"""Pair each tool call with its result."""

from __future__ import annotations

from typing import NamedTuple

from abstract.hosts import fields
from abstract.hosts.claude import messages, tools
from abstract.hosts.claude.active_time import Stopwatch
from abstract.loose_json import Record, mapping, string
from abstract.session import Call


class Pending(NamedTuple):
    """A call that awaits its result, with where it stands among the events and within its record."""

    call: Call
    id: str
    place: int
    record: Record
    block: int
    asked: float


class Calls:
    def __init__(self, clock: Stopwatch, with_edits: bool, skill_folders: list[str]) -> None:
        # Several calls to one id: an exported transcript may have had its ids masked.
        self.pending: dict[str, list[Pending]] = {}
        self.outputs = ""  # the folder where the host saves long output
        self._skill_folders = skill_folders  # it grows as skills load
        self._clock, self._with_edits = clock, with_edits

    def take(self, call_id: str) -> Pending | None:
        if call_id not in self.pending:
            return None
        pending = self.pending[call_id].pop(0)
        if not self.pending[call_id]:
            del self.pending[call_id]
        return pending

    def answered(self, pending: Pending, record: Record, block: Record, moment: float, step: float) -> Call:
        """`step` is the time since the record before. Calls made together overlap, so none adds more than that."""
        call, status, result = pending.call, messages.status(record, block), mapping(record.get("toolUseResult"))
        waited = string(mapping(record.get("permissionDecision")).get("source")).startswith("user")
        spent = self._clock.working_time(call, pending.id, pending.asked, status, result, waited)
        output = messages.output(block, self.outputs) if status != "ok" or call.action == "shell" else ""
        if call.action == "read" and status == "ok" and self._is_a_skills(call.path):
            output = messages.text(block.get("content"))[: fields.LONGEST_PAGE]
        edited = self._with_edits and status == "ok" and call.action in ("write", "edit")
        return Call(
            *call[:7],
            status,
            output,
            moment,
            round(spent * 1000),
            pending.id in self._clock.approved,
            min(step, spent),
            messages.feedback(record, block) if status == "rejected" else "",
            call.behind,
            tools.file_edit(dict(call.input), result, string(record.get("cwd"))) if edited else None,
            tools.answers(result) if call.action == "ask" else (),
        )

    def _is_a_skills(self, path: str) -> bool:
        return path.endswith(".md") and (
            path.endswith("SKILL.md") or path.replace("\\", "/").startswith(tuple(self._skill_folders))
        )

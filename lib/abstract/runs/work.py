"""The model's side of a conversation: its replies and calls, credited to the runs that are active."""

from __future__ import annotations

from typing import NamedTuple

from abstract.hosts.claude import messages
from abstract.hosts.claude.active_time import LONGEST_STEP, Stopwatch
from abstract.hosts.claude.lines import Record
from abstract.hosts.claude.messages import AGENT_TOOLS, SKILL_TOOLS
from abstract.runs.draft import Draft
from abstract.runs.judging import references
from abstract.runs.records import Call, Words
from abstract.text import shell


class Pending(NamedTuple):
    """A call that awaits its result. `places` says where it stands in each run's calls."""

    call: Record
    record: Record
    block: int
    asked: float
    places: list[tuple[Draft, int]]


class Work:
    def __init__(self, clock: Stopwatch) -> None:
        self.clock = clock
        self.active: list[Draft] = []
        # Several calls to one id: an exported transcript may have had its ids masked.
        self.pending: dict[str, list[Pending]] = {}
        self._reply_id = ""
        self._repliers: list[Draft] = []

    def reply(self, record: Record, message: Record) -> list[Pending]:
        """Take in one block or more of a reply, and return the calls that it makes."""
        step = min(self.clock.advance(record), LONGEST_STEP)
        content = messages.blocks(message.get("content"))
        said = messages.text_of(content)
        if record.get("isApiErrorMessage"):
            for run in self.active:
                run.ending, run.error = "api-error", said
        if record.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return []
        reply_id = messages.string(message.get("id") or record.get("uuid"))
        if reply_id != self._reply_id or not reply_id:  # the rest of a reply that loads a skill is not that skill's
            self._reply_id, self._repliers = reply_id, list(self.active)
        calls = [self._call(record, block, n) for n, block in enumerate(content) if block.get("type") == "tool_use"]
        final = bool(said) and not calls and message.get("stop_reason") != "tool_use"
        for run in self._repliers:
            run.seconds += step
            if run in self.active:
                run.reply(message, reply_id, said, final)
        return calls

    def result(self, record: Record, block: Record) -> tuple[Pending, str] | None:
        """Take in a tool result, and return the call that it answers with its status."""
        step = self.clock.advance(record)
        call_id = messages.string(block.get("tool_use_id"))
        if call_id not in self.pending:
            return None
        pending = self.pending[call_id].pop(0)
        if not self.pending[call_id]:
            del self.pending[call_id]
        call, status = pending.call, messages.status(record, block)
        spent = self.clock.working_time(call, pending.asked, status, messages.mapping(record.get("toolUseResult")))
        output = messages.output(block) if status != "ok" or call["name"] in shell.TOOLS else ""
        if call["name"] == "Read" and status == "ok" and _reads_a_reference(pending):
            output = messages.text(block.get("content"))[: references.LIMIT]
        feedback = messages.feedback(record, block) if status == "rejected" else ""
        started, timed = messages.string(pending.record.get("timestamp")), self.clock.timed(call)
        answered = Call(call["name"], call["input"], status, output, round(spent * 1000), started, timed)
        for run, place in pending.places:
            run.calls[place] = answered
            run.seconds += min(step, spent)  # calls made together overlap
            run.errors += status != "ok"
            if feedback:
                run.words.append(Words("rejection", feedback))
        return pending, status

    def _call(self, record: Record, block: Record, index: int) -> Pending:
        name, call_id = messages.string(block.get("name")), messages.string(block.get("id"))
        call: Record = {"id": call_id, "name": name, "input": messages.mapping(block.get("input"))}
        pending = Pending(call, record, index, self.clock.now, [(run, len(run.calls)) for run in self._repliers])
        for run in self._repliers:
            run.calls.append(Call(name, call["input"], "pending", "", 0, messages.string(record.get("timestamp"))))
        if self._repliers or name in SKILL_TOOLS or name in AGENT_TOOLS:
            self.pending.setdefault(call_id, []).append(pending)
        return pending


def _reads_a_reference(pending: Pending) -> bool:
    return any(references.name(run.base_dir, pending.call["input"].get("file_path")) for run, _ in pending.places)

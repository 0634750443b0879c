"""Turn the records of one file into events. Both formats are told by their records, since a file can mix them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from abstract.hosts import fields
from abstract.hosts.codex import lines, loads
from abstract.hosts.codex.calls import CallLog
from abstract.hosts.codex.lines import RolloutLine
from abstract.hosts.codex.loads import Turn
from abstract.loose_json import Record, mapping, number, string
from abstract.session import Detail, Event, Prompt, Reply, TurnEnded

_EDITOR_CONTEXT_ENDS = "## My request for Codex:\n"
_COPIED_AFTER = 5  # seconds between a turn's start and its record


class RolloutReader:
    def __init__(self, meta: Record, detail: Detail) -> None:
        self._events: list[Event] = []
        self._calls = CallLog(self._events, detail == "all")
        self._is_subagent = isinstance(meta.get("source"), dict)
        self._calls.attended = meta.get("source") != "exec"
        self._own_from = number(meta.get("subagent_history_start_ordinal"))
        self._turns = [(0, Turn(string(meta.get("id")), string(meta.get("cwd"))))]  # each with its first event
        self._offered: set[str] = set()
        self._model = self._reply = ""
        self._answered = self._prompted = self._has_usage = False
        self._total = 0
        self._clock = self._delay = 0.0
        self._handlers: dict[str, Callable[[Record, float], None]] = {
            "turn_context": self._context,
            "token_usage_record": self._usage,
            "event_msg token_count": self._count,
            "event_msg task_started": self._started,
            "event_msg task_complete": self._completed,
            "event_msg turn_aborted": self._aborted,
            "event_msg error": self._failed,
            "event_msg user_message": self._prompt,
            "event_msg agent_message": self._said,
            "event_msg exec_command_end": self._calls.command_ended,
            "event_msg patch_apply_end": self._calls.patch_ended,
            "item UserMessage": self._prompt,
            "item AgentMessage": self._said,
            "item CommandExecution": self._calls.command_ended,
            "item FileChange": self._calls.patch_ended,
            "response_item message": self._message,
            "response_item function_call": self._request,
            "response_item custom_tool_call": self._request,
            "response_item function_call_output": self._output,
            "response_item custom_tool_call_output": self._output,
        }

    def take(self, line: RolloutLine) -> None:
        kind, payload = line.kind, line.payload
        if kind == "event_msg item_completed":
            payload = mapping(payload.get("item"))
            kind = f"item {payload.get('type')}"
        # A subagent's file opens with a copy of its parent's history, of which only the listing is of use.
        is_own = line.ordinal >= self._own_from or payload.get("role") == "developer"
        if is_own and (handler := self._handlers.get(kind)):
            handler(payload, line.time - self._delay)

    def events(self) -> list[Event]:
        ends = [start for start, _ in self._turns[1:]] + [len(self._events)]
        turns = ((self._events[start:end], turn) for (start, turn), end in zip(self._turns, ends))
        return [event for events, turn in turns for event in loads.with_reads(events, turn, self._offered)]

    def arrivals(self) -> dict[str, float]:
        """A turn's folder may be recorded after its prompt, so it counts from the turn's first event."""
        turns = ((turn.cwd, self._events[start].time) for start, turn in self._turns if start < len(self._events))
        return fields.arrivals([*turns, *self._calls.visits])

    @property
    def _turn(self) -> Turn:
        return self._turns[-1][1]

    def _next_id(self) -> str:
        return f"{self._turn.id} {len(self._events) - self._turns[-1][0]}"

    def _step(self, time: float) -> float:
        step, self._clock = time - self._clock, time
        return step if 0 < step < fields.LONGEST_STEP else 0.0

    def _started(self, payload: Record, time: float) -> None:
        """An old fork copies its parent's turns, and stamps them all with the time of the fork."""
        written, began = time + self._delay, number(payload.get("started_at"))
        self._delay = written - began if began and written - began > _COPIED_AFTER else 0.0
        self._turns.append((len(self._events), Turn(string(payload.get("turn_id")) or str(written), self._turn.cwd)))
        self._clock, self._prompted, self._reply = written - self._delay, False, ""

    def _context(self, payload: Record, time: float) -> None:
        self._model = string(payload.get("model")) or self._model
        self._turns[-1] = (self._turns[-1][0], self._turn._replace(cwd=string(payload.get("cwd")) or self._turn.cwd))

    def _prompt(self, payload: Record, time: float) -> None:
        text = "\n".join(lines.parts(payload.get("content") or payload.get("message")))
        text = text.rpartition(_EDITOR_CONTEXT_ENDS)[2].strip()
        speaker: Literal["parent", "person"] = "parent" if self._is_subagent else "person"
        mid_turn = self._prompted and not self._is_subagent
        self._events.append(Prompt(self._next_id(), time, text, speaker, text.startswith(("$", "[$")), mid_turn))
        if not self._prompted:
            self._turns[-1] = (self._turns[-1][0], self._turn._replace(request=text))
        self._prompted = True

    def _message(self, payload: Record, time: float) -> None:
        for text in lines.parts(payload.get("content")) if payload.get("role") != "assistant" else ():
            if text.lstrip().startswith(loads.LISTING):
                self._offered |= loads.listed(text)
            elif loaded := loads.typed(text, self._turn, time):
                self._events.append(loaded)

    def _said(self, payload: Record, time: float) -> None:
        self._reply_with("\n".join(lines.parts(payload.get("content") or payload.get("message"))), time)

    def _request(self, payload: Record, time: float) -> None:
        self._reply_with("", time)
        self._calls.requested(payload, time, self._turn.cwd)

    def _output(self, payload: Record, time: float) -> None:
        self._calls.answered(payload, time, self._step(time))
        self._answered = True

    def _reply_with(self, text: str, time: float) -> None:
        if self._answered or not self._reply:
            self._reply, self._answered = self._next_id(), False
        reply = Reply(self._next_id(), time, self._reply, text, model=self._model, seconds=self._step(time))
        self._events.append(reply)

    def _usage(self, payload: Record, time: float) -> None:
        self._has_usage = True
        self._spent(number(mapping(payload.get("usage")).get("total_tokens")), time)

    def _count(self, payload: Record, time: float) -> None:
        """All that the older format has. It repeats, so it counts only when the total has moved."""
        info = mapping(payload.get("info"))
        total = number(mapping(info.get("total_token_usage")).get("total_tokens"))
        if total and total != self._total and not self._has_usage:
            self._total = total
            self._spent(number(mapping(info.get("last_token_usage")).get("total_tokens")), time)

    def _spent(self, tokens: int, time: float, seconds: float = 0.0) -> None:
        if self._reply:
            self._events.append(Reply(self._next_id(), time, self._reply, "", tokens=tokens, seconds=seconds))

    def _failed(self, payload: Record, time: float) -> None:
        self._events.append(Reply(self._next_id(), time, "", string(payload.get("message")), "api-error"))
        self._reply = ""

    def _completed(self, payload: Record, time: float) -> None:
        if self._delay:  # so its steps took no time
            self._spent(0, time, number(payload.get("duration_ms")) / 1000)
        if error := payload.get("error"):
            self._failed(mapping(error) or {"message": error}, time)
        self._ended("finished", time)

    def _aborted(self, payload: Record, time: float) -> None:
        self._ended("interrupted" if payload.get("reason") == "interrupted" and self._calls.attended else "cut", time)

    def _ended(self, how: Literal["finished", "interrupted", "cut"], time: float) -> None:
        self._events.append(TurnEnded(self._next_id(), time, how))
        self._prompted, self._reply = False, ""

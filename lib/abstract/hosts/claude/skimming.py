"""Take ordinary calls, and results that are no error, from their bytes. They are most of a transcript."""

from __future__ import annotations

import json
import re
from typing import Any

from abstract.hosts.claude import messages, tools
from abstract.hosts.claude.calls import Pending
from abstract.loose_json import Record, mapping
from abstract.session import Call, Reply

_USE = b'"type":"tool_use"'
_TEXT = rb'"([^"\\]*(?:\\.[^"\\]*)*)"'
_CALL = re.compile(
    rb'\{"type":"tool_use","id":"([^"]*)","name":"([\w-]+)","input":\{(?:"replace_all":\w+,)?'
    rb'(?:"(command|file_path)":' + _TEXT + b")?"
)
_CWD = re.compile(rb'"cwd":' + _TEXT)
_ANSWERED = re.compile(rb':"([^"]*)"')
_READ_WHOLE = frozenset((*tools.SKILL_TOOLS, *tools.AGENT_TOOLS, *tools.QUESTION_TOOLS))
_SPOKE = Reply("", 0.0, "", "")  # a call is credited to the runs that were at work when its reply began
_WORKED = Call("", 0.0, "other", "", {}, "", "", "ok")[7:]
_DECODER = json.JSONDecoder(strict=False)


class Skimmer:
    """Adds to a reader's events. Whatever it does not take, the reader parses."""

    def __init__(self, events: list[Any], arrivals: dict[str, float]) -> None:
        self._events, self._arrivals = events, arrivals
        self._waiting: dict[str, list[tuple[int, bytes]]] = {}  # by id: the call's place among the events, and its line
        self._words = self._cwd = b""
        self.in_a_run = False  # until then, no reply says anything of use

    def takes_reply(self, line: bytes, at: int, now: float) -> bool:
        start = line.find(_USE, at)
        if start < 0:
            self._words = line if self.in_a_run and b'"type":"text"' in line else self._words
            return True
        use = _CALL.match(line, start - 1)
        if not use or (tool := use[2].decode()) in _READ_WHOLE or line.find(_USE, use.end()) >= 0:
            return False
        action = tools.ACTIONS.get(tool, "other")
        try:
            value = _text(use[4] or b"")
            self._note_the_folder(line, at, now)
        except ValueError:
            return False
        if not value and action in ("shell", "read", "write", "edit"):
            return False
        subject, path = (value, "") if use[3] == b"command" else (f"{tool} {value}".rstrip(), value)
        call_id, self._words = use[1].decode("utf-8", "replace"), b""
        self._waiting.setdefault(call_id, []).append((len(self._events) + 1, line))
        self._events += (_SPOKE, Call(f"{call_id} {len(self._events)}", now, action, tool, {}, subject, path))
        self.in_a_run = self.in_a_run or "SKILL.md" in subject
        return True

    def takes_result(self, line: bytes, at: int) -> bool:
        answered = _ANSWERED.match(line, at)
        call_id = answered[1].decode("utf-8", "replace") if answered else ""
        if not self._waiting.get(call_id) or b'"is_error":true' in line:
            return False
        if sum(map(len, self._waiting.values())) > 1 and line.find(b'{"tool_use_id"', at) >= 0:
            return False  # it answers several calls
        place = self._answered(call_id)[0]
        self._events[place] = Call._make((*self._events[place][:7], *_WORKED))
        return True

    def call_of(self, call_id: str) -> Pending | None:
        """A call that was skimmed, now in full, since its result has had to be parsed."""
        if not self._waiting.get(call_id):
            return None
        place, line = self._answered(call_id)
        record = _parsed(line)
        for index, block in enumerate(messages.blocks(mapping(record.get("message")).get("content"))):
            if block.get("type") == "tool_use":
                moment, given = messages.seconds(record) or 0.0, mapping(block.get("input"))
                call = tools.call(self._events[place].tool, given, messages.event_id(record, index), moment)
                return Pending(call, call_id, place, record, index, moment)
        return None

    def last_words(self) -> Record:
        """The reply that no call has followed, once."""
        line, self._words = self._words, b""
        record = _parsed(line) if line else {}
        return record if record.get("type") == "assistant" and isinstance(record.get("message"), dict) else {}

    def close_turn(self) -> None:
        self._waiting.clear()

    def _note_the_folder(self, line: bytes, at: int, now: float) -> None:
        """It stands before the message in older transcripts, and near the end in newer ones. Raises ValueError."""
        before = line.find(b'"cwd":', 0, at)
        cwd = _CWD.match(line, before if before >= 0 else max(line.rfind(b'"cwd":'), 0))
        if cwd and cwd[1] != self._cwd:
            self._arrivals.setdefault(_text(cwd[1]), now)
            self._cwd = cwd[1]

    def _answered(self, call_id: str) -> tuple[int, bytes]:
        """An exported transcript may have had its ids masked, so that several calls wait under one."""
        first, *rest = self._waiting.pop(call_id)
        if rest:
            self._waiting[call_id] = rest
        return first


def _text(literal: bytes) -> str:
    """What the inside of a JSON string stands for. Raises ValueError."""
    text = literal.decode()
    return _DECODER.raw_decode(f'"{text}"')[0] if "\\" in text else text


def _parsed(line: bytes) -> Record:
    try:
        return mapping(_DECODER.decode(line.decode("utf-8")))
    except (ValueError, RecursionError):
        return {}

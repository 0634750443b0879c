"""A transcript's records, parsing as few of them as will do.

Parsing every line takes ten times as long as reading it, so a line is first told by its opening bytes. That is only a
short cut: a line that opens in any other way is parsed.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from abstract.hosts.skips import BAD_ENCODING, CUT, JUNK, MAX_LINE_BYTES, TOO_LONG, UNKNOWN_TYPE
from abstract.loose_json import Record

_READ = frozenset({"user", "assistant", "system", "attachment", "call-started"})
_BOOKKEEPING = (
    r"api-request[\w-]*|file-history-\w+|agent-(?:name|color|setting)|(?:ai|custom)-title|(?:permission-)?mode"
    r"|queue-operation|last-prompt|tools-used|declined-call|cost-state|atis-latch|pr-link|bridge-session|summary"
    r"|progress|tag|worktree-state|content-replacement|attribution-snapshot|fork-context-ref"
)
_IS_BOOKKEEPING = re.compile(_BOOKKEEPING)
_OPENING = re.compile(
    rb'\{"parentUuid":(?:"[^"]*"|null),"isSidechain":(?:false|true),(?:"(?!type")\w+":"[^"]*",)*(?:'
    rb'(?P<reply>"message":\{"(?:model|id)")'
    rb'|(?P<result>"type":"user","message":\{"role":"user","content":\[\{"(?:tool_use_id|type":"tool_result)")'
    rb'|(?P<turn_end>"type":"system","subtype":"turn_duration")'
    rb'|(?P<hooks>"type":"system","subtype":"stop_hook_summary")'
    rb'|(?P<idle>"type":"progress"|"type":"system","subtype":"(?!local_command)'
    rb'|"attachment":\{"type":"(?!queued_command|prompt_snapshot|skill_listing))'
    rb'|(?P<prompt_snapshot>"attachment":\{"type":"prompt_snapshot))'
    rb'|(?P<bookkeeping>\{"type":"(?:' + _BOOKKEEPING.encode() + rb')")'
)
_NAME = b',"name":"'
_LAUNCHERS = (b'Skill"', b'Agent"', b'Task"', b'SlashCommand"')
_STEPS = (b'Bash"', b'Read"', b'PowerShell"')
_LAUNCHED = b"Launching skill"  # it can be written ahead of its call
_DECODER = json.JSONDecoder(strict=False)


class Lines:
    """Iterate for the records. Between records, the reader says through the flags what it has a use for."""

    def __init__(self, path: str, skipped: Counter[str], buffer: int = 1 << 18) -> None:
        self._path = path
        self._skipped = skipped
        self._buffer = buffer
        self.left_out: list[bytes] = []  # the replies that were passed over and that run a command or read a file
        self.wants_work = True  # every reply and tool result, and not only those that start a run
        self.wants_snapshot = self.wants_hooks = False
        self.skims: Callable[[str, bytes, int], bool] | None = None  # takes a reply or result that needs no parsing

    def __iter__(self) -> Iterator[Record]:
        with open(self._path, "rb", buffering=self._buffer) as file:
            for line in iter(partial(file.readline, MAX_LINE_BYTES), b""):
                opening = _OPENING.match(line)
                if opening and line.endswith(b"}\n"):
                    kind = opening.lastgroup
                    if kind == "idle":  # half of all lines
                        continue
                    if self.skims and kind in ("reply", "result") and self.skims(kind, line, opening.end()):
                        continue
                    if kind == "reply":
                        wanted = self.wants_work or self._launches(line)
                    elif kind == "result":
                        wanted = self.wants_work or line.find(_LAUNCHED, opening.end(), opening.end() + 120) >= 0
                    elif kind == "turn_end":
                        wanted = self.wants_work
                    else:
                        wanted = (
                            self.wants_hooks if kind == "hooks" else self.wants_snapshot and kind == "prompt_snapshot"
                        )
                    if not wanted:
                        continue
                record = self._parse(line, file)
                if record is not None:
                    yield record

    def _launches(self, reply: bytes) -> bool:
        """A pattern would take twice as long to cross the line."""
        at, looks = reply.find(_NAME), False
        while at >= 0 and not reply.startswith(_LAUNCHERS, at + len(_NAME)):
            at, looks = reply.find(_NAME, at + 1), looks or reply.startswith(_STEPS, at + len(_NAME))
        if looks and at < 0:
            self.left_out.append(reply)
        return at >= 0

    def _parse(self, line: bytes, file: IO[bytes]) -> Record | None:
        complete = line.endswith(b"\n")
        if not complete and len(line) == MAX_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = file.readline(1 << 20)
            return self._skip(TOO_LONG)
        try:
            record = _DECODER.decode(line.decode("utf-8").lstrip("\ufeff"))
        except UnicodeDecodeError:
            return self._skip(BAD_ENCODING if complete else CUT)
        except (ValueError, RecursionError):
            return None if line.isspace() else self._skip(JUNK if complete else CUT)
        if not isinstance(record, dict) or not isinstance(kind := record.get("type"), str):
            return self._skip(JUNK)
        if kind in _READ:
            return record
        return None if _IS_BOOKKEEPING.fullmatch(kind) else self._skip(UNKNOWN_TYPE)

    def _skip(self, cause: str) -> Record | None:
        self._skipped[cause] += 1
        return None

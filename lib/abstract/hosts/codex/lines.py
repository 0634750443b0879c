"""A session file's records. Those that are large and of no use are told by their opening bytes, and not parsed."""

from __future__ import annotations

import contextlib
import io
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from abstract.hosts import fields, skips
from abstract.hosts.codex.session_files import COMPRESSED
from abstract.loose_json import Record, mapping, number, string

_UNUSED = re.compile(
    rb'\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:compacted|world_state|\w+","payload":\{"type":"'
    rb'(?:reasoning|agent_reasoning|additional_tools|thread_settings_applied|mcp_tool_call_end))"'
)


class RolloutLine(NamedTuple):
    kind: str  # such as "turn_context", "response_item message" or "event_msg task_started"
    time: float
    ordinal: int
    payload: Record


def read(path: str, skipped: Counter[str]) -> Iterator[RolloutLine]:
    with _open(path) as file:
        for raw in _raw_lines(file, skipped):
            if _UNUSED.match(raw) or raw.isspace():
                continue
            try:
                record = mapping(json.loads(raw.decode("utf-8-sig"), strict=False))
            except (ValueError, RecursionError) as error:
                cause = skips.BAD_ENCODING if isinstance(error, UnicodeDecodeError) else skips.JUNK
                skipped[cause if raw.endswith(b"\n") else skips.CUT] += 1
                continue
            if not (kind := string(record.get("type"))):
                skipped[skips.JUNK] += 1
                continue
            payload = mapping(record.get("payload"))
            kind = f"{kind} {string(payload.get('type'))}".rstrip()
            yield RolloutLine(kind, fields.seconds(record.get("timestamp")), number(record.get("ordinal")), payload)


def parts(content: object) -> list[str]:
    """The texts of a message or of a call's output, which is a string or a list."""
    if isinstance(content, list):
        return [text for part in content if (text := string(mapping(part).get("text")))]
    return [content] if isinstance(content, str) else []


def decoded(text: str) -> Record:
    """The object that a string holds, or an empty one."""
    with contextlib.suppress(ValueError, RecursionError):
        return mapping(json.loads(text, strict=False))
    return {}


@contextlib.contextmanager
def _open(path: str) -> Iterator[io.BufferedIOBase]:
    """A compressed file is unpacked only as far as it is read, which is often its first line."""
    if sys.version_info >= (3, 14) and path.endswith(COMPRESSED):
        from compression import zstd

        try:
            with zstd.open(path) as unpacked:
                yield unpacked
        except (zstd.ZstdError, EOFError) as error:
            raise OSError(f"{path} cannot be decompressed: {error}") from error
    else:
        with open(path, "rb") as file:
            yield file


def _raw_lines(file: io.BufferedIOBase, skipped: Counter[str]) -> Iterator[bytes]:
    overlong = False
    for raw in iter(partial(file.readline, skips.MAX_LINE_BYTES), b""):
        was_overlong, overlong = overlong, len(raw) == skips.MAX_LINE_BYTES and not raw.endswith(b"\n")
        if overlong and not was_overlong:
            skipped[skips.TOO_LONG] += 1
        elif not was_overlong:
            yield raw

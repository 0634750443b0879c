"""Hold what a reader hands in against the runs and the file."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from abstract import redaction
from abstract.audit import texts
from abstract.audit.story import Story, comparable
from abstract.audit.texts import AuditedText
from abstract.errors import AbstractError
from abstract.improve.skill_runs import SkillRuns
from abstract.markup import printable
from abstract.runs.stored.audits import PacketShown
from abstract.terminal import plural


def quoted(quote: str, story: Story | None, run: str) -> str:
    """The quote without the label that a digest gave it. Its words must stand in one moment, and may have a cut.

    A story is redacted, so a quote that is found in one holds none of its session's secrets.
    """
    if story is None:
        raise AbstractError(f"the transcript of run {run[:8]} is gone, so its quote cannot be checked")
    for form in (printable(quote), printable(redaction.redact(quote))):
        for moment in story.moments:
            own = re.sub(rf"^\s*{re.escape(moment.label)}(?: \[\w+\])?:", "", form).strip()
            pieces = [piece.strip() for piece in comparable(own, story.cwd).split("…") if piece.strip()]
            if re.search(r"\w", own) and _in_order(pieces, comparable(moment.text, story.cwd)):
                return own
    raise AbstractError(f"the quote {redaction.redact(quote)[:80]!r} is not in run {run[:8]}")


def place(
    lesson: Mapping[str, Any], subject: SkillRuns, text: AuditedText, shown: PacketShown | None
) -> tuple[str, str]:
    """The bundled file that its line is in, or "", and the line's text."""
    name, number = lesson.get("file") or "", int(lesson["line"])
    is_bundled = bool(name and subject.path) and name not in (subject.path and subject.path.name, str(subject.path))
    text = texts.bundled(subject, name) if is_bundled else text
    where = name if is_bundled else "the file" if text.file else "the text"
    if not 0 < number <= len(text.lines):
        raise AbstractError(f"line {number} is not in {where}, which has {plural(len(text.lines), 'line')}")
    line = text.lines[number - 1]
    if given := lesson.get("text"):
        if comparable(given, "").rstrip("… ") not in comparable(line, ""):
            raise AbstractError(f"line {number} of {where} is stale: it now reads {line.strip()[:80]!r}")
    elif shown and not is_bundled and list(shown.lines[number - 1 : number]) != text.checksums[number - 1 : number]:
        raise AbstractError(f"line {number} is stale: {where} has changed there since the packet was printed")
    return name if is_bundled else "", line


def _in_order(pieces: list[str], text: str) -> bool:
    position = 0
    for piece in pieces:
        if (position := text.find(piece, position)) < 0:
            return False
        position += len(piece)
    return True

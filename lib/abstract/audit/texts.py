"""The text that a reader's line numbers refer to."""

from __future__ import annotations

import difflib
import os
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import evidence, files, redaction
from abstract.audit.digest import clip
from abstract.changes import targets
from abstract.errors import AbstractError
from abstract.improve import skill_text
from abstract.improve.skill_runs import SkillRuns
from abstract.markup import printable
from abstract.runs import versions
from abstract.runs.stored import history
from abstract.text import markdown

_LONGEST_LINE = 1500


class AuditedText(NamedTuple):
    """Redacted. With no `file`, it is the newest text that a run recorded, which has no frontmatter."""

    lines: Sequence[str]
    version: str = ""
    file: Path | None = None

    @property
    def checksums(self) -> list[int]:
        return list(map(evidence.checksum, self.lines))


def of(db: sqlite3.Connection, subject: SkillRuns) -> AuditedText:
    text, file = skill_text.of(db, subject)
    if file:
        return AuditedText(_lines(text), versions.of_file(Path(file)), Path(file))
    return AuditedText(_lines(redaction.redact(text)), subject.last_version)


def bundled(subject: SkillRuns, name: str) -> AuditedText:
    """Another file in the skill's folder."""
    component = subject.component
    if not component or not targets.has_folder(component):
        raise AbstractError(f"{subject.name} has no folder here, so {name} is not a file of it")
    file = targets.real_path(component.root / os.path.expanduser(name))
    if not file.is_relative_to(targets.real_path(component.root)):
        raise AbstractError(f"{name} is outside the folder of {subject.name}")
    return AuditedText(_lines(redaction.redact(files.read_text(file))), file=file)


def key(subject: SkillRuns) -> str:
    """Names the skill without giving its project away."""
    return evidence.digest(f"{subject.name} {subject.path}")


def numbered(text: AuditedText, room: int, first: int = 1) -> tuple[str, int]:
    """As many lines as fit, and the number of the next one; 0 if there is none."""
    shown: list[str] = []
    for number, line in enumerate(text.lines[first - 1 :], first):
        if line.strip():
            shown.append(f"{number}|{clip(line, _LONGEST_LINE)}")
            room -= len(shown[-1]) + 1
            if room < 0:
                return "\n".join(shown[:-1]), number
    return "\n".join(shown), 0


def difference(db: sqlite3.Connection, version: str, text: AuditedText) -> str:
    """How an older text differed, so that its runs are not held to rules that they never saw."""
    whole = "\n".join(text.lines)
    start = markdown.split_frontmatter(whole)[2] - 1 if text.file else 0
    old = [line.strip() for line in _lines(redaction.redact(history.recorded_text(db, version)))]
    new = [line.strip() for line in text.lines[start:]]
    changes = [op for op in difflib.SequenceMatcher(None, old, new).get_opcodes() if op[0] != "equal"]
    lacked = [f"{start + a + 1}" + f"-{start + b}" * (b > a + 1) for _, _, _, a, b in changes if any(new[a:b])]
    had = [line for _, a, b, _, _ in changes for line in old[a:b] if line]
    parts = [f"lacked lines {clip(', '.join(lacked), 150)}"] * bool(lacked)
    return "; ".join([*parts, *[f"had instead: {clip(' ⏎ '.join(had), 300)}"] * bool(had)]) or "the same words"


def _lines(redacted: str) -> list[str]:
    return printable(redacted).rstrip("\n").split("\n") if redacted.strip() else []

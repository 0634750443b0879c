"""A skill's text and its bundled files as they may be shown: redacted, with their line numbers kept."""

from __future__ import annotations

import contextlib
import sqlite3
from pathlib import Path

from abstract import files, redaction
from abstract.errors import UnreadableFile
from abstract.improve.skill_runs import SkillRuns
from abstract.markup import printable
from abstract.runs.patterns.counting import SkillText
from abstract.runs.stored import history


def of(db: sqlite3.Connection, subject: SkillRuns) -> SkillText:
    if subject.path:
        with contextlib.suppress(UnreadableFile):  # which the review reports
            return SkillText(redaction.redact(files.read_text(subject.path)), str(subject.path))
    return SkillText(history.recorded_text(db, subject.last_version))


def lines_in(file: Path) -> list[str]:
    """Empty if it cannot be read."""
    try:
        return printable(redaction.redact(files.read_text(file))).split("\n")
    except UnreadableFile:
        return []

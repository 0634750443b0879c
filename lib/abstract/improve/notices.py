"""The few things that are worth interrupting the user for."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from abstract import clock, store
from abstract.improve import skill_runs
from abstract.improve.learnings import recording
from abstract.improve.ranking import track_record
from abstract.improve.verdicts import regressions
from abstract.markup import one_line
from abstract.runs import faults, marks
from abstract.runs.stored import history
from abstract.skill import discovery
from abstract.terminal import plural

_RECENT_DAYS = 30


class Notice(NamedTuple):
    key: str  # the same for as long as it is the same news
    line: str


def pending(db: sqlite3.Connection, project: Path) -> Iterator[Notice]:
    """Most pressing first."""
    runs = history.load(db)
    decided = recording.settled_verdicts(db, runs)
    for copy in (*store.damaged_copies(), *recording.damaged_copies()):  # a hook that met it had nobody to tell
        line = f"a damaged file was set aside as {copy}, and a new one begun. See /abstract:doctor."
        yield Notice(f"damaged {copy.name} {copy.lstat().st_mtime_ns}", one_line(line))
    for verdict in regressions.standing(decided):
        yield Notice(f"regression {verdict.change}", regressions.announcement(verdict))
    since = clock.window_start(_RECENT_DAYS)
    hurt = [run for run in runs if run.started >= since and any(m.kind in marks.IN_THE_TEXT for m in run.marks)]
    if not hurt:
        return
    advice = track_record.advise(db, decided)
    for subject in skill_runs.gather(discovery.installed(project), hurt):
        past = advice.get(subject.name, track_record.Advice())
        for fault in faults.find(subject.runs, subject.path) if subject.path else ():
            if fault.kind in marks.IN_THE_TEXT and not past.is_turned_down(fault.signature, fault.seen):
                where = f"line {fault.line} of {subject.name}" if fault.line else subject.name
                line = f"{where} failed in {plural(len(fault.runs), 'run')}. /abstract:improve-skills shows why."
                yield Notice(one_line(f"fault {subject.name} {fault.signature}"), one_line(line))

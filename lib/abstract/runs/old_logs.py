"""Read the execution logs that earlier tools kept under `<config>/skills/logs/<plugin>/<skill>/`."""

from __future__ import annotations

import json
import re
import sqlite3
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

from abstract import clock, files
from abstract.hosts import skips
from abstract.loose_json import Record, mapping, string
from abstract.markup import one_line
from abstract.runs import marks
from abstract.runs.records import Rating, Run
from abstract.runs.stored.ratings import SCALE
from abstract.session import run_id

LOGGED = "logged-error"  # a mark that says why; the log's own outcome stands

_FILE_LIMIT = 64 * 1024 * 1024
_NOT_REAL = ("test-", "dogfood-", "fixture-")
_SAME_MOMENT = timedelta(seconds=5)


def read(path: Path, skipped: Counter[str]) -> list[tuple[Run, Rating | None]]:
    plugin, name = path.parent.parent.name, path.parent.name
    skill = one_line(name if plugin in ("unknown", "logs") else f"{plugin}:{name}")
    found = []
    text = files.decode_loosely(files.read_bytes(path, _FILE_LIMIT)).replace("\0", "")
    for line in filter(str.strip, files.unix_newlines(text).split("\n")):
        if "\ufffd" in line:
            skipped[skips.BAD_ENCODING] += 1
            continue
        try:
            record = json.loads(line.lstrip("\ufeff"))
            if not string(mapping(record.get("context")).get("session_id")).startswith(_NOT_REAL):
                run = _run(skill, record)
                found.append((run, _rating(run, mapping(record.get("qualitative_evaluation")))))
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError, RecursionError):
            skipped[skips.JUNK] += 1
    return found


def twin(db: sqlite3.Connection, logged: Run) -> str:
    """The id of the same run as read from its transcript, which says more than the log does."""
    moment = clock.parse(logged.started)
    row = db.execute(
        """SELECT id FROM runs WHERE skill = ? AND started BETWEEN ? AND ? AND origin = 'transcript'
           AND route = 'model' AND ? IN ('', session)""",
        (logged.skill, clock.stamp(moment - _SAME_MOMENT), clock.stamp(moment + _SAME_MOMENT), logged.session),
    ).fetchone()
    return str(row[0]) if row else ""


def _run(skill: str, record: Record) -> Run:
    ended, outcome = _moment(record["timestamp"]), record["outcome"].strip().lower()
    duration = max(0, int(float(record.get("duration_ms") or 0)))
    if outcome not in ("success", "partial", "failure") or ended.year < 2000:
        raise ValueError(outcome)
    context = mapping(record.get("context"))
    error = string(record.get("error")) or string(context.get("output_preview")) or f"Logged as {outcome}"
    session = one_line(string(context.get("session_id")), 100)
    return Run(
        id=run_id("log", skill, record.get("invocation_id"), ended.timestamp()),
        skill=skill,
        kind="skill",
        route="imported",
        version="",
        started=clock.stamp(ended - timedelta(milliseconds=duration)),
        duration_ms=duration,
        tool_calls=0,
        tool_errors=0,
        tokens=0,
        outcome=outcome,
        marks=() if outcome == "success" else (marks.make(LOGGED, re.sub(r"\d+", "N", error), error),),
        prescribed_ms=duration,  # the log timed the skill alone, not the work that followed
        session="" if session == "unknown" else session,
        origin="logs",
    )


def _moment(text: str) -> datetime:
    """Python 3.9 reads only three or six decimals."""
    return clock.parse(re.sub(r"\.(\d+)", lambda match: f".{match[1]:0<6.6}", text.strip()))


def _rating(run: Run, evaluation: Record) -> Rating | None:
    rating = next((step for step in SCALE if evaluation.get("rating") in (step, str(step))), None)
    if rating is None:
        return None
    try:
        rated = clock.stamp(_moment(string(evaluation.get("evaluated_at"))))
    except (ValueError, OverflowError):
        rated = run.started
    friction, suggestions = (_remarks(evaluation.get(key)) for key in ("friction_points", "improvement_suggestions"))
    return Rating(run.id, rating, friction, suggestions, rated)


def _remarks(value: object) -> tuple[str, ...]:
    return tuple(filter(None, map(string, value if isinstance(value, list) else [value])))

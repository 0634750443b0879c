"""Turn what was recorded here into records. All that a person or a tool wrote goes under `text`, and nowhere else."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from abstract import evidence
from abstract.changes.ledger import Change
from abstract.evidence import Signature
from abstract.improve.verdicts.model import addressed
from abstract.loose_json import Record
from abstract.plan.model import field
from abstract.runs import locate, marks
from abstract.runs.records import Mark, Rating, Run

RUN_FACTS = ("id", "kind", "route", "version", "started", "outcome")
RUN_COSTS = ("duration_ms", "prescribed_ms", "tool_calls", "tool_errors", "tokens")
MARK_TEXT = ("summary", "quote", "call", "fix", "context")
CHANGE_FACTS = (
    *("id", "applied", "undone", "commit", "version_before", "version_after"),
    *("release_before", "release_after", "score_before", "score_after"),
)
LABEL_FACTS = ("ts", "run_index", "stage", "lines_added", "lines_removed")

# A rating travels by itself, and a doubtful remark is for its own speaker to settle.
_NOT_SHARED = (marks.LOW_RATING, marks.DOUBTFUL)


def of_run(run: Run, with_text: bool) -> Record:
    shared = [mark for mark in run.marks if mark.kind not in _NOT_SHARED]
    record = {
        "type": "run",
        **{name: getattr(run, name) for name in (*RUN_FACTS, *RUN_COSTS)},
        "route": "model" if run.route == "read" else run.route,  # the nearest that bundle 1 has
        "skill": _name(run.skill),
        "model": run.model.rpartition("/")[2],  # a cloud's resource name holds the account
        "marks": [_of_mark(mark) for mark in shared],
    }
    if with_text:
        told = [{**_texts(mark._asdict(), MARK_TEXT), "line": mark.line} for mark in shared]
        record["text"] = {"prompt": _without_home(run.prompt), "marks": told}
    return record


def of_rating(rating: Rating, with_text: bool) -> Record:
    record: Record = {"type": "rating", "id": rating.run, "rating": rating.rating, "rated": rating.rated}
    if with_text:
        record["text"] = {name: list(map(_without_home, getattr(rating, name))) for name in ("friction", "suggestions")}
    return record


def of_change(change: Change, with_text: bool) -> Record:
    drafted = re.match(r"([a-z_]{1,40}) - ", field(change.context, "Issue"))
    record = {
        "type": "change",
        **{name: getattr(change, name) for name in CHANGE_FACTS},
        "skill": _name(change.skill),
        "issue": drafted[1] if drafted else "",
        "addresses": sorted({Signature(word).sealed for word in addressed(change.context) if _names_a_fault(word)}),
    }
    if with_text:
        context = [key for key in change.context if key.lower() not in ("target", "addresses")]
        record["text"] = {
            **_texts(change._asdict(), ("summary", "diff")),
            "titles": list(map(_without_home, change.titles)),
            "context": _texts(change.context, context),
        }
    return record


def of_label(row: Mapping[str, Any], with_text: bool) -> Record:
    record = {
        "type": "label",
        "id": row["label_id"],
        **{name: row[name] for name in LABEL_FACTS},
        "worktask": evidence.digest(row["worktask_id"]),  # it is often named after the work
        "target": _target(row["target"]),
        "category": _word(row["category"], "unclassified"),
        "confidence": _word(row["confidence"], "unknown"),
    }
    if with_text:
        record["text"] = _texts(row, ("path", "summary"))
    return record


def _of_mark(mark: Mark) -> Record:
    signature, lines = Signature(mark.signature).sealed, locate.digests(mark.quote)
    return {"kind": mark.kind, "counts": mark.counts, "signature": signature, "lines": lines}


def _names_a_fault(word: str) -> bool:
    """`Addresses` may be written by hand, and then hold any words at all."""
    kind = Signature(word).kind
    return kind in marks.IN_THE_TEXT | marks.FROM_THE_PERSON | {marks.SLOW_COMMAND, marks.TOOL_ERROR}


def _name(skill: str) -> str:
    """A skill that failed to load is called whatever was asked for, which can be a path."""
    if ("/" not in skill and "\\" not in skill) or ":" in skill[2:]:
        return skill
    return re.split(r"[/\\]", skill.rstrip("/\\"))[-1]


def _target(target: str) -> str:
    """The file's name, with its skill's folder if it is a SKILL.md, since the folders above differ between machines."""
    parts = re.split(r"[/\\]", target)
    return "/".join(parts[-2:] if parts[-1] == "SKILL.md" else parts[-1:]) or "unknown"


def _word(text: str, otherwise: str) -> str:
    return text if re.fullmatch(r"[a-z][a-z_-]{0,39}", text) else otherwise


def _texts(values: Mapping[str, Any], names: Iterable[str]) -> dict[str, str]:
    return {_without_home(name): _without_home(values[name]) for name in names}


def _without_home(text: str) -> str:
    if "/" not in text and "\\" not in text:
        return text
    home = os.path.expanduser("~").rstrip("/\\")
    return re.sub(rf"{re.escape(home)}(?![\w-])", "~", text) if home and home in text else text

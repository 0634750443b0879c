"""skill-creator's two files: `evals.json`, and the set of queries that it tunes a description with."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from abstract import files
from abstract.errors import AbstractError
from abstract.verify.cases import NEAR_MISS, REGRESSION, TRIGGER, Case

EVALS, QUERIES = "evals.json", "trigger-evals.json"
TWIN = "case"  # our own key in an entry: the name of the same case in the host's format


def entries(path: Path) -> list[dict[str, Any]]:
    """Those in either file; none if it is not there."""
    if not path.exists():
        return []
    value = files.read_json(path)
    listed = value.get("evals") if isinstance(value, dict) else value
    if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
        raise AbstractError(f"{path} is not in skill-creator's format: it has no list of evals", "Fix or move it.")
    return listed


def additions(folder: Path, skill: str, found: Sequence[Case]) -> dict[Path, str]:
    """The new text of each file that gains an entry."""
    tasks, queries = entries(folder / EVALS), entries(folder / QUERIES)
    known = {(str(task.get(TWIN)) if TWIN in task else str(task.get("prompt"))) for task in tasks}
    last = max((task["id"] for task in tasks if isinstance(task.get("id"), int)), default=0)
    fresh = [case for case in found if case.kind != NEAR_MISS and not known & {case.name, case.request}]
    asked = {str(query.get("query")) for query in queries}
    choices = [case for case in found if case.kind != REGRESSION and case.prompt not in asked]
    wanted: dict[str, tuple[object, list[dict[str, Any]]]] = {
        EVALS: ({"skill_name": skill, "evals": []}, [_task(last + n, case) for n, case in enumerate(fresh, 1)]),
        QUERIES: ([], [{"query": case.prompt, "should_trigger": case.kind == TRIGGER} for case in choices]),
    }
    return {folder / name: _extended(folder / name, empty, new) for name, (empty, new) in wanted.items() if new}


def _task(number: int, case: Case) -> dict[str, Any]:
    return {
        "id": number,
        "prompt": case.request,
        "expected_output": case.expected,
        "files": [],
        "expectations": [case.expected] if case.kind == REGRESSION else [],
        TWIN: case.name,
    }


def _extended(path: Path, empty: object, new: Sequence[object]) -> str:
    """The entries go in before the list's closing bracket, so that the user's own stay as they were written."""
    text = files.read_text(path) if path.exists() else json.dumps(empty, indent=2, ensure_ascii=False) + "\n"
    end = _end_of_list(text)
    head, margin = text[:end].rstrip(), "" if text.lstrip().startswith("[") else "  "
    added = ",\n".join(textwrap.indent(json.dumps(entry, indent=2), f"{margin}  ") for entry in new)
    return f"{head}{'' if head.endswith('[') else ','}\n{added}\n{margin}{text[end:]}"


def _end_of_list(text: str) -> int:
    """Where the closing bracket is. Of two `evals` keys, a reader takes the last."""
    if text.lstrip().startswith("["):
        return text.rindex("]")
    position, end = 0, 0
    while text[_skip(text, position, "{")] != "}":
        key, position = json.JSONDecoder().raw_decode(text, _skip(text, position, "{"))
        position = json.JSONDecoder().raw_decode(text, _skip(text, position))[1]
        end = position - 1 if key == "evals" else end
    return end


def _skip(text: str, position: int, also: str = "") -> int:
    while text[position] in f" \t\n,:{also}":
        position += 1
    return position

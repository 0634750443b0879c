"""Preview an addition to the host's own settings, and take one back.

The host rewrites these files whenever the user allows a command, so an undo goes by keys and not by lines.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from abstract import files
from abstract.changes import copies, journal, targets
from abstract.changes.journal import Write
from abstract.changes.preview import ItemResult, Preview
from abstract.changes.targets import Target
from abstract.errors import AbstractError, Refused
from abstract.plan.model import Plan
from abstract.skill.discovery import Component
from abstract.skill.source import Source

USER, LOCAL = "settings.json", "settings.local.json"
KEYS = OVERRIDES, HOOKS = "skillOverrides", "hooks"  # a change to one goes by its name, as others go by a skill's
_ABSENT = object()


def prepare(plan: Plan, additions: Mapping[Path, dict[str, Any]], scope: str) -> Preview:
    """By file, what to add. Tables are merged, and lists are extended."""
    journal.recover()
    writes = []
    for path, added in additions.items():
        real = targets.real_path(path)
        before = copies.read(real)
        values = _values(before, path)
        merged = _merged(values, added, path)
        if before is None:
            writes.append(journal.creation(real, path.name, _written(merged, b"")))
        elif merged != values:
            writes.append(Write(real, path.name, before, _written(merged, before)))
    path = list(additions)[-1]
    target = Target(Component(plan.skill, "settings", path, path.parent, scope), Source(path, False))
    return Preview(plan, target, [ItemResult(n, item) for n, item in enumerate(plan.items, 1)], [], [], [], writes, {})


def taken_back(before: bytes | None, after: bytes, present: bytes, path: Path) -> bytes | None:
    """The present file without what the change added. None if the change made it and nothing else is in it."""
    if present == after:
        return before
    values = _values(present, path)
    rest = _without(_values(before, path), _values(after, path), values)
    return present if rest == values else _written(rest, present) if rest or before is not None else None


def _values(data: bytes | None, path: Path) -> dict[str, Any]:
    text = files.decode(data or b"", path).text
    try:
        values = files.parse_json(text, path) if text.strip() else {}
    except AbstractError as error:
        raise Refused(error.problem, "Correct that file first.") from None
    if not isinstance(values, dict):
        raise Refused(f"{path} does not hold a JSON object", "Correct that file first.")
    return values


def _merged(old: Any, new: Any, path: Path) -> Any:
    if old is None or not isinstance(new, (dict, list)):
        return new
    if type(old) is not type(new):
        raise Refused(
            f"{path} has {json.dumps(old)[:60]} where the host expects a table or a list", "Correct it first."
        )
    if isinstance(new, list):
        return [*old, *(each for each in new if each not in old)]
    table = dict(old)
    return {**table, **{key: _merged(table.get(key), value, path) for key, value in new.items()}}


def _without(before: Any, after: Any, present: Any) -> Any:
    """A value that the user has changed since stays as they have it."""
    if isinstance(after, list) and isinstance(present, list):
        earlier = before if isinstance(before, list) else []
        return [each for each in present if each in earlier or each not in after] or ([] if before == [] else _ABSENT)
    if not isinstance(after, dict) or not isinstance(present, dict):
        return before if present == after else present
    old, kept = before if isinstance(before, dict) else {}, dict(present)
    for key in (key for key in after if key in present and old.get(key, _ABSENT) != after[key]):
        kept[key] = _without(old.get(key, _ABSENT), after[key], present[key])
    kept = {key: value for key, value in kept.items() if value is not _ABSENT}
    return kept if kept or isinstance(before, dict) else before


def _written(values: Mapping[str, Any], like: bytes) -> bytes:
    """With the encoding, line endings and indentation that the file has."""
    saved = files.decode(like)
    indent = re.search(r'(?m)^[ \t]+(?=")', saved.text)
    text = json.dumps(values, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
    return saved.encode(text.replace("\n", "\r\n") if "\r\n" in saved.text else text)

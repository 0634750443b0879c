"""Hold a bundle's lines to the published schema.

jsonschema would take minutes over a large bundle, so the few keywords that this one schema uses are compiled here.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from abstract import clock, files, schemas
from abstract.markup import one_line

_Check = Callable[[Any], str]  # what is wrong, to follow the name of the field; "" if nothing is


def problem(line: dict[str, Any]) -> str:
    kind = line.get("type")
    if not isinstance(kind, str) or kind not in _checks():
        return f"{one_line(repr(kind), 40)} is not a type of record" if kind else "the record has no type"
    found = _checks()[kind](line)
    return found and f"{kind}{found}"


@functools.cache
def _checks() -> dict[str, _Check]:
    schema = files.read_json(Path(schemas.__file__).with_name("bundle.schema.json"))
    return {each["properties"]["type"]["enum"][0]: _compile(each, schema["definitions"]) for each in schema["oneOf"]}


def _compile(schema: dict[str, Any], definitions: dict[str, Any]) -> _Check:
    if "$ref" in schema:
        return _compile(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "enum" in schema:
        allowed, kind = schema["enum"], type(schema["enum"][0])
        wanted = f" must be {' or '.join(map(str, allowed))}"
        return lambda value: "" if type(value) is kind and value in allowed else wanted
    if schema["type"] == "object":
        return _object(schema, definitions)
    if schema["type"] == "array":
        return _array(_compile(schema["items"], definitions))
    return _string(schema) if schema["type"] == "string" else _number(schema)


def _object(schema: dict[str, Any], definitions: dict[str, Any]) -> _Check:
    fields = {name: _compile(each, definitions) for name, each in schema.get("properties", {}).items()}
    required, others = set(schema.get("required", ())), schema["additionalProperties"]
    other = _compile(others, definitions) if others else lambda _: " is not a field of this format"

    def check(value: Any) -> str:
        if not isinstance(value, dict):
            return " must be an object"
        for name, each in value.items():
            if found := fields.get(name, other)(each):
                return f".{one_line(name, 40)}{found}"
        return "" if value.keys() >= required else f".{min(required - value.keys())} is missing"

    return check


def _array(item: _Check) -> _Check:
    def check(value: Any) -> str:
        if not isinstance(value, list):
            return " must be a list"
        for index, each in enumerate(value):
            if found := item(each):
                return f"[{index}]{found}"
        return ""

    return check


def _string(schema: dict[str, Any]) -> _Check:
    wanted, is_time = f" must be {schema['title']}", "time" in schema["title"].split()
    if "pattern" not in schema:
        return lambda value: "" if isinstance(value, str) and len(value) <= schema["maxLength"] else wanted
    fits = re.compile(schema["pattern"]).fullmatch
    return lambda value: "" if isinstance(value, str) and fits(value) and (not is_time or _is_date(value)) else wanted


def _number(schema: dict[str, Any]) -> _Check:
    kinds = (int, float) if "number" in schema["type"] else (int,)
    least, most, nullable = schema["minimum"], schema["maximum"], "null" in schema["type"]
    wanted = f" must be a {'number' if float in kinds else 'whole number'} from {least} to {most:,}"
    return lambda value: (
        "" if (type(value) in kinds and least <= value <= most) or (nullable and value is None) else wanted
    )


def _is_date(text: str) -> bool:
    try:
        return not text or bool(clock.parse(text))
    except ValueError:
        return False

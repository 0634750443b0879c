"""The published JSON Schemas (draft 7), for what we print and what is handed in."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from abstract import files, markup, packages
from abstract.errors import AbstractError


def validator(name: str) -> Any:
    schema = files.read_json(Path(__file__).with_name(f"{name}.schema.json"))
    return packages.require("jsonschema").Draft7Validator(schema)


def problems(name: str, value: object) -> list[str]:
    """Each way in which `value` breaks the schema, with where."""
    return sorted(
        f"{'.'.join(map(str, error.absolute_path)) or 'top level'}: {markup.one_line(error.message, 200)}"
        for error in validator(name).iter_errors(value)
    )


def check(name: str, value: object, source: object) -> None:
    found = problems(name, value)
    if found:
        more = f"; and {len(found) - 5} more" if len(found) > 5 else ""
        schema = Path(__file__).with_name(f"{name}.schema.json")
        raise AbstractError(f"{source} is not valid: {'; '.join(found[:5])}{more}", f"The format is in {schema}.")

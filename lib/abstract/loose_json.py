"""Take a value of the wanted type from JSON that another program wrote, or an empty one."""

from __future__ import annotations

from typing import Any

Record = dict[str, Any]


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def number(value: object) -> int:
    return int(value) if isinstance(value, (int, float)) and 0 < value < 2**40 else 0


def mapping(value: object) -> Record:
    return value if isinstance(value, dict) else {}

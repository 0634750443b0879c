"""JSON for hooks, without importing `json`, which would double a hook's time."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _ScannerOptions:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


def loads(text: str) -> Any:
    """`json.loads` through its C scanner alone."""
    text = text.strip()
    try:
        value, end = __import__("_json").make_scanner(_ScannerOptions)(text, 0)
        if end == len(text):
            return value
    except Exception:
        pass
    import json  # for its error

    return json.loads(text)


def read_object(path: str) -> dict[str, Any]:
    """Empty for a file that is absent or blank."""
    try:
        with open(path, "rb") as file:
            data = file.read()
    except (FileNotFoundError, NotADirectoryError):
        return {}
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8").lstrip("\ufeff")
    return dict(loads(text)) if text.strip() else {}

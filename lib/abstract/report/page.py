"""Put the data, the style and the script into one file, which may load nothing and run no other script."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path
from string import Template
from typing import Any

from abstract import files
from abstract.report import fitting

_ASSETS = Path(__file__).with_name("assets")
_SIGNS = (b"<title>Skill report</title>", b"require-trusted-types-for")
_STYLES = ("base.css", "overview.css", "skill.css")
_SCRIPTS = (
    "dom.js",
    "format.js",
    "parts.js",
    "empty.js",
    "advice.js",
    "table.js",
    "chart.js",
    "changes.js",
    "skill.js",
    "main.js",
)


def render(data: dict[str, Any]) -> str:
    style, script = _joined(_STYLES), '"use strict";\n' + _joined(_SCRIPTS)
    policy = (
        "default-src 'none'",
        f"style-src {_digest(style)}",
        f"script-src {_digest(script)}",
        "img-src data:",  # the empty icon, without which a browser asks a server for one
        "base-uri 'none'",
        "form-action 'none'",
        "require-trusted-types-for 'script'",
    )
    template = Template(files.read_text(_ASSETS / "page.html"))
    return template.substitute(policy="; ".join(policy), style=style, data=fitting.to_json(data), script=script)


def may_replace(path: Path) -> bool:
    """A slip such as `--out index.html` must not cost a file, so only an earlier report or an empty file may go."""
    with open(path, "rb") as file:
        start = file.read(2000)
    return not start or (start.startswith(b"<!doctype html>") and all(sign in start for sign in _SIGNS))


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join(files.read_text(_ASSETS / name) for name in names)


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode('utf-8')).digest()).decode('ascii')}'"

"""Put the data, the style and the script into one file, which may load nothing and run no other script."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path
from string import Template
from typing import Any

from abstract import files, owned
from abstract.report import fitting

_ASSETS = Path(__file__).with_name("assets")
_SIGNS = ("<title>Skill report</title>", "require-trusted-types-for")
PAGE = owned.Output(
    "a report",
    lambda text: text.startswith("<!doctype html>") and all(sign in text[:2000] for sign in _SIGNS),
    "Give another --out.",
)
_STYLES = ("base.css", "overview.css", "skill.css", "text.css")
_SCRIPTS = (
    "dom.js",
    "format.js",
    "view.js",
    "parts.js",
    "sighting.js",
    "empty.js",
    "advice.js",
    "table.js",
    "chart.js",
    "changes.js",
    "text.js",
    "library.js",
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
    return owned.standing(path, PAGE) != "theirs"


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join(files.read_text(_ASSETS / name) for name in names)


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode('utf-8')).digest()).decode('ascii')}'"

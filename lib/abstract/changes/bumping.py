"""Raise the version where the frontmatter keeps it, touching nothing else."""

from __future__ import annotations

import re
from typing import Any

from abstract import files
from abstract.changes.document import EditedFile
from abstract.errors import Refused
from abstract.skill import frontmatter
from abstract.text import markdown

LEVELS = ("major", "minor", "patch")
FIRST = "0.1.0"

# The lookahead keeps a date from being read as a year with a suffix.
_NUMBER = re.compile(r"(?![0-9]+-[0-9])(?P<prefix>[vV]?)(?P<digits>[0-9]{1,20}(?:\.[0-9]{1,20}){0,2})(?:[-+][\w.+-]*)?")
_KEY = re.compile(r"""(?<![\w.-])["']?version["']?[ \t]*:[ \t]*["']?(?P<value>[^\s"',}#]*)""")
_METADATA = re.compile(r"^metadata[ \t]*:(?P<value>[^\r\n]*)(?P<newline>\r\n|\r|\n)", re.MULTILINE)
_CURE = "Set the version by hand, or leave out --bump."
_MOST_CANDIDATES = 20


def declared(text: str) -> str:
    """As it is written: YAML would read `1.10` as 1.1."""
    found = _locate(text)
    return found["value"] if found else ""


def bumped(text: str, level: str) -> str:
    values = frontmatter.parse(text).values
    found = _locate(text)
    if found is None:
        result = _with_first_version(text)
        disturbed = _without_version(frontmatter.parse(result).values) != _without_version(values)
        if disturbed or _holder(values) is not None:
            raise Refused("the version cannot be set without disturbing the frontmatter", _CURE)
        if declared(result) != FIRST:
            raise Refused("the frontmatter has no place for a version", _CURE)
        return result
    number = _NUMBER.fullmatch(found["value"])
    if not number:
        raise Refused(f"the version {found['value']!r} is not of the form 1.2.3", _CURE)
    parts, index = [*map(int, number["digits"].split(".")), 0, 0], LEVELS.index(level)
    raised = [*parts[:index], parts[index] + 1, 0, 0][:3]
    return _replaced(text, found, number["prefix"] + ".".join(map(str, raised)))


def _locate(text: str) -> re.Match[str] | None:
    """The `version:` that counts is the one that changes what the host reads when it is changed."""
    if _holder(frontmatter.parse(text).values) is None:
        return None
    for match in list(_KEY.finditer(text, 0, _header_end(text)))[:_MOST_CANDIDATES]:
        holder = _holder(frontmatter.parse(_replaced(text, match, "probe")).values)
        if holder and holder["version"] == "probe":
            return match
    return None


def _holder(values: dict[str, Any]) -> dict[str, Any] | None:
    return next(
        (held for held in (values, values.get("metadata")) if isinstance(held, dict) and "version" in held), None
    )


def _without_version(values: dict[str, Any]) -> dict[str, Any]:
    metadata = values.get("metadata") or {}
    rest = (
        {key: value for key, value in metadata.items() if key != "version"} if isinstance(metadata, dict) else metadata
    )
    return {**values, "metadata": rest}


def _replaced(text: str, match: re.Match[str], value: str) -> str:
    return text[: match.start("value")] + value + text[match.end("value") :]


def _header_end(text: str) -> int:
    """The offset of the closing `---`; 0 if there is no frontmatter."""
    header, _, body_line = markdown.split_frontmatter(text)
    return 0 if header is None else sum(map(len, files.lines_with_endings(text)[: body_line - 2]))


def _with_first_version(text: str) -> str:
    newline, end = EditedFile(text).newline, _header_end(text)
    block = f"metadata:{newline}  version: {FIRST}{newline}"
    if not end:
        if any(problem.kind != "missing" for problem in frontmatter.parse(text).problems):
            raise Refused("the frontmatter does not load, so it has no place for a version", _CURE)
        return f"---{newline}{block}---{newline}{text}"
    metadata = _METADATA.search(text, 0, end)
    if not metadata:
        return text[:end] + block + text[end:]
    if flow := re.compile(r"\s*\{(?P<empty>\s*\})?").match(text, metadata.start("value"), end):
        at = flow[0].index("{") + flow.start() + 1
        return f'{text[:at]}"version": "{FIRST}"{"" if flow["empty"] else ", "}{text[at:]}'
    keys = (line for line in text[metadata.end() : end].splitlines() if line.strip() and line.strip()[0] != "#")
    first = next(keys, "")
    indent = first[: len(first) - len(first.lstrip())] or "  "
    return f"{text[: metadata.end()]}{indent}version: {FIRST}{metadata['newline']}{text[metadata.end() :]}"

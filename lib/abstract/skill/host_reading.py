"""What Claude Code makes of a YAML header: it stops at any `---`, and gives invalid YAML a second try."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any

from abstract.skill import yaml_values
from abstract.skill.header_problem import PROSE_KEYS, HeaderProblem
from abstract.skill.yaml_values import InvalidYaml, TooComplex, YamlDocument

_FIRST_LINE = 2
_KEY = re.compile(r"([A-Za-z_][\w-]*):(?:\s|$)")
_ONE_LINE_VALUE = re.compile(r"([A-Za-z_-]+):[ \t]+(\S.*)")
_SPECIAL = re.compile(r"[{}\[\]*&#!|>%@`]|: ")
# An emoji, as JSON writes it.
_SURROGATE_PAIR = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")


def read(header: str) -> tuple[dict[str, Any], dict[str, int], bool, list[HeaderProblem]]:
    """The values, each key's line, whether the header is valid YAML, and the problems."""
    seen, dashes, _ = header.partition("---")
    try:
        document, fault = _load_leniently(seen)
    except TooComplex as error:
        return {}, {}, False, [HeaderProblem("too-complex", _FIRST_LINE, f"the frontmatter {error}")]
    key_lines = _key_lines(header) if dashes or document is None else {}
    problems = [_cut_at_dashes(seen, document is None)] if dashes else []
    valid = _is_valid(header) if dashes else fault is None
    if fault and not (dashes and valid):
        effect = (
            "Claude Code ignores every key" if document is None else "Claude Code forgives it, but other tools do not"
        )
        message = f"the frontmatter is not valid YAML ({fault}); {effect}"
        line = _FIRST_LINE + min(fault.row, seen.rstrip("\n").count("\n"))
        problems.append(HeaderProblem("dropped" if document is None else "lenient", line, message))
    if document is None or document.value is None:
        return {}, key_lines, valid, problems
    if not isinstance(document.value, dict):
        message = "the frontmatter is not made of `key: value` lines, so Claude Code reads no keys"
        return {}, key_lines, valid, [*problems, HeaderProblem("dropped", _FIRST_LINE, message)]
    key_lines.update({entry.key: entry.row + _FIRST_LINE for entry in document.entries})
    problems += _losses(document, (_forgiven(seen) if fault else seen).split("\n"))
    return document.value, key_lines, valid, problems


def _load_leniently(header: str) -> tuple[YamlDocument | None, InvalidYaml | None]:
    try:
        return yaml_values.load(header), None
    except InvalidYaml as fault:
        tolerated = _SURROGATE_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), yaml_values.CONTROL.sub(" ", header))
        for attempt in (tolerated, _forgiven(tolerated)):
            with contextlib.suppress(InvalidYaml):
                return yaml_values.load(attempt), fault
        return None, fault


def _forgiven(header: str) -> str:
    """The host's second try: one-line values with special characters are quoted, and leading tabs become spaces."""
    lines = []
    for line in header.split("\n"):
        match = _ONE_LINE_VALUE.fullmatch(line)
        if match and _SPECIAL.search(value := match[2]) and not (value[0] in "\"'" and value[-1] == value[0]):
            line = f"{match[1]}: {json.dumps(value, ensure_ascii=False)}"
        text = line.lstrip("\t")
        lines.append("  " * (len(line) - len(text)) + text)
    return "\n".join(lines)


def _is_valid(header: str) -> bool:
    try:
        yaml_values.load(header)
    except (InvalidYaml, TooComplex):
        return False
    return True


def _key_lines(header: str) -> dict[str, int]:
    matches = enumerate(map(_KEY.match, header.split("\n")), _FIRST_LINE)
    return {match[1]: line for line, match in matches if match}


def _cut_at_dashes(seen: str, dropped: bool) -> HeaderProblem:
    lines = _key_lines(seen)
    key = max(lines, key=lines.__getitem__, default="")
    effect = "ignores every key" if dropped else "ignores the rest of it"
    message = f"Claude Code ends the frontmatter at this `---` and {effect}"
    return HeaderProblem("cut-at-dashes", _FIRST_LINE + seen.count("\n"), message, key)


def _losses(document: YamlDocument, lines: list[str]) -> Iterator[HeaderProblem]:
    first_lines: dict[str, int] = {}
    for key, row, end_row, end_column, plain in document.entries:
        line = row + _FIRST_LINE
        if first_lines.setdefault(key, line) != line:
            yield HeaderProblem(
                "duplicate-key", line, f"`{key}` is also set on line {first_lines[key]}; the last one wins", key
            )
        rest = lines[end_row][end_column:].strip() if plain and end_row < len(lines) else ""
        if key in PROSE_KEYS and rest.startswith("#"):
            message = f"` #` starts a comment, so `{key}` loses everything from `{rest[:30]}`"
            yield HeaderProblem("cut-at-comment", end_row + _FIRST_LINE, message, key)
    if isinstance(value := document.value.get("description"), (list, dict)):
        message = f"`description` is a {'list' if isinstance(value, list) else 'mapping'}, so Claude Code ignores it"
        yield HeaderProblem("description-not-text", first_lines.get("description", _FIRST_LINE), message, "description")

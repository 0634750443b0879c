"""A case that we write, and its `case.yaml`."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from abstract import evidence
from abstract._moved import keep_former_names
from abstract.hosts.claude.tools import LOOKING, SKILL

REGRESSION, TRIGGER, NEAR_MISS = "regression", "trigger", "near-miss"
FILE = "case.yaml"

_TURNS = {REGRESSION: 15, TRIGGER: 3, NEAR_MISS: 3}  # a skill is picked early, and later turns only cost


class Case(NamedTuple):
    name: str
    kind: str
    prompt: str
    request: str  # the prompt for a harness that is handed the skill, and has no slash commands
    expected: str
    graders: tuple[Mapping[str, Any], ...]
    tags: tuple[str, ...] = ()
    tools: tuple[str, ...] = (SKILL, *LOOKING)


def run_tag(run_id: str) -> str:
    """A plan cites a run by as many characters."""
    return f"run-{run_id[:8]}"


def checksum(text: str) -> str:
    return f"{evidence.checksum(text):08x}"


def render(case: Case) -> str:
    lines = [
        'schema_version: "1.1"',
        f"name: {_value(case.name)}",
        f"description: {_value(case.expected)}",
        f"tags: {_value([case.kind, *case.tags])}",
        "execution:",
        f"  prompt: {_value(case.prompt)}",
        f"  max_turns: {_TURNS[case.kind]}",
        f"  allowed_tools: {_value(case.tools)}",
        "graders:",
    ]
    for grader in case.graders:
        lines += [f"  {' ' if row else '-'} {key}: {_value(grader[key])}" for row, key in enumerate(grader)]
    return "\n".join(lines) + "\n"


def _value(value: object) -> str:
    """JSON is YAML, once the characters that YAML takes for line ends or forbids are spelt out."""
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda match: f"\\u{ord(match[0]):04x}", text)


keep_former_names(__name__)

"""What a rule is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Union

HOST = "Claude Code, as observed on 2.1.358"
SPECIFICATION = "Agent Skills specification"
PRACTICES = "Anthropic's skill authoring best practices"
COMMONMARK = "CommonMark"

WHOLE = 0  # in place of a line: the finding is about the body or the file as a whole

EVERY_KIND = ("skill", "command", "agent")
INVOKED = ("skill", "command")
CHOSEN = ("skill", "agent")  # picked by the model from a description, where a command is typed
SKILLS = ("skill",)

# The text of a SKILL.md, or files by their path from the skill's folder. A line ending in ` ×N` stands for N lines.
Example = Union[str, Mapping[str, str]]


class Hit(NamedTuple):
    """What a check yields. Fields left empty come from the rule, and `file` is the reviewed one."""

    line: int  # or WHOLE
    message: str
    file: str = ""
    severity: str = ""
    cure: str = ""
    scale: float = 1.0  # of the rule's costs
    edit: tuple[str, str] | None = None  # text that starts in the line, and what should replace it


Check = Callable[[Any], Iterable[Hit]]  # takes a Subject, or for a library rule a Library


class Rule(NamedTuple):
    check: Check
    name: str
    severity: str
    summary: str
    cure: str
    source: str
    costs: Mapping[str, float]  # criterion or dimension -> the share of it that one finding takes
    failing: Example
    passing: Example
    kinds: tuple[str, ...] = EVERY_KIND
    portable: str = ""  # the severity for skills under the portable profile, where it differs


def rule(name: str, severity: str, **fields: Any) -> Callable[[Check], Rule]:
    """Make a rule of a check. `severity` is the default one, and may be `off`."""
    return lambda check: Rule(check, name, severity, **fields)


def header(*lines: str) -> str:
    """Frontmatter, for an example."""
    return "\n".join(["---", *lines, "---"])

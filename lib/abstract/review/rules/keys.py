"""Frontmatter keys and their values."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from abstract.review.rule import HOST, SKILLS, SPECIFICATION, Hit, header, rule
from abstract.review.subject import Subject
from abstract.text.vocabulary import word_set

_PORTABLE = word_set("name description license compatibility metadata allowed-tools")
_SKILL = _PORTABLE | word_set("""
when_to_use argument-hint arguments disable-model-invocation user-invocable disallowed-tools model effort context agent
background hooks paths shell
""")
_AGENT = word_set("""
name description tools disallowedTools model maxTurns skills memory background effort isolation color omitClaudeMd
autoCompactWindow experimental permissionMode mcpServers hooks initialPrompt
""")
KNOWN = _SKILL | _AGENT
_HOST_TOOL = re.compile(r"\b(?:Bash|Read|Write|Edit|Grep|Glob|Web[A-Z]|Agent|Task|Skill|mcp__)")
_IGNORED_IN_PLUGIN_AGENTS = ("permissionMode", "mcpServers", "hooks", "initialPrompt")
_BOOLEAN = ("true|false|yes|no|on|off|0|1", "true or false")
_VALUES = {
    "disable-model-invocation": _BOOLEAN,
    "user-invocable": _BOOLEAN,
    "context": ("fork|inline", "fork"),
    "effort": (r"low|medium|high|xhigh|max|\d+", "low, medium, high, xhigh or max"),
    "shell": ("bash|powershell", "bash or powershell"),
    "model": (r"\S+", "an alias such as sonnet, or a model's id"),  # gateways give models any name without spaces
}
_MAX_COMPATIBILITY = 500


@rule(
    "misspelt-key",
    "warning",
    summary="A key looks like a misspelling of one that the host knows, and the host ignores it. Keys of your own "
    "are left alone.",
    cure="Use the host's spelling.",
    source=HOST,
    costs={"structure": 0.3, "structural_integrity": 0.15},
    failing=header("when-to-use: Combining PDFs."),
    passing=header("when_to_use: Combining PDFs.", "author: Example"),
)
def misspelt_key(subject: Subject) -> Iterator[Hit]:
    for key in map(str, subject.header.values):
        meant = intended_key(key, subject.kind)
        if meant in ("tools", "allowed-tools") and not _HOST_TOOL.search(str(subject.header.values.get(key))):
            continue  # a list of something else, such as the products that it suits
        if meant and meant not in subject.header.values:
            message = f"Claude Code ignores `{key}`; the key is `{meant}`"
            yield Hit(subject.line_of(key), message, cure=f"Rename it to `{meant}`.", edit=_renaming(key, meant))


def _renaming(key: str, meant: str) -> tuple[str, str] | None:
    """No script turns on a key that grants tools, or that takes a skill away from its callers."""
    return None if meant in ("allowed-tools", "disable-model-invocation") else (f"{key}:", f"{meant}:")


@lru_cache(maxsize=1000)
def intended_key(key: str, kind: str) -> str:
    """The known key that an unknown one stands for, or ""."""
    known = _AGENT if kind == "agent" else _SKILL
    if key in known:
        return ""
    bare = _bare(key)
    if bare == ("allowedtools" if kind == "agent" else "tools"):
        return "tools" if kind == "agent" else "allowed-tools"
    spelt = {_bare(candidate): candidate for candidate in sorted(known)}
    slips = (spelt[name] for name in spelt if len(name) > 7 and _one_slip_apart(bare, name))
    return spelt.get(bare) or {"userinvokable": "user-invocable", "desc": "description"}.get(bare) or next(slips, "")


def _bare(key: str) -> str:
    return re.sub("[-_ ]", "", key.lower()[:60])


def _one_slip_apart(one: str, other: str) -> bool:
    """A letter added, left out, changed or moved."""
    shorter = [{word, *(word[:at] + word[at + 1 :] for at in range(len(word)))} for word in (one, other)]
    return not shorter[0].isdisjoint(shorter[1])


@rule(
    "duplicate-key",
    "warning",
    summary="A key is set twice, and the first value is lost.",
    cure="Keep one of them.",
    source=HOST,
    costs={"structure": 0.2, "structural_integrity": 0.1},
    failing=header("description: Merges PDFs.", "description: Splits PDFs."),
    passing=header("description: Merges and splits PDFs."),
)
def duplicate_key(subject: Subject) -> Iterator[Hit]:
    return (
        Hit(problem.line, problem.message) for problem in subject.header.problems if problem.kind == "duplicate-key"
    )


@rule(
    "invalid-value",
    "warning",
    summary="A key has a value that means nothing to the host, or is one that it ignores in a plugin's agent.",
    cure="Correct the value, or remove the key.",
    source=HOST,
    costs={"structure": 0.2, "structural_integrity": 0.1},
    failing=header("context: forked"),
    passing=header("context: fork"),
)
def invalid_value(subject: Subject) -> Iterator[Hit]:
    for key, (pattern, expected) in _VALUES.items():
        value = subject.header.text(key) if key in subject.header.values else ""
        if (
            value
            and key in (_AGENT if subject.kind == "agent" else _SKILL)
            and not re.fullmatch(pattern, value.lower())
        ):
            yield Hit(subject.line_of(key), f"`{key}` is `{value[:40]}`, where Claude Code expects {expected}")
    if subject.kind == "agent" and subject.component.plugin:
        for key in filter(subject.header.values.get, _IGNORED_IN_PLUGIN_AGENTS):
            cure = "Remove it, or move the agent to `.claude/agents/`."
            yield Hit(subject.line_of(key), f"Claude Code ignores `{key}` in a plugin's agent", cure=cure)


@rule(
    "non-portable-key",
    "off",
    summary="A key or its value is outside the specification, so other agents ignore or refuse it.",
    cure="Move it under `metadata:`, as text.",
    source=SPECIFICATION,
    costs={"structure": 0.15, "structural_integrity": 0.08},
    failing=header("version: 1.0.0"),
    passing=header("metadata:", "  version: 1.0.0"),
    kinds=SKILLS,
    portable="warning",
)
def non_portable_key(subject: Subject) -> Iterator[Hit]:
    for key, value in subject.header.values.items():
        line = subject.line_of(key)
        if key not in _PORTABLE:
            yield Hit(line, f"`{key}` is not a key of the Agent Skills specification")
        elif key == "compatibility" and len(subject.header.text(key)) > _MAX_COMPATIBILITY:
            yield Hit(line, f"`compatibility` is over {_MAX_COMPATIBILITY} characters", cure="Shorten it.")
        elif key == "metadata" and value is not None and not isinstance(value, dict):
            yield Hit(line, "`metadata` is not a mapping", cure="Write it as indented `key: value` lines.")


RULES = (misspelt_key, duplicate_key, invalid_value, non_portable_key)

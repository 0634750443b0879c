"""The places where a text calls on another skill, command or agent."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from abstract.hosts.claude import grants
from abstract.review import passages
from abstract.review.bundle import Document, line_at
from abstract.skill.frontmatter import Frontmatter

# From the surest to the least sure: a frontmatter key, a tool call, an order in words, `/name` in an order, a mention.
Manner = Literal["preload", "tool", "order", "typed", "mention"]

_NAME = r"[A-Za-z0-9][\w-]{0,80}(?::[\w-]{1,80}){0,3}"
_SKILL_CALL = re.compile(
    rf"""Skill(?<!\wSkill)\(\s*\{{?\s*(?:(?:skill|name|command)\s*[:=]\s*)?["']?/?({_NAME})["',) ]"""
)
_SKILL_KEY = re.compile(
    rf"""Skill(?:`|\*\*)? tool\b[^\n.]{{0,30}}?\b(?:skill: ?["'`]|(?:invoke|load|run|call) `/?)({_NAME})["'`]"""
)
_AGENT_CALL = re.compile(rf"""subagent_type["'`*]{{0,2}} ?[:=] ?["'`]?({_NAME})(?![\w<{{$/|-]| ?\|)""")
_SLASH = re.compile(rf"/(?<=[`* (]/)({_NAME})(?![\w/{{<*=-]|[.:][\w*<{{]|:[`*])")
_NOUNS = {
    "skill": re.compile(r"kill(?<= [Ss]kill)(?![\w/(-]|\.md)(?<![Tt]his skill)"),
    "agent": re.compile(r"gent(?:(?<= agent)|(?<= subagent)|(?<= sub-agent))(?![\w/(-])"),
}
_NAME_BEFORE = re.compile(r"([`*\"]{0,3})([\w:-]{2,160})(?:/?([`*\"]{1,3})|(?= ))")  # matched backwards
_NAME_AFTER = re.compile(rf":? (?:`|\*\*`?)/?({_NAME})[`*]")
_ORDER = re.compile(
    r"(?i)(?:\b(?:use|using|invoke|invoking|run|call|load|launch|spawn|dispatch|apply|follow|trigger|activate|execute)"
    r"|\b(?:delegate|hand off|hand over|hand it) to|sub-skill:?\**(?: use)?):?\**(?: the| an?)? [`*\"]{0,3}/?$"
)
_MAX_MATCHES = 300


class SkillCall(NamedTuple):
    name: str  # as written, without a slash
    kind: str  # agent, or skill for a skill or a command
    line: int
    manner: Manner
    is_slashed: bool = False

    @property
    def needs_the_model(self) -> bool:
        """Whether `disable-model-invocation` on its target would break it."""
        return self.manner != "mention"


def in_header(header: Frontmatter, kind: str) -> Iterator[SkillCall]:
    if kind == "agent":
        for name in grants.rules(header.values.get("skills")):
            yield SkillCall(name, "skill", header.key_lines.get("skills", 1), "preload")
    elif header.text("context") == "fork" and (agent := header.text("agent")):
        yield SkillCall(agent, "agent", header.key_lines.get("agent", 1), "tool")


def in_body(document: Document) -> list[SkillCall]:
    """In order of line. Illustrations and sample files call nothing, and neither does a denial."""
    found: dict[tuple[str, str, int], SkillCall] = {}
    for at, name, kind, manner in _candidates(document.text, document.body_offset):
        line = line_at(document.text, at)
        if (name, kind, line) in found or not passages.is_live(document, line, any_code=manner == "tool"):
            continue
        before = passages.before(document.text, at)
        if passages.illustrates(before) or passages.denies(before):
            continue
        if manner != "tool" and passages.is_for_the_user(document, line, before):
            manner = "mention"
        found[name, kind, line] = SkillCall(name, kind, line, manner, document.text[at - 1] == "/")
    return sorted(found.values(), key=lambda call: call.line)


def _candidates(text: str, start: int) -> Iterator[tuple[int, str, str, Manner]]:
    """Each pattern starts with a literal, which is many times as quick as starting with the name."""
    patterns = [(_SKILL_CALL, "skill"), (_SKILL_KEY, "skill")] * ("Skill" in text)
    for pattern, kind in patterns + [(_AGENT_CALL, "agent")] * ("subagent_type" in text):
        for match in islice(pattern.finditer(text, start), _MAX_MATCHES):
            yield match.start(1), match[1], kind, "tool"
    for kind, noun in _NOUNS.items():
        for match in islice(noun.finditer(text, start), _MAX_MATCHES):
            space = text.rfind(" ", 0, match.start())
            if named := _beside(text, space, match.end()):
                yield *named, kind, "order" if _is_ordered(text, min(named[0], space + 1)) else "mention"
    for match in islice(_SLASH.finditer(text, start), _MAX_MATCHES):
        yield match.start(1), match[1], "skill", "typed" if _is_ordered(text, match.start(1)) else "mention"


def _beside(text: str, start: int, end: int) -> tuple[int, str] | None:
    """The name before or after the word: one that is quoted, or else one with a hyphen."""
    if before := _NAME_BEFORE.match(text[max(0, start - 170) : start][::-1]):
        name = before[2][::-1]
        if (before[1] and before[3]) or (not before[1] and "-" in name.strip("-")):
            return start - len(before[1]) - len(name), name
    after = _NAME_AFTER.match(text, end)
    return (after.start(1), after[1]) if after else None


def _is_ordered(text: str, start: int) -> bool:
    return bool(_ORDER.search(text[max(0, start - 32) : start]))

"""Choose the sections of a long skill that are plainly reference material, and can stand in a file alone."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from abstract.quality import directives, structure
from abstract.skill.substitution import VARIABLE, has_inline_shell
from abstract.text.markdown import Heading, Outline

_MIN_LINES = 12
_MAX_LINES = 300  # a longer section is split, where it has parts, so that each can be read alone
_MAX_BODY_LINES = 20_000  # past this it would scatter into hundreds of files

_DETAIL = re.compile(
    r"\b(?:references?|examples?|advanced|troubleshoot\w*|api|appendix|patterns|templates|faq|recipes|glossary"
    r"|samples?|cheat ?sheet|use cases|case stud\w+|changelog|snippets?|schemas?)\b"
    r"|示例|参考|高级|模式|故障|例|リファレンス|パターン|トラブル|예시|예제|패턴|örnek|ejemplo|exempl|beispiel",
    re.IGNORECASE,
)
_TIED_TO_ITS_FILE = re.compile(
    r"""<\w[^<>]{0,200}\b(?:id|name|src|href)=(?!["']?https?:)"""
    r"""|\{#[\w-]+\}|\[\^\w+\]|(?<!\S)@[\w./-]+\.\w|\$\d\b(?![.,]\d)"""
)
# The host fills these in, runs them or takes off the backslash, but only in SKILL.md.
_FILLED_IN = re.compile(r"\$ARGUMENTS|```!|\\\$\d")
_BLOCK_TAG = re.compile(r"^\s*<(/?)([A-Za-z][\w-]*)(?:\s[^<>]*)?(?<!/)>\s*$", re.MULTILINE)


class DetailSection(NamedTuple):
    """From its heading to `end`, which leaves out any blank lines and rules before the next."""

    heading: Heading
    end: int
    parts: list[DetailSection]

    @property
    def size(self) -> int:
        return self.end - self.heading.line + 1

    def holds(self, line: int) -> bool:
        return self.heading.line <= line <= self.end


def to_move(
    parsed: Outline, limit: int, *, only_titled: bool = True, pinned: Collection[int] = ()
) -> list[DetailSection]:
    """Enough sections to bring the body within `limit` lines, leaving any that holds a `pinned` line.

    Only a section whose title says that it is detail moves, whatever `only_titled` is. The rest needs a reader.
    """
    if len(parsed.lines) > _MAX_BODY_LINES or not all(fence.closed for fence in parsed.fences):
        return []
    sections = _sections(structure.below_title(parsed.headings), len(parsed.lines), parsed.lines)
    candidates = [
        s for s in _candidates(sections, parsed, structure.is_english(parsed)) if not any(map(s.holds, pinned))
    ]
    candidates.sort(key=lambda s: (_has_local_links(s, parsed), -_bulk(s, parsed)))
    left, chosen = len(parsed.lines) - parsed.body_line + 1, []
    limit -= len(sections) + 3  # room for a contents list
    for section in candidates:
        if left > limit:
            chosen.append(section)
            left -= section.size - 3  # its heading and a pointer stay
    return sorted(chosen, key=lambda section: section.heading.line)


def _sections(headings: list[Heading], end: int, lines: list[str]) -> list[DetailSection]:
    sections, start = [], 0
    for index in range(1, len(headings) + 1):
        if index == len(headings) or headings[index].level <= headings[start].level:
            last = end if index == len(headings) else headings[index].line - 1
            while lines[last - 1].strip() in ("", "---", "***", "___"):
                last -= 1
            sections.append(DetailSection(headings[start], last, _sections(headings[start + 1 : index], last, lines)))
            start = index
    return sections


def _candidates(
    sections: list[DetailSection], parsed: Outline, is_english: bool, in_detail: bool = False
) -> Iterator[DetailSection]:
    """Whatever lies within the steps or the rules is part of them."""
    for section in (section for section in sections if not directives.in_title(section.heading.title)):
        is_detail = in_detail or bool(_DETAIL.search(section.heading.title))
        lead_end = section.parts[0].heading.line - 1 if section.parts else section.end
        if directives.in_lines(parsed, section.heading.line, lead_end, is_english):
            continue  # what it asks for may be its parts
        parts = list(_candidates(section.parts, parsed, is_english, is_detail))
        whole = is_detail and section.size >= _MIN_LINES and not (section.size > _MAX_LINES and len(parts) > 1)
        if (
            whole
            and not directives.in_lines(parsed, lead_end + 1, section.end, is_english)
            and _stands_alone(section, parsed)
        ):
            yield section
        else:
            yield from parts


def _stands_alone(section: DetailSection, parsed: Outline) -> bool:
    rows = slice(section.heading.line - 1, section.end)
    text, prose = "\n".join(parsed.lines[rows]), "\n".join(parsed.prose[rows])
    substituted = _FILLED_IN.search(text) or VARIABLE.search(text) or has_inline_shell(text)
    if "#" not in parsed.lines[rows.start] or substituted or _TIED_TO_ITS_FILE.search(prose):
        return False
    if re.search(r"\b(?:references?|resources)/[\w./-]+\.md", text):  # it would put that file two steps from SKILL.md
        return False
    lowered = prose.lower()
    if any(link.kind == "definition" and f"[{link.text.lower()}]" in lowered for link in parsed.links):
        return False
    tags = Counter(_BLOCK_TAG.findall(prose))
    return all(tags["", name] == tags["/", name] for _, name in tags if name not in ("br", "hr", "img"))


def _bulk(section: DetailSection, parsed: Outline) -> int:
    """Code counts double: it is looked up when needed, while prose steers."""
    inside = (fence for fence in parsed.fences if section.holds(fence.start))
    return section.size + sum(fence.end - fence.start for fence in inside)


def _has_local_links(section: DetailSection, parsed: Outline) -> bool:
    """Such links must be rewritten, so sections that can move word for word go first."""
    return any(section.holds(link.line) and ":" not in link.target for link in parsed.links)


Section = DetailSection  # its name in 0.1.0

"""Choose the sections of a long skill that are detail, and that mean the same in a file of their own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from abstract.quality import structure
from abstract.skill.substitution import VARIABLE, has_inline_shell
from abstract.text.markdown import Heading, Outline

_MIN_LINES = 12
_MAX_LINES = 300  # a longer section is split, where it has parts, so that each can be read alone
_KEPT_LINES = 60  # a section that is nearly the whole skill is not detail, unless its title says so
_MAX_BODY_LINES = 20_000  # past this it would scatter into hundreds of files

_DETAIL = re.compile(
    r"\b(?:references?|examples?|advanced|troubleshoot\w*|api|appendix|patterns?|templates?|faq|recipes?|glossary"
    r"|samples?|cheat ?sheet|use cases|case stud\w+|changelog|migration|integrations?|snippets?|schemas?)\b"
    r"|示例|参考|高级|模式|故障|例|リファレンス|パターン|トラブル|예시|예제|패턴|örnek|ejemplo|exempl|beispiel",
    re.IGNORECASE,
)
# What the model must have in front of it every time.
_BINDING = re.compile(
    r"\b(?:when to|quick ?(?:start|reference)|step \d+|phase|stage|rules?|principles?|constraints?|guardrails?|safety"
    r"|security|critical|important|mandatory|required|never|must|warnings?|before you|output format|anti-patterns)\b"
    r"|何时|原则|规则|原則|ルール|원칙|규칙|ilke|kural",
    re.IGNORECASE,
)
# The same, unless the title also says that it is detail, as "Advanced usage" does.
_MAIN = re.compile(
    r"\b(?:overview|purpose|getting started|instructions?|workflow|process|procedure|steps?|requirements|prerequisites"
    r"|how (?:to use|it works)|usage|checklist)\b"
    r"|概述|概要|步骤|流程|手順|ステップ|ワークフロー|개요|단계|adım|paso|schritt",
    re.IGNORECASE,
)
# A part that insists like this keeps the section around it too.
_INSISTS = re.compile(r"\b(?:CRITICAL|IMPORTANT|MANDATORY|REQUIRED|MUST|NEVER|HIGHEST PRIORITY)\b")
_TIED_TO_ITS_FILE = re.compile(
    r"""<\w[^<>]{0,200}\b(?:id|name|src|href)=(?!["']?https?:)"""
    r"""|\{#[\w-]+\}|\[\^\w+\]|(?<!\S)@[\w./-]+\.\w|\$\d\b(?![.,]\d)"""
)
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


def to_move(parsed: Outline, limit: int, *, only_titled: bool, pinned: Collection[int] = ()) -> list[DetailSection]:
    """Enough sections to bring the body within `limit` lines, leaving any that holds a `pinned` line.

    With `only_titled`, a section's title must say that it is detail.
    """
    if len(parsed.lines) > _MAX_BODY_LINES or not all(fence.closed for fence in parsed.fences):
        return []
    sections = _sections(structure.below_title(parsed.headings), len(parsed.lines), parsed.lines)
    candidates = [s for s in _candidates(sections, parsed, only_titled) if not any(map(s.holds, pinned))]
    candidates.sort(key=lambda s: (not _DETAIL.search(s.heading.title), _has_local_links(s, parsed), -_bulk(s, parsed)))
    left, chosen = len(parsed.lines) - parsed.body_line + 1, []
    limit -= len(sections) + 3  # room for a contents list
    for section in candidates:
        if left > limit and (left - section.size >= _KEPT_LINES or _DETAIL.search(section.heading.title)):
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


def _candidates(sections: list[DetailSection], parsed: Outline, only_titled: bool) -> Iterator[DetailSection]:
    for section in sections:
        title = section.heading.title
        is_detail = bool(_DETAIL.search(title))
        is_core = bool(_BINDING.search(title) or (_MAIN.search(title) and not is_detail))
        wanted = not (is_core or _insists(section)) and (is_detail or not only_titled) and section.size >= _MIN_LINES
        splits = section.size > _MAX_LINES and len(section.parts) > 1
        parts = list(_candidates(section.parts, parsed, is_core or (only_titled and not is_detail)))
        if wanted and not (splits and parts) and _stands_alone(section, parsed):
            yield section
        else:
            yield from parts


def _insists(section: DetailSection) -> bool:
    return bool(_INSISTS.search(section.heading.title)) or any(map(_insists, section.parts))


def _stands_alone(section: DetailSection, parsed: Outline) -> bool:
    rows = slice(section.heading.line - 1, section.end)
    text, prose = "\n".join(parsed.lines[rows]), "\n".join(parsed.prose[rows])
    # The host fills these in, or runs them, in SKILL.md only.
    substituted = "$ARGUMENTS" in text or "```!" in text or VARIABLE.search(text) or has_inline_shell(text)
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

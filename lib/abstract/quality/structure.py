"""Fix heading levels, and add a contents list."""

from __future__ import annotations

import re

from abstract.text import markdown, words
from abstract.text.markdown import Heading, Outline

_MIN_ENTRIES = 3
_CONTENTS = re.compile(r"(?:table of )?contents|toc|目录|目次|目錄|목차", re.IGNORECASE)


def with_even_headings(text: str) -> str:
    """No heading is more than one level below its parent. Titles, and so anchors, stay as they are."""
    lines = text.split("\n")
    parents: list[tuple[int, int]] = []  # each one's level before and after
    for heading in markdown.parse(text).headings:
        while parents and parents[-1][0] >= heading.level:
            parents.pop()
        level = parents[-1][1] + 1 if parents else heading.level
        parents.append((heading.level, level))
        if level != heading.level:
            lines[heading.line - 1] = lines[heading.line - 1].replace("#" * heading.level, "#" * level, 1)
    return "\n".join(lines)


def with_contents(text: str) -> str:
    """Link to the main sections, from just above the first. A list written by hand is not doubled."""
    parsed = markdown.parse(text)
    headings = below_title(parsed.headings)
    if not headings or any(_CONTENTS.fullmatch(label(heading).strip(" :*")) for heading in headings):
        return text
    anchors = dict(zip(parsed.headings, markdown.anchors(parsed.headings)))
    headings = [heading for heading in headings if anchors[heading]]
    levels = sorted({heading.level for heading in headings})
    deepest = next((level for level in levels if sum(h.level <= level for h in headings) >= _MIN_ENTRIES), 0)
    listed = [heading for heading in headings if heading.level <= deepest]
    if not listed:
        return text
    entries, depth = [], -1
    for heading in listed:
        depth = min(depth + 1, levels.index(heading.level))
        entries.append(f"{'  ' * depth}- [{label(heading)}](#{anchors[heading]})")
    titled = is_english(parsed) and "contents" not in anchors.values()
    lines, row = text.split("\n"), headings[0].line - 1
    gap = [""] if row and lines[row - 1].strip() else []
    title = [f"{'#' * headings[0].level} Contents", ""] if titled else []
    return "\n".join([*lines[:row], *gap, *title, *entries, "", *lines[row:]])


def below_title(headings: list[Heading]) -> list[Heading]:
    """All but the document's title: a first heading that outranks the next."""
    is_title = len(headings) > 1 and (headings[0].level == 1 or headings[0].level < min(h.level for h in headings[1:]))
    return headings[1:] if is_title and headings[1].level > headings[0].level else headings


def label(heading: Heading) -> str:
    """A title as the text of a link, which can hold no other link and no lone bracket."""
    title = re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", heading.title)
    masked = markdown.without_code(title)
    return "".join(
        f"\\{c}" if m in "[]" and masked[i - 1 : i] != "\\" else c for i, (c, m) in enumerate(zip(title, masked))
    )


def is_english(parsed: Outline) -> bool:
    """The few words that a fix adds are left out of a skill in another language."""
    return words.guess("\n".join(parsed.prose).lower()) == "en"

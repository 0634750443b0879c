"""The structure of a Markdown file: headings, fences and links. Frontmatter, code and comments hold none."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import NamedTuple

from abstract.text import fencing
from abstract.text.fencing import Fence, fences

# The languages that a fence may name.
POSIX_SHELLS = ("bash", "sh", "shell", "zsh")
WINDOWS_SHELLS = ("powershell", "pwsh", "ps1", "ps", "cmd", "bat", "batch")
TYPED_AT_A_SHELL = (*POSIX_SHELLS, "console", "")

FRONTMATTER_OPENING = re.compile(r"---[ \t]*\n")
_CLOSING = re.compile(r"\n---[ \t]*(?:\n|\Z)")
__all__ = ["Fence", "Heading", "Link", "Outline", "anchors", "code_spans", "fences", "parse", "without_code"]

_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t](.*)|$)")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})[ \t]*$")
_UNDERLINED = re.compile(r"[^\W\d][^|:]*(?<![.,;])$")
_TICKS = re.compile(r"`+")
_LINK = re.compile(
    r"(?<!\\)\[((?:[^\[\]]|\[[^\[\]]{0,500}\]){0,500})\]"
    r"\([ \t]{0,9}(?:<([^<>]{0,2000})>|((?:[^\s()]|\([^\s()]{0,200}\)){1,2000}))"
    r"""(?:[ \t]{1,9}(?:"[^"]{0,500}"|'[^']{0,500}'))?[ \t]{0,9}\)"""
)
_DEFINITION = re.compile(r""" {0,3}\[([^\[\]^][^\[\]]*)\]:[ \t]*(?:<([^<>]*)>|([^\s<]\S*))(?:[ \t]+["'(].*|[ \t]*)$""")


class Heading(NamedTuple):
    level: int
    title: str
    line: int


class Link(NamedTuple):
    """An inline link, an image, or the definition of a reference link."""

    text: str
    target: str
    line: int
    column: int = 0  # where `target` starts in its line, from 0
    kind: str = "inline"  # or image, or definition


class Outline(NamedTuple):
    """Line numbers are 1-based and count the frontmatter."""

    headings: list[Heading]
    fences: list[Fence]
    links: list[Link]
    lines: list[str]  # the whole file, without line endings
    prose: list[str]  # the same lines, with frontmatter, fences and block comments blank
    body_line: int


def normalise(text: str) -> str:
    """No BOM, and `\\n` line endings. Not by way of `files`, so that the outline loads without json and pathlib."""
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_frontmatter(text: str) -> tuple[str | None, str, int]:
    """The lines between the `---` lines (the first is line 2), the body, and the body's first line number."""
    text = normalise(text)
    opening = FRONTMATTER_OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end() - 1)
    if not opening or not closing:
        return None, text, 1
    header = text[opening.end() : closing.start() + 1]
    return header, text[closing.end() :], header.count("\n") + 3


def parse(text: str) -> Outline:
    text = normalise(text)
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    body_line = split_frontmatter(text)[2]
    prose = [""] * (body_line - 1) + lines[body_line - 1 :]
    blocks = fencing.among(prose, rows_with(text, "```", "~~~"))
    for start, end, *_ in blocks:
        prose[start - 1 : end] = [""] * (end - start + 1)
    if "<" in text and "<!--" in text:
        _blank_comments(prose)
    filled = compress(enumerate(prose), prose)
    marked = [row for row, line in filled if "#" in line or "]" in line or line[-1] in "=- \t"]
    links = [link for row in marked if "](" in prose[row] or "]:" in prose[row] for link in _links(prose[row], row + 1)]
    return Outline(_headings(prose, marked), blocks, links, lines, prose, body_line)


def anchors(headings: Iterable[Heading]) -> list[str]:
    """Each heading's anchor as GitHub makes it, without the `#`."""
    import unicodedata

    repeats: dict[str, int] = {}
    for heading in headings:
        title = re.sub(r"</?\w[^<>]*>(?![^`]*`(?:[^`]*`[^`]*`)*[^`]*$)", "", _LINK.sub(r"\1", heading.title[:500]))
        kept = (c for c in title.lower() if c.isalnum() or c in " -_" or unicodedata.category(c)[0] == "M")
        slug = anchor = "".join(kept).replace(" ", "-")
        while anchor in repeats:
            repeats[slug] += 1
            anchor = f"{slug}-{repeats[slug]}"
        repeats[anchor] = 0
    return list(repeats)


def code_spans(line: str) -> list[tuple[int, int]]:
    """The start and end of each code span in one line, backticks included."""
    runs = [match.span() for match in _TICKS.finditer(line)]
    next_alike: dict[int, int] = {}
    latest: dict[int, int] = {}
    for index, (start, end) in enumerate(runs):
        if end - start in latest:
            next_alike[latest[end - start]] = index
        latest[end - start] = index
    spans, index = [], 0
    while index < len(runs):
        start = runs[index][0]
        if index in next_alike and line[start - 1 : start] != "\\":
            index = next_alike[index]
            spans.append((start, runs[index][1]))
        index += 1
    return spans


def without_code(line: str) -> str:
    """The line with its code spans turned to spaces, so that columns stay put."""
    if "`" not in line:
        return line
    parts, position = [], 0
    for start, end in code_spans(line):
        parts += [line[position:start], " " * (end - start)]
        position = end
    return "".join(parts) + line[position:]


def rows_with(text: str, *marks: str) -> list[int]:
    """The rows, from 0, that hold a mark. Most hold none, so this is quicker than asking each line."""
    rows: set[int] = set()
    for mark in marks:
        row, counted, at = 0, 0, text.find(mark) if mark[0] in text else -1
        while at >= 0:
            row += text.count("\n", counted, at)
            rows.add(row)
            counted, at = at, text.find(mark, at + len(mark))
    return sorted(rows)


def _blank_comments(prose: list[str]) -> None:
    opened = None
    for row, line in enumerate(prose):
        if opened is None and line.lstrip().startswith("<!--"):
            opened = row
        if opened is not None and "-->" in line:
            prose[opened:row] = [""] * (row - opened)
            rest = line.partition("-->")[2]
            prose[row] = rest.rjust(len(line)) if rest.strip() else ""
            opened = None


def _headings(prose: list[str], rows: list[int]) -> list[Heading]:
    found = []
    for row in rows:
        line = prose[row]
        if "#" in line:
            if match := _HEADING.match(line):
                hashes, title = match.groups("")
                title = title.strip()
                if "#" in title and not (unclosed := title.rstrip("#"))[-1:].strip():
                    title = unclosed.rstrip()
                found.append(Heading(len(hashes), title, row + 1))
        elif line[0] in "=-" and line[1:2] != " " and _underlines_a_title(prose, row):
            found.append(Heading(1 if line[0] == "=" else 2, prose[row - 1].strip(), row))
    return found


def _underlines_a_title(prose: list[str], row: int) -> bool:
    """People also put a rule straight under a paragraph, so only a lone, title-like line counts."""
    is_lone = row == 1 or (row > 1 and not prose[row - 2])
    return bool(is_lone and _UNDERLINE.match(prose[row]) and _UNDERLINED.match(prose[row - 1]))


def _links(line: str, number: int) -> Iterator[Link]:
    if definition := _DEFINITION.match(line):
        group = 2 if definition[3] is None else 3
        yield Link(definition[1], definition[group], number, definition.start(group), "definition")
        return
    masked = without_code(line)
    for outer in _LINK.finditer(masked):
        inner = _LINK.finditer(masked, *outer.span(1)) if "](" in outer[1] else ()  # a badge: an image in a link
        for match in (*inner, outer):
            start, end = match.span(2 if match[3] is None else 3)
            kind = "image" if masked[match.start() - 1 : match.start()] == "!" else "inline"
            yield Link(line[match.start(1) : match.end(1)], line[start:end], number, start, kind)

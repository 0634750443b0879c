"""Read a work plan into spans of lines, so that it can be checked, and edited without touching the rest.

Positions are 0-based indexes into `lines`, and an `end` is exclusive.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from abstract import files
from abstract.errors import UnreadableFile
from abstract.text import fencing

GOAL, CRITERIA, WHERE, ITEMS, LOG = SECTIONS = (
    "What we are trying to reach",
    "When this plan is done",
    "Where we are now",
    "The plan, in order",
    "Log",
)
CLOSED = ("done", "dropped")
MAX_BYTES = 1024 * 1024

_NUMBERED = re.compile(r"(Dropped: )?([0-9]{1,18})\.(?:\s+(.*)|$)")
_BULLET = re.compile(r"(?:[-*+]|[0-9]{1,9}[.)])\s+")


class LineRange(NamedTuple):
    """A heading with what is under it, a header key, an item's field or a bullet."""

    text: str
    start: int
    end: int


class WorkItem(NamedTuple):
    number: int
    title: str  # without the now mark; for a finished item, its whole bullet after the number
    start: int
    end: int
    marked: bool
    fields: dict[str, LineRange]


class WorkPlan(NamedTuple):
    lines: list[str]  # with their endings
    prose: list[str]  # without them, and blank inside fences
    header: dict[str, LineRange] | None
    body: int
    sections: dict[str, LineRange]
    headings: list[LineRange]  # every `###` in the item list
    items: list[WorkItem]  # the open ones
    done: list[LineRange]  # every bullet under `### Done`, numbered or not
    finished: list[WorkItem]
    dropped: list[WorkItem]

    def value(self, key: str) -> str:
        return self.header[key].text if self.header and key in self.header else ""

    def text(self, span: LineRange | WorkItem) -> str:
        return "".join(self.lines[span.start : span.end])


def load(path: Path) -> files.Decoded:
    decoded = files.read_decoded(path, MAX_BYTES)
    if decoded.encoding != "utf-8" and "#" not in decoded.text:  # most pairs of bytes decode as UTF-16
        raise UnreadableFile("encoding", f"{path} is not UTF-8 text", "Save it as UTF-8.")
    return decoded


def read(path: Path) -> WorkPlan:
    return parse(load(path).text)


def parse(text: str) -> WorkPlan:
    lines = files.lines_with_endings(text)
    prose = [line.rstrip().replace("\xa0", " ") for line in lines]
    header, body = _header(prose)
    prose[:body] = [""] * body
    for fence in fencing.fences(prose):
        if fence.closed:  # a stray opener must not hide the open items below it
            prose[fence.start - 1 : fence.end] = [""] * (fence.end - fence.start + 1)
    all_sections = _headed(prose, "## ", 0, len(prose))
    lists = [section for section in all_sections if section.text == ITEMS]
    headings = [_own(prose, block) for section in lists for block in _headed(prose, "### ", section.start, section.end)]
    items: list[WorkItem] = []
    dropped: list[WorkItem] = []
    for heading in headings:
        if match := _NUMBERED.match(heading.text):
            title, marked = _split_mark(match[3] or "")
            item = WorkItem(int(match[2]), title, heading.start, heading.end, marked, _fields(prose, heading))
            (dropped if match[1] else items).append(item)
    done = [bullet for heading in headings if heading.text == "Done" for bullet in bullets(prose, heading)]
    finished = [
        WorkItem(int(match[2]), match[3] or "", bullet.start, bullet.end, False, {})
        for bullet in done
        if bullet.text.startswith("**") and (match := _NUMBERED.match(bullet.text[2:]))
    ]
    sections = {section.text: _own(prose, section) for section in reversed(all_sections)}
    return WorkPlan(lines, prose, header, body, sections, headings, items, done, finished, dropped)


def number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) <= 18 else None


def issues_in(text: str) -> list[int]:
    return list(dict.fromkeys(map(int, re.findall(r"(?<![\w#])#([0-9]{1,18})(?![0-9])", text))))


def bullets(prose: list[str], under: LineRange) -> list[LineRange]:
    """The outermost list entries, each with its wrapped and nested lines joined."""
    spans: list[list[int]] = []
    inside = False
    for index in range(under.start + 1, under.end):
        line = prose[index]
        if _BULLET.match(line):
            spans.append([index, index + 1])
            inside = True
        elif line and inside and (line[0].isspace() or spans[-1][1] == index):
            spans[-1][1] = index + 1
        elif line:
            inside = False
    return [LineRange(joined(prose, start, end).split(" ", 1)[1], start, end) for start, end in spans]


def joined(prose: list[str], start: int, end: int) -> str:
    return " ".join(" ".join(prose[start:end]).split())


def _header(lines: list[str]) -> tuple[dict[str, LineRange] | None, int]:
    """Line by line, because `now: -` is not YAML."""
    first = next((index for index, line in enumerate(lines) if line), 0)
    if lines[first : first + 1] != ["---"] or "---" not in lines[first + 1 :]:
        return None, 0
    last = lines.index("---", first + 1)
    pairs = ((index, *lines[index].partition(":")) for index in range(first + 1, last))
    header = {key.strip(): LineRange(value.strip().strip('"'), at, at + 1) for at, key, colon, value in pairs if colon}
    return header, last + 1


def _headed(prose: list[str], prefix: str, start: int, end: int) -> list[LineRange]:
    starts = [index for index in range(start, end) if prose[index].startswith(prefix)]
    return [LineRange(prose[at][len(prefix) :].strip(), at, until) for at, until in zip(starts, [*starts[1:], end])]


def _own(prose: list[str], span: LineRange) -> LineRange:
    """A top-level heading starts something else, such as an appendix. Only among the items may it title a group."""
    rows = range(span.start, span.end)
    last = max((at for at in rows if span.text == ITEMS and prose[at].startswith("### ")), default=span.start)
    return span._replace(end=next((at for at in rows if at > last and prose[at].startswith("# ")), span.end))


def _split_mark(title: str) -> tuple[str, bool]:
    """A hyphen is a dash only beside a space, so that `here-and-now` is just a word."""
    lead = title[:-3]
    dashed = lead.rstrip()
    bare = dashed.rstrip("—–-")
    if title[-3:].lower() != "now" or bare == dashed or (lead.endswith("-") and bare == bare.rstrip()):
        return title, False
    return bare.rstrip(), True


def _fields(prose: list[str], item: LineRange) -> dict[str, LineRange]:
    starts = [at for at in range(item.start, item.end) if prose[at].startswith("**") and ":**" in prose[at]]
    fields: dict[str, LineRange] = {}
    for start, limit in zip(starts, [*starts[1:], item.end]):
        name, _, first = prose[start][2:].partition(":**")
        filled = [at for at in range(start, limit) if prose[at]]
        # A field ends with its paragraph, unless its label stands alone above a list.
        end = next((at for at in range(start, limit) if not prose[at]), limit) if first else filled[-1] + 1
        fields.setdefault(name, LineRange(joined(prose, start, end).partition(":**")[2].strip(), start, end))
    return fields


Block, Item, Plan = LineRange, WorkItem, WorkPlan  # their names in 0.1.0

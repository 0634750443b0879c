"""Decide where in a file an item belongs, or that it is there already, or that nobody can tell."""

from __future__ import annotations

import re
from difflib import get_close_matches
from typing import NamedTuple

from abstract.changes.document import EditedFile, Span, Splice
from abstract.plan import languages
from abstract.plan.model import Item, Location

_SLACK = 2  # lines by which a plan's range may miss its text
_ALIKE = 0.7
_TELLING_LENGTH = 20  # characters; a shorter part of a line may be anywhere by chance
_FRONTMATTER = re.compile(r"\s*(?:---\s*\n[\w-]+:|(?:name|description|allowed-tools|version):)")
_RECORD = (".json", ".xml", ".html")


class Placement(NamedTuple):
    """With a `splice` the item is to be made, with a `reason` it is skipped, and with neither it is in place."""

    span: Span | None = None
    splice: Splice | None = None
    reason: str = ""


def place(document: EditedFile, item: Item, where: Location, made_before: bool) -> Placement:
    """`made_before` says that the ledger has this very item, which settles what the text alone leaves open."""
    current, suggested = item.current, "" if item.delete else item.suggested
    if not current:
        return _append(document, item, where)
    if current != _unpadded(current) and not document.find(current):
        current, suggested = _unpadded(current), _unpadded(suggested)
    old, new = document.find(current), document.find(suggested)
    if _trimmed(current) != _trimmed(suggested):
        old, new = _outside(old, new), _outside(new, old)
    if not old:
        done = _choose(new, where) or (new[0] if new else None)
        if (done or item.delete) and (made_before or not _is_doubtful(document, current, suggested, done, where)):
            return Placement(done)
        return Placement(reason=f"its Current text is not in {where.path}; the file may have changed since")
    chosen, done = _choose(old, where), _choose(_outside(new, old), where)
    if done and _was_the_one(done, chosen, where, made_before):
        return Placement(done)
    if chosen is None:
        lines = ", ".join(str(span.first) for span in old[:8]) + (", …" if len(old) > 8 else "")
        cure = "give the line, or quote more" if where.start is None else "its line numbers pick none of them"
        return Placement(reason=f"its Current text is ambiguous: {where.path} has it at lines {lines}; {cure}")
    if not languages.is_markdown(where.path) and _loses_indentation(
        document.lines[chosen.first - 1], current, suggested
    ):
        return Placement(reason=f"its text lacks the indentation of line {chosen.first}; quote whole lines")
    splice = document.deletion(chosen) if item.delete else document.replacement(chosen, current, suggested)
    return Placement(chosen, splice)


def _append(document: EditedFile, item: Item, where: Location) -> Placement:
    if found := [span for span in document.find(item.suggested.strip("\n")) if span.whole_lines]:
        return Placement(found[-1])
    if item.new_file:
        return Placement(reason=f"{where.path} is marked as new, but exists with other content")
    if where.path.lower().endswith(_RECORD) or item.suggested.startswith("#!"):
        return Placement(reason=f"{where.path} exists, and appending this would break it; quote the Current text")
    if languages.is_markdown(where.path) and _FRONTMATTER.match(item.suggested):
        return Placement(reason="frontmatter cannot go at the end of a file; quote the Current text that it replaces")
    title = item.suggested.strip().partition("\n")[0].rstrip()
    if languages.is_markdown(where.path) and title.startswith("# ") and title in map(str.rstrip, document.lines):
        return Placement(reason=f"it repeats the title of {where.path}, so it is no addition; quote the Current text")
    return Placement(splice=document.addition(item.suggested))


def _loses_indentation(line: str, current: str, suggested: str) -> bool:
    """Whether an indented line was quoted flush left, so that the lines added after it would leave its block."""
    indent = line[: len(line) - len(line.lstrip())]
    added = [text for text in suggested.split("\n")[1:] if text.strip()]
    return current == line.strip() and any(not text.startswith(indent) for text in added)


def _unpadded(text: str) -> str:
    """Without the blank lines at its ends."""
    lines = text.split("\n")
    filled = [index for index, line in enumerate(lines) if line.strip()]
    return "\n".join(lines[filled[0] : filled[-1] + 1]) if filled else ""


def _trimmed(text: str) -> list[str]:
    return [line.rstrip(" \t") for line in text.split("\n")]


def _outside(spans: list[Span], others: list[Span]) -> list[Span]:
    """Those that lie within none of the others. Both lists are in order."""
    kept, index = [], 0
    for span in spans:
        while index < len(others) and others[index].end < span.end:
            index += 1
        if index == len(others) or not others[index].holds(span):
            kept.append(span)
    return kept


def _distance(span: Span, where: Location) -> int:
    start = where.start or 0
    return max(span.first - (where.end or start), start - span.last, 0)


def _choose(spans: list[Span], where: Location) -> Span | None:
    if len(spans) < 2 or where.start is None:
        return spans[0] if len(spans) == 1 else None
    nearest, runner_up = sorted(spans, key=lambda span: _distance(span, where))[:2]
    if not _distance(runner_up, where):
        exact = [span for span in spans if (span.first, span.last) == (where.start, where.end or where.start)]
        return exact[0] if len(exact) == 1 else None
    gap = _distance(nearest, where)
    return nearest if gap <= _SLACK and _distance(runner_up, where) > 3 * gap else None


def _was_the_one(done: Span, chosen: Span | None, where: Location, made_before: bool) -> bool:
    """The Suggested text is in the file, and so is a twin of the Current text: is the edit made, or still due?"""
    if where.start is None:
        return made_before
    gap = _distance(done, where)
    return (made_before or gap <= _SLACK) and (chosen is None or gap < _distance(chosen, where))


def _is_doubtful(document: EditedFile, current: str, suggested: str, done: Span | None, where: Location) -> bool:
    """Whether an item only looks made: its Suggested is there by chance, or what should have gone was reworded."""
    if done and not done.whole_lines and (suggested.strip() in current or len(suggested) < _TELLING_LENGTH):
        return True
    if done and where.start is not None and len(suggested) < _TELLING_LENGTH and _distance(done, where) > _SLACK:
        return True
    kept = {line.strip() for line in suggested.split("\n")}
    if kept - {"", *map(str.strip, current.split("\n"))}:
        return False  # new lines are in the file, which a rewording would not explain
    gone = [text[:200] for line in current.split("\n") if (text := line.strip()) not in kept and len(text) > 3]
    reach = current.count("\n") + 1
    lines = document.lines[max(done.first - 1 - reach, 0) : done.last + reach] if done else document.lines[:5000]
    around = [text[:200] for line in lines if (text := line.strip()) not in kept]
    return any(get_close_matches(line, around, 1, _ALIKE) for line in gone[:5])

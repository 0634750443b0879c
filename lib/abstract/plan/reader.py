"""Read a plan in format 1.0, and in the looser forms in which people write it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from abstract import files, markup
from abstract.errors import AbstractError
from abstract.plan import blocks, escaping, items, labels
from abstract.plan.blocks import PlanBlock
from abstract.plan.model import PRIORITIES, Item, Plan, Problem, in_order

_TITLE = re.compile(r"improvement plan\b\**\s?(?:[:：–—-]|for\b)?(.*)", re.IGNORECASE)
_PRIORITY = re.compile(r"\W{0,9}(?:(?:\d{1,2}|P\d)\W{1,4})?(high|medium|low)[ _-]{1,3}priority", re.IGNORECASE)
_OTHER_SECTIONS = re.compile(r"(priority summary)|(quick wins)|(estimated time)|(expected score)", re.IGNORECASE)
_OTHER_KINDS = ("summary", "wins", "time", "score")
_LIST_ENTRY = re.compile(r"(?:\d{1,6}[.)]|[-*+])(?:\s+|$)")
_NUMBERED = re.compile(r"(?:P\d-)?\d")


class _Section(NamedTuple):
    """A heading, and the blocks up to the next one."""

    level: int
    title: str
    line: int
    blocks: list[PlanBlock]


def read(path: Path | str) -> Plan:
    """`-` is standard input. Text with no sign of being a plan is an error."""
    name = "standard input" if str(path) == "-" else path
    plan = parse(files.read_stdin() if str(path) == "-" else files.read_text(Path(os.path.expanduser(path))))
    missing = sum(problem.kind == "missing-section" for problem in plan.problems)
    if missing == len(PRIORITIES) and not plan.skill:
        cure = "It needs a heading such as `## High Priority Improvements`; see docs/plans.md."
        raise AbstractError(f"{name} is not an improvement plan", cure)
    return plan


def parse(text: str) -> Plan:
    found = _unwrapped(list(blocks.split(_uncoloured(files.unix_newlines(text.removeprefix("\ufeff"))))))
    sections = list(_sections(found))
    title = next((s for s in sections if s.level and _TITLE.search(s.title)), None)
    entries, problems, others = _walk(sections)
    problems += [Problem(b.line, "unclosed-fence", "this fence is never closed") for b in found if not b.closed]
    if title is None:
        problems.append(Problem(1, "missing-title", "there is no `# Skill Improvement Plan: <name>` heading"))
    name = _TITLE.search(title.title) if title else None
    plan = Plan(
        skill=escaping.decode(name[1].strip().strip("`*")) if name else "",
        items=tuple(entries),
        problems=tuple(sorted(problems)),
        context=_context(title.blocks if title else []),
        summary=_pairs(others["summary"]),
        quick_wins=tuple(escaping.decode(t[m.end() :]) for t in others["wins"] if (m := _LIST_ENTRY.match(t))),
        time=_pairs(others["time"]),
        expected_score=_pairs(others["score"]),
    )
    return plan._replace(items=tuple(in_order(plan)))


def _uncoloured(text: str) -> str:
    """Colour on the first line means a copy from a terminal. Otherwise, codes inside a fence are its content."""
    return markup.printable(text) if "\x1b[" in text.lstrip().partition("\n")[0] else text


def _unwrapped(found: list[PlanBlock]) -> list[PlanBlock]:
    """A plan copied from a chat often comes inside one fence."""
    if any(_priority(heading[1]) for b in found if not b.fenced and (heading := labels.heading(b.text))):
        return found
    for block in reversed(found):
        heading = labels.heading(block.text.lstrip().partition("\n")[0]) if block.fenced else None
        if heading and _TITLE.search(heading[1]):
            return [inner._replace(line=inner.line + block.line) for inner in blocks.split(block.text)]
    return found


def _sections(found: list[PlanBlock]) -> Iterator[_Section]:
    section = _Section(0, "", 1, [])
    for block in found:
        if not block.fenced and (heading := labels.heading(block.text)):
            yield section
            section = _Section(*heading, block.line, [])
        else:
            section.blocks.append(block)
    yield section


def _priority(title: str) -> str:
    match = _PRIORITY.match(title)
    return match[1].lower() if match else ""


def _walk(sections: list[_Section]) -> tuple[list[Item], list[Problem], dict[str, list[str]]]:
    """The items, their problems, and the lines of each other known section."""
    top = min((section.level for section in sections if _priority(section.title)), default=2)
    groups: list[tuple[str, _Section]] = []
    others: dict[str, list[str]] = {kind: [] for kind in _OTHER_KINDS}
    problems, seen, kind, open_item = [], set(), "", None
    for section in sections:
        if section.level <= top and not (kind in PRIORITIES and _is_misplaced_item(section)):
            other = _OTHER_SECTIONS.search(section.title)
            kind = _priority(section.title) or (_OTHER_KINDS[(other.lastindex or 1) - 1] if other else "")
            seen.add(kind)
            open_item = None
            if section.level > 1 and kind not in others and _names_a_file(section):
                problems.append(Problem(section.line, "stray-item", "an item here needs a `### N. Title` heading"))
        elif kind not in PRIORITIES:
            if _names_a_file(section):
                problems.append(Problem(section.line, "stray-item", "this item is under no priority, and is left out"))
        elif open_item and section.level > open_item.level and not _names_a_file(section):
            open_item.blocks.extend(
                [PlanBlock(section.line, f"{'#' * section.level} {section.title}"), *section.blocks]
            )
        else:
            groups.append((kind, open_item := section))
        if kind in others:
            others[kind] += [block.text.rstrip() for block in section.blocks if not block.fenced]
    built = [items.build(section.title, section.line, priority, section.blocks) for priority, section in groups]
    problems += [problem for _, found in built for problem in found]
    for name in (name for name in PRIORITIES if name not in seen):
        problems.append(Problem(1, "missing-section", f"there is no `## {name.title()} Priority Improvements` section"))
    return [item for item, _ in built], problems, others


def _is_misplaced_item(section: _Section) -> bool:
    return bool(_NUMBERED.match(section.title)) and not _priority(section.title) and _names_a_file(section)


def _names_a_file(section: _Section) -> bool:
    return any(not b.fenced and (found := labels.label(b.text)) and found.field == "file" for b in section.blocks)


def _context(found: list[PlanBlock]) -> dict[str, str]:
    pairs = (labels.label(block.text) for block in found if not block.fenced)
    return {
        escaping.decode(pair.name) + (f" ({pair.note})" if pair.note else ""): escaping.decode(pair.value)
        for pair in pairs
        if pair
    }


def _pairs(lines: list[str]) -> dict[str, str]:
    rules = {row for row, line in enumerate(lines) if line.startswith("|") and not line.strip("|:- ")}
    pairs = (labels.pair(line) for row, line in enumerate(lines) if row not in rules and row + 1 not in rules)
    return {escaping.decode(pair[0]): escaping.decode(pair[1]) for pair in pairs if pair}

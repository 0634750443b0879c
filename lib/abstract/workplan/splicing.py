"""Small edits to a plan's lines. Each returns the plan read afresh, so that no position goes stale."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence

from abstract import markup, redaction
from abstract.errors import Refused
from abstract.text import markdown
from abstract.workplan import document
from abstract.workplan.document import LineRange, WorkItem, WorkPlan


def today() -> str:
    return time.strftime("%Y-%m-%d")


def inline(text: str) -> str:
    """Someone's words for the middle of a line: secrets masked, and no markup but their code spans."""
    line = markup.one_line(redaction.redact(text))
    pieces, position = [], 0
    for start, end in [*markdown.code_spans(line), (len(line), len(line))]:
        # Between two dots, a piece keeps its outer spaces and does not count as the start of a line.
        pieces += [markup.escape(f".{line[position:start]}.")[1:-1], line[start:end]]
        position = end
    return "".join(pieces)


def paragraph(text: str) -> str:
    return re.sub(r"^(?=#+ |[+=-]|```)", r"\\", inline(text))


def replace(plan: WorkPlan, start: int, end: int, new: Sequence[str]) -> WorkPlan:
    """Put lines in place of a span. Those without an ending get the file's own, and so does the end of the file."""
    first = plan.lines[0]
    ending = first[len(first.rstrip("\r\n")) :] or "\n"
    lines = [*plan.lines[:start], *new, *plan.lines[end:]]
    text = "".join(line if line.endswith(("\n", "\r")) else line + ending for line in lines)
    return document.parse(text if plan.lines[-1].endswith(("\n", "\r")) else text.rstrip("\r\n"))


def rewrite(plan: WorkPlan, index: int, line: str) -> WorkPlan:
    old = plan.lines[index]
    return replace(plan, index, index + 1, [line + old[len(old.rstrip("\r\n")) :]])


def insert_block(plan: WorkPlan, index: int, block: Sequence[str]) -> WorkPlan:
    """With a blank line on each side."""
    above = [""] if index and plan.lines[index - 1].strip() else []
    below = [""] if block[-1].strip() and index < len(plan.lines) and plan.lines[index].strip() else []
    return replace(plan, index, index, [*above, *block, *below])


def content_end(plan: WorkPlan, span: LineRange | WorkItem) -> int:
    return next(index + 1 for index in reversed(range(span.start, span.end)) if plan.lines[index].strip())


def append_bullet(plan: WorkPlan, under: LineRange, text: str) -> WorkPlan:
    bullets = document.bullets(plan.prose, under)
    end = content_end(plan, under)
    if not bullets:
        return insert_block(plan, end, [f"- {text}"])
    if any(plan.prose[bullets[-1].end : end]):  # closing words stay below the list; a last bullet's fence stays in it
        end = bullets[-1].end
    return replace(plan, end, end, [f"- {text}"])


def set_key(plan: WorkPlan, key: str, value: str) -> WorkPlan:
    if plan.header is None or key not in plan.header:
        return replace(plan, plan.body - 1, plan.body - 1, [f"{key}: {value}"])
    return plan if plan.value(key) == value.strip('"') else rewrite(plan, plan.header[key].start, f"{key}: {value}")


def set_now(plan: WorkPlan, current: WorkItem) -> WorkPlan:
    for item in plan.items:
        if item.marked != (item.start == current.start):
            plan = rewrite(plan, item.start, f"### {item.number}. {item.title}{'' if item.marked else ' — now'}")
    return set_key(set_key(plan, "status", "active"), "now", str(current.number))


def close(plan: WorkPlan, status: str) -> WorkPlan:
    return set_key(set_key(plan, "status", status), "now", "-")


def log(plan: WorkPlan, entry: str) -> WorkPlan:
    plan = append_bullet(plan, section(plan, document.LOG), f"{today()} — {entry}")
    return set_key(plan, "updated", today())


def section(plan: WorkPlan, name: str) -> LineRange:
    if name not in plan.sections:
        raise Refused(f"the plan has no section `## {name}`", "Add that heading, then try again.")
    return plan.sections[name]

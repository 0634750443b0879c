"""Write a plan in the strict form. `reader.parse` gives back the same content, whatever it is."""

from __future__ import annotations

import re
from collections.abc import Mapping

from abstract import markup, terminal
from abstract.plan import elision, escaping, languages
from abstract.plan.escaping import encode_line
from abstract.plan.model import PRIORITIES, Item, Plan, in_order


def render(plan: Plan) -> str:
    numbered = list(enumerate(in_order(plan), 1))
    groups = {
        f"{name.title()} Priority": [pair for pair in numbered if pair[1].priority == name] for name in PRIORITIES
    }
    blocks = [
        f"# Skill Improvement Plan: {encode_line(plan.skill, '`*')}",
        "\n".join(_field(f"- **{encode_line(key, '*_:：(（')}**", value) for key, value in plan.context.items()),
        "## Priority Summary",
        "\n".join(f"- **{name}**: {terminal.plural(len(group), 'item')}" for name, group in groups.items()),
    ]
    for name, group in groups.items():
        blocks += [f"## {name} Improvements", *(_item(number, item) for number, item in group)]
    wins = "\n".join(f"{number}. {encode_line(win)}" for number, win in enumerate(plan.quick_wins, 1))
    closing = {
        "Quick Wins (Easy Fixes)": wins,
        "Estimated Time to Complete": _pairs(plan.time),
        "Expected Score Improvement": _pairs(plan.expected_score),
    }
    blocks += [f"## {heading}\n\n{body}" for heading, body in closing.items() if body]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _item(number: int, item: Item) -> str:
    head = [
        f"### {number}. {encode_line(item.title)}".rstrip(),
        f"**File**: {_location(item)}".rstrip(),
        _field("**Dimension**", item.dimension),
        f"**Impact**: {item.impact:+d} point{'' if abs(item.impact) == 1 else 's'}",
        *(_field("**Evidence**", evidence) for evidence in item.evidence),
    ]
    blocks = ["\n".join(head), _fenced("Current", item.current, item) if item.current else ""]
    if item.delete and item.applicable:
        blocks.append("**Action**: delete")
    elif item.suggested and not item.applicable:
        blocks.append(_field("**Suggested**", item.suggested))
    else:
        blocks.append(_fenced("Suggested", item.suggested, item))
    blocks += [_field(f"**{name}**", text) for name, text in (("Reason", item.reason), ("Notes", item.notes)) if text]
    return "\n\n".join(filter(None, blocks))


def _location(item: Item) -> str:
    if item.file is None:
        return ""
    path = item.file.path
    plain = re.fullmatch(r"[\w./-]*\w\.\w+", path)
    text = str(item.file._replace(path=path if plain else encode_line(path, "`:#")))
    return (text if plain else f"`{text}`") + (" (new file)" if item.new_file else "")


def _fenced(label: str, text: str, item: Item) -> str:
    escaped = not escaping.fits_a_fence(text)
    notes = ", ".join(note for note, needed in (("verbatim", elision.marks(text)), ("escaped", escaped)) if needed)
    language = languages.for_file(item.file.path if item.file else "")
    block = markup.fence(escaping.encode_block(text) if escaped else text, language)
    return f"**{label}**{f' ({notes})' if notes else ''}:\n{block}"


def _field(label: str, value: str) -> str:
    return f"{label}: {encode_line(value)}".rstrip()


def _pairs(values: Mapping[str, str]) -> str:
    return "\n".join(
        f"- {encode_line(key, '*:：')}: {encode_line(value, '*')}".rstrip() for key, value in values.items()
    )

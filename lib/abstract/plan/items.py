"""Make an item from the blocks under its heading, and say whether a script can carry it out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from abstract.plan import elision, escaping, labels, languages, locations
from abstract.plan.blocks import PlanBlock
from abstract.plan.model import Item, Problem

ELIDED = "it has `...` in place of some lines"
UNWRITTEN = "its Suggested text is still to be written (to remove lines, put `**Action**: delete` in its place)"

_NUMBERING = re.compile(r"(?:P\d-|[HML]-?)?\d{1,6}(?:\.\d{1,3})?(?:[.):](?:\s+|$)|、)", re.IGNORECASE)
_RULE = re.compile(r"\s*(?:-{3,}|\*{3,}|_{3,})\s*")
_POINTS = re.compile(r"([+-]) ?(\d{1,9})|^(\d{1,9}) ?p")
_DELETE = re.compile(r"(?:delete|remove)(?: it| this| these| them)?(?: lines?| text)?\.?", re.IGNORECASE)
_A_PLACE = re.compile(
    r"\b(?:after|before|under|above|below|between|top|section|global|throughout)\b|[前后後]|开头", re.I
)
_A_SAMPLE = re.compile(r"\be\.g\.|\b(?:for example|something like|such as|one of)\b|例如", re.IGNORECASE)
_ONE_LINE = ("file", "dimension", "impact")
_REQUIRED = (*_ONE_LINE, "suggested")


class _Field(NamedTuple):
    line: int
    note: str
    blocks: list[PlanBlock]

    @property
    def fences(self) -> list[PlanBlock]:
        return [block for block in self.blocks if block.fenced]

    @property
    def prose(self) -> str:
        return _prose(self.blocks)

    @property
    def text(self) -> str:
        if not self.fences:
            return self.prose
        return escaping.decode(self.fences[0].text) if "escaped" in self.note else self.fences[0].text

    @property
    def lead_in(self) -> str:
        """What is said before the fenced text."""
        return f"{self.note} {_prose(self.blocks[: self.blocks.index(self.fences[0])])}"


_ABSENT = _Field(0, "", [])


def build(heading: str, line: int, priority: str, blocks: list[PlanBlock]) -> tuple[Item, list[Problem]]:
    fields, evidence, notes = _fields(blocks)
    place = locations.read(fields["file"].blocks[0].text if "file" in fields else "")
    current, suggested, action = (fields.get(name, _ABSENT) for name in (*labels.BODIES, "action"))
    delete = bool(_DELETE.fullmatch(action.prose)) and not suggested.text.strip()
    asides = [_prose([b for b in body.blocks if not b.fenced]) for body in (current, suggested) if body.fences]
    numbering = _NUMBERING.match(heading)
    item = Item(
        title=escaping.decode(heading[numbering.end() if numbering else 0 :]),
        priority=priority,
        file=place.location,
        dimension=fields.get("dimension", _ABSENT).prose,
        impact=_points(fields.get("impact", _ABSENT).prose),
        current=current.text,
        suggested="" if delete else suggested.text,
        reason=fields.get("reason", _ABSENT).prose,
        evidence=tuple(evidence),
        delete=delete,
        new_file=place.new_file,
        notes="\n".join(filter(None, ["" if delete else action.prose, *asides, _prose(notes)])),
        line=line,
    )
    why_not = place.why_not or _wrong_form(item, fields) or defect(item) or _not_literal(item, place, fields)
    return item._replace(applicable=not why_not, why_not=why_not), list(_problems(item, place, fields))


def defect(item: Item) -> str:
    """Why even an item of literal text cannot be carried out; "" if it can."""
    if item.file is None or not item.file.path:
        return "it names no file"
    if not item.current.strip() and (item.current or item.delete or item.file.start is not None):
        return "it has no Current text to find, and line numbers alone are not trusted"
    return "" if item.delete or item.suggested.strip() else UNWRITTEN


def _fields(blocks: list[PlanBlock]) -> tuple[dict[str, _Field], list[str], list[PlanBlock]]:
    """The labelled fields, the evidence, and everything else."""
    fields: dict[str, _Field] = {}
    evidence: list[list[PlanBlock]] = []
    notes: list[PlanBlock] = []
    target = notes
    for block in blocks:
        found = None if block.fenced else _label(block.text)
        if found is None or (not found.bold and found.field in fields):
            target.append(block)
            continue
        value = block._replace(text=found.value)
        if found.field == "evidence":
            evidence.append(target := [value])
        elif found.field in labels.BODIES and found.field in fields:
            (target := fields[found.field].blocks).append(value)
        elif found.field in ("", "notes", *fields):
            (target := notes).append(value if found.field == "notes" else block)
        else:
            fields[found.field] = _Field(block.line, found.note, [value])
            target = notes if found.field in _ONE_LINE else fields[found.field].blocks
    return fields, [entry for group in evidence for entry in _entries(group)], notes


def _label(line: str) -> labels.FieldLabel | None:
    heading = labels.heading(line)
    if heading and (field := labels.field_named(heading[1].strip("*:"))):
        return labels.FieldLabel(heading[1], field, "", "", True)
    return labels.label(line)


def _entries(blocks: list[PlanBlock]) -> list[str]:
    """The evidence after one label: its value, or the bullets under it."""
    first, *rest = blocks
    lines = [re.sub(r"^\s*[-*+]\s+", "", b.text).strip() for b in rest if not _RULE.fullmatch(b.text)]
    return [escaping.decode(line) for line in filter(None, [first.text, *lines])]


def _prose(blocks: list[PlanBlock]) -> str:
    kept = (block.text.rstrip() for block in blocks if block.fenced or not _RULE.fullmatch(block.text))
    return escaping.decode("\n".join(kept).strip())


def _points(impact: str) -> int:
    match = _POINTS.search(impact)
    return int(match[3] or match[1] + match[2]) if match else 0


def _wrong_form(item: Item, fields: dict[str, _Field]) -> str:
    if "suggested" not in fields and not item.delete:
        return UNWRITTEN if item.current else "it has no Suggested text"
    for name in labels.BODIES:
        field = fields.get(name, _ABSENT)
        if not all(fence.closed for fence in field.fences):
            return f"the fence of its {name.title()} text is never closed"
        if len(field.fences) > 1:
            return f"its {name.title()} has several blocks"
        if field.prose and not field.fences and not (name == "current" and item.new_file):
            return f"its {name.title()} is prose, not fenced text"
    return ""


def _not_literal(item: Item, place: locations.FileField, fields: dict[str, _Field]) -> str:
    current, suggested = (fields.get(name, _ABSENT) for name in labels.BODIES)
    path = item.file.path if item.file else ""
    if suggested.fences:
        if _A_SAMPLE.search(suggested.lead_in):
            return "its Suggested text is only an example"
        if not item.current and not item.new_file and _A_PLACE.search(f"{place.remark} {suggested.lead_in}"):
            return "it says in words where its text goes, with no Current text to find"
        if not languages.fits(suggested.fences[0].language, path, whole=not item.current):
            return f"its Suggested text is {suggested.fences[0].language}, which does not fit {path}"
    if place.malformed and not item.current:
        return "its line numbers cannot be read, and it has no Current text to find"
    # With nothing to replace, bare dots lose no text, and in code they are often real.
    bare = bool(item.current) or (languages.is_markdown(path) and "```" not in item.suggested)
    omits = "verbatim" not in suggested.note and elision.marks(item.suggested, bare)
    return ELIDED if omits or ("verbatim" not in current.note and elision.marks(item.current)) else ""


def _problems(item: Item, place: locations.FileField, fields: dict[str, _Field]) -> Iterator[Problem]:
    is_edit = item.delete or (item.file is not None and item.file.start is not None)
    for name in (*_REQUIRED, *(["current"] if is_edit else [])):
        if name not in fields and not (name == "suggested" and item.delete):
            yield Problem(item.line, "missing-field", f"the item has no {name.title()} field")
    if "file" in fields and (place.malformed or not fields["file"].prose):
        yield Problem(fields["file"].line, "bad-location", "File is not `path` or `path:first:last`")
    if "suggested" in fields and not item.suggested.strip() and not item.delete:
        message = "Suggested is empty; write the new text, or `**Action**: delete` to remove the Current text"
        yield Problem(fields["suggested"].line, "empty-suggestion", message)
    for name in labels.BODIES:
        for fence in fields.get(name, _ABSENT).fences:
            if item.file and not place.why_not and not languages.fits(fence.language, item.file.path, not item.current):
                message = f"the fence language {fence.language} does not fit {item.file.path}"
                yield Problem(fence.line, "fence-language", message)

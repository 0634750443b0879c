"""Repair frontmatter without losing a word. Where it could be read in two ways, leave it to a person."""

from __future__ import annotations

import re
from collections.abc import Iterator

from abstract.quality import scalars
from abstract.review.rules import keys
from abstract.skill import frontmatter
from abstract.skill.header_problem import PROSE_KEYS
from abstract.text import markdown

_KNOWN_KEYS = "|".join(sorted({*keys.KNOWN, "version"}))
_KEY = re.compile(r"([A-Za-z_][\w.-]*)[ \t]*:(?:[ \t]+(.*)|)$")
_KNOWN = re.compile(rf"({_KNOWN_KEYS})[:：][ \t]*(.*)")
_NESTED = re.compile(r"([ \t]*(?:- +)?[\w.-]+|[ \t]*(?=- ))(?::|-) +(\S.*)")
_REMARK = re.compile(r"[.!?\"'] +# | # *(?:TODO|FIXME|NOTE|noqa|yamllint|abstract[:-])")
_LEFT_ALONE = {"missing", "too-complex", "duplicate-key", "description-not-text"}


def repaired(text: str) -> str:
    """`text` with its frontmatter fixed, or as it is if that cannot be done safely."""
    kinds = _faults(text)
    if kinds <= _LEFT_ALONE:
        return text
    lines = text.split("\n")
    lines = _at_the_top(lines) if "misplaced" in kinds else _closed(lines, "dropped" in kinds)
    header, _, body_line = markdown.split_frontmatter("\n".join(lines))
    if header is None:
        return text
    fixed: list[str] = []
    for entry in _entries(lines[1 : body_line - 2]):
        fixed += next((attempt for attempt in _attempts(entry) if _is_sound(attempt)), entry)
    result = "\n".join([lines[0], *fixed, *lines[body_line - 2 :]])
    return result if _faults(result) <= {"duplicate-key", "description-not-text"} else text


def _faults(text: str) -> set[str]:
    return {problem.kind for problem in frontmatter.parse(text).problems}


def _is_sound(entry: list[str]) -> bool:
    return not _faults("\n".join(["---", *entry, "---"])) - {"description-not-text"}


def _at_the_top(lines: list[str]) -> list[str]:
    start = next(row for row, line in enumerate(lines) if line.strip() == "---")
    end = next((row for row in range(start + 1, len(lines)) if lines[row].strip() == "---"), start)
    above = lines[:start] if any(map(str.strip, lines[:start])) else []
    if end == start or not _KNOWN.match(lines[start + 1]) or any("```" in line for line in above):
        return lines
    return ["---", *lines[start + 1 : end], "---", *above, *lines[end + 1 :]]


def _closed(lines: list[str], dropped: bool) -> list[str]:
    """End the header at a mistyped closing line, or else at the gap after its keys."""
    gap = next((row for row, line in enumerate(lines) if not line.strip() or line.startswith("# ")), len(lines))
    end = next((row for row in range(1, len(lines)) if lines[row].rstrip() == "---"), 0)
    if 0 < end < gap:
        return lines
    mistyped = next((row for row in range(1, gap) if re.fullmatch(r" ?-{2,}\s*|\.\.\.", lines[row])), 0)
    if mistyped:
        return [*lines[:mistyped], "---", *lines[mistyped + 1 :]]
    below = next((line for line in lines[gap:] if line.strip()), "")
    # With no closing line, a rule further down passes for one, and takes the text above it into the header.
    is_rule = dropped and (below.startswith("#") or not lines[end - 1].strip())
    goes_on = _KNOWN.match(below) or below[:1].isspace() or any(map(_KNOWN.match, lines[gap:end]))
    keys_only = gap > 1 and all(_KEY.match(line) or line[0] in " \t-" for line in lines[1:gap])
    return [*lines[:gap], "---", *lines[gap:]] if (is_rule or not end) and keys_only and not goes_on else lines


def _entries(lines: list[str]) -> Iterator[list[str]]:
    """Each key with the lines of its value. Comments and blank lines between keys come singly."""
    row = 0
    while row < len(lines):
        end = row + 1
        if _key(lines[row]):
            end = _end_of_value(lines, row)
        yield lines[row:end]
        row = end


def _end_of_value(lines: list[str], row: int) -> int:
    def stop(after: int, known_only: bool) -> int:
        starts = _KNOWN.match if known_only else _key
        end = next((later for later in range(after + 1, len(lines)) if starts(lines[later])), len(lines))
        while not lines[end - 1].strip() or lines[end - 1].startswith("#"):
            end -= 1
        return end

    end = stop(row, known_only=False)
    if lines[row].startswith(PROSE_KEYS) and any(map(_is_stray, lines[row + 1 : end])):
        # Prose that runs on unindented may hold lines such as `user: hello`, which only look like keys.
        last = max(later for later in range(row + 1, stop(row, known_only=True)) if _is_stray(lines[later]))
        end = stop(last, known_only=False)
    return end


def _key(line: str) -> re.Match[str] | None:
    return _KEY.match(line) or _KNOWN.match(line)


def _is_stray(line: str) -> bool:
    return bool(line[:1].strip()) and not line.startswith("#") and not _key(line)


def _attempts(entry: list[str]) -> Iterator[list[str]]:
    """Ways to write one entry, from the least changed."""
    yield entry
    match = _key(entry[0])
    if not match:
        if entry[0].lstrip().startswith("#"):
            yield [re.sub(r"-{3,}", lambda dashes: "=" * len(dashes[0]), entry[0])]
        return
    key, first = match[1], (match[2] or "").strip()
    rest = [re.sub(r"^[ \t]+", lambda indent: indent[0].replace("\t", "  "), line) for line in entry[1:]]
    opening = f"{key}: {first}".rstrip()
    if not (key in PROSE_KEYS and first[:1] not in ("", "|", ">") and "#" in first):
        yield [opening, *rest]
    if first.startswith(("[", "{")):
        yield [opening, *(f"  {line}" for line in rest)]
    if not first and key not in PROSE_KEYS:
        yield [opening, *(line for nested in rest for line in _nested(nested))]
    elif not _has_two_readings(key, first, rest):
        yield scalars.written(key, scalars.meant(first, rest))


def _nested(line: str) -> list[str]:
    """A line of a list or a mapping, with its value quoted if that is what it needs."""
    match = _NESTED.fullmatch(line)
    if not match or _is_sound([f"key: {match[2]}"]):
        return [line]
    first, *others = scalars.written("", scalars.meant(match[2], []))
    indent = " " * len(match[1])
    return [line[: match.start(2)] + first[2:], *(indent + other for other in others)]


def _has_two_readings(key: str, first: str, rest: list[str]) -> bool:
    """A line below may be a key that slipped, and what follows a `#` may be a remark."""
    if key not in PROSE_KEYS:
        return bool(rest) and not first.startswith(("|", ">", '"', "'"))
    if first.startswith(("|", ">")):
        return False
    return any(_KNOWN.match(line.lstrip()) for line in rest) or bool(_REMARK.search(first))

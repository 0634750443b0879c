"""Move sections into `references/`, and keep every link and anchor leading where it did."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from urllib.parse import unquote

from abstract.quality import structure
from abstract.quality.details import DetailSection
from abstract.skill.walk import SKILL_FILE
from abstract.text import markdown
from abstract.text.markdown import Heading, Outline

FOLDER = "references"

_MAX_NAMED_PARTS = 8
_NOT_RELATIVE = re.compile(r"[A-Za-z][\w+.-]*:|[/~$<{]")

_Homes = Mapping[str, tuple[str, str]]  # from an anchor in SKILL.md to its file and its anchor there


def moved(texts: Mapping[str, str], sections: list[DetailSection], taken: Collection[str]) -> dict[str, str]:
    """The files that change. `texts` holds a skill's Markdown, and `taken` all its files, by path from its folder."""
    parsed = markdown.parse(texts[SKILL_FILE])
    names = _file_names(sections, taken)
    homes = _homes(parsed, sections, names)

    def file_of(line: int) -> str:
        return next((n for s, n in zip(sections, names) if s.holds(line)), SKILL_FILE)

    lines = _relinked(parsed, SKILL_FILE, file_of, homes)
    changed, english = {}, structure.is_english(parsed)
    for section, name in reversed(list(zip(sections, names))):
        start = section.heading.line
        changed[name] = "\n".join(lines[start - 1 : section.end]) + "\n"
        pointer = [parsed.lines[start - 1], "", _pointer(section, name, english)]
        lines[start - 1 : section.end] = pointer + [""] * any(map(str.strip, lines[section.end : section.end + 1]))
    changed[SKILL_FILE] = "\n".join(lines) + "\n"
    for name, text in texts.items():
        if name != SKILL_FILE and f"{SKILL_FILE}#" in text:
            other = markdown.parse(text)
            if (lines := _relinked(other, name, partial(_same, name), homes)) != other.lines:
                changed[name] = "\n".join(lines) + "\n" * text.endswith("\n")
    return changed


def _same(name: str, line: int) -> str:
    return name


def _file_names(sections: list[DetailSection], taken: Collection[str]) -> list[str]:
    used, names = {name.lower() for name in taken}, []
    for section in sections:
        words = re.findall(r"[^-_\ufe0f]+", markdown.anchors([section.heading])[0].replace("i\u0307", "i"))
        stem = "-".join(words[1:] if len(words) > 1 and words[0].isdigit() else words)[:48].rstrip("-")
        stem = stem if stem not in ("", "skill", "claude", "agents") else f"{stem}-details".lstrip("-")
        name, number = f"{FOLDER}/{stem}.md", 1
        while name in used:
            number += 1
            name = f"{FOLDER}/{stem}-{number}.md"
        used.add(name)
        names.append(name)
    return names


def _homes(parsed: Outline, sections: list[DetailSection], names: list[str]) -> _Homes:
    """Anchors are worked out afresh in each file, because repeated titles are numbered."""
    places: dict[Heading, tuple[str, str]] = {}
    staying = parsed.headings
    for section, name in zip(sections, names):
        inside = [h for h in parsed.headings if section.holds(h.line)]
        places.update({heading: (name, anchor) for heading, anchor in zip(inside, markdown.anchors(inside))})
        staying = [h for h in staying if not section.heading.line < h.line <= section.end]
    places.update({heading: (SKILL_FILE, anchor) for heading, anchor in zip(staying, markdown.anchors(staying))})
    return {anchor: places[heading] for heading, anchor in zip(parsed.headings, markdown.anchors(parsed.headings))}


def _relinked(parsed: Outline, origin: str, file_of: Callable[[int], str], homes: _Homes) -> list[str]:
    lines = list(parsed.lines)
    for link in sorted(parsed.links, key=lambda link: -link.column):
        line, target = lines[link.line - 1], _retargeted(link.target, origin, file_of(link.line), homes)
        lines[link.line - 1] = line[: link.column] + target + line[link.column + len(link.target) :]
    return lines


def _retargeted(target: str, origin: str, destination: str, homes: _Homes) -> str:
    """A link that was written in `origin`, as it must read in `destination`."""
    if not target or _NOT_RELATIVE.match(target):
        return target
    path, mark, anchor = target.partition("#")
    file = posixpath.normpath(posixpath.join(posixpath.dirname(origin), path)) if path else origin
    known = unquote(anchor).lower()
    home, new_anchor = homes.get(known, (file, known)) if file == SKILL_FILE and anchor else (file, known)
    if (home, new_anchor, origin) == (file, known, destination):
        return target
    anchor = anchor if new_anchor == known else new_anchor
    if home == destination and anchor:
        return f"#{anchor}"
    relative = os.path.relpath(home, posixpath.dirname(destination) or ".") if home[:2] != ".." else f"../{home}"
    return relative.replace(os.sep, "/") + "/" * path.endswith("/") + mark + anchor


def _pointer(section: DetailSection, name: str, english: bool) -> str:
    """Name the parts, so that the model can tell when the file is worth reading."""
    parts = [structure.label(part.heading).rstrip(".:") for part in section.parts]
    covers = "; ".join(parts[:_MAX_NAMED_PARTS] + ["…"] * (len(parts) > _MAX_NAMED_PARTS))
    link = f"[{name}]({name})"
    if english:
        return f"See {link} for: {covers}" if covers else f"See {link}."
    return f"→ {link}: {covers}" if covers else f"→ {link}"

"""Who calls whom in a library. `callers` is the way in, and `of` answers for every component at once."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract.review import calls
from abstract.review.bundle import Bundle, Document, line_at
from abstract.review.names import NameIndex
from abstract.skill import frontmatter
from abstract.skill.discovery import Component

_INSTRUCTION_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")
_INTO_A_SKILL = re.compile(r"(?:skills|\.\.)/([\w-]+)(?:/[\w.]|\.md)")
_QUOTED_NAME = re.compile(r"`(\w+(?:[-:]\w+)+)`")


class Caller(NamedTuple):
    """One place that depends on a component, which removing or renaming it would break."""

    name: str  # of the calling component, or of a file such as CLAUDE.md
    file: str
    line: int
    manner: str  # a call's manner, or `file` for a path into its folder
    needs_the_model: bool  # so `disable-model-invocation` would break it too


def callers(component: Component, library: Sequence[Component]) -> list[Caller]:
    """Those in `library`, and in its projects' CLAUDE.md, that call or name the component."""
    return of([*library, *[component] * (component not in library)]).get(component.path, [])


def of(library: Sequence[Component]) -> dict[Path, list[Caller]]:
    """By each called component's path, its callers. A component that names itself is no caller."""
    index, found = NameIndex(library), defaultdict(list)
    for source, name, document, from_header in _texts(library):
        seen = set()
        for call, manner in _references(document, from_header):
            for target in index.named(call.name, call.kind, source):
                if target != source and (target.path, call.line) not in seen:
                    seen.add((target.path, call.line))
                    found[target.path].append(Caller(name, document.path, call.line, manner, call.needs_the_model))
    return dict(found)


def named(found: Iterable[Caller], most: int = 4) -> str:
    """The callers' names, for a message."""
    names = list(dict.fromkeys(caller.name for caller in found))
    return ", ".join(f"`{name}`" for name in names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def _texts(library: Sequence[Component]) -> Iterator[tuple[Component | None, str, Document, list[calls.SkillCall]]]:
    for component in library:
        bundle = Bundle(os.fspath(component.path.parent), {})
        if isinstance(main := bundle.read(os.fspath(component.path)), Document):
            yield component, component.name, main, [*calls.in_header(frontmatter.parse(main.text), component.kind)]
            for name in bundle.names if component.path.name == "SKILL.md" else ():
                is_read = name.endswith(".md") and name != "SKILL.md" and name.rpartition("/")[2] in main.text
                if is_read and isinstance(reference := bundle.read(bundle.path(name)), Document):
                    yield component, component.name, reference, []
    projects = {os.fspath(each.path).rpartition(f"{os.sep}.claude{os.sep}")[0] for each in library}
    for bundle in (Bundle(project, {}) for project in sorted(projects - {""})):
        for name in _INSTRUCTION_FILES:
            if isinstance(document := bundle.read(bundle.path(name)), Document):
                yield None, name, document, []


def _references(document: Document, from_header: list[calls.SkillCall]) -> Iterator[tuple[calls.SkillCall, str]]:
    """Here a doubtful mention counts too, since it has to match a name that exists."""
    yield from ((call, call.manner) for call in (*from_header, *calls.in_body(document)))
    for match in _INTO_A_SKILL.finditer(document.text):
        yield calls.SkillCall(match[1], "skill", line_at(document.text, match.start()), "mention"), "file"
    for match in _QUOTED_NAME.finditer(document.text):
        line = line_at(document.text, match.start())
        yield from ((calls.SkillCall(match[1], kind, line, "mention"), "mention") for kind in ("skill", "agent"))

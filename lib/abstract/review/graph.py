"""Who calls whom in a library. `callers` is the way in, and `of` answers for every component at once."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import skill_names
from abstract.review import calls
from abstract.review.bundle import Bundle, Document, line_at
from abstract.review.names import NameIndex
from abstract.skill import frontmatter, layout
from abstract.skill.discovery import Component

_INSTRUCTION_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")
_INTO_A_SKILL = re.compile(r"(?:skills|\.\.)/([\w-]+)(?:/[\w.]|\.md)")
_QUOTED_NAME = re.compile(r"`([\w:-]{3,160})`")


class Caller(NamedTuple):
    """One place that depends on a component, which removing or renaming it would break."""

    name: str  # of the calling component, or of a file such as CLAUDE.md
    file: str
    line: int
    manner: str  # a call's manner, or `file` for a path into its folder
    needs_the_model: bool  # so `disable-model-invocation` would break it too


class _Text(NamedTuple):
    source: Component | None
    name: str
    document: Document


class CallGraph:
    """It reads a library once, and searches only the texts that hold the name which is asked about."""

    def __init__(self, index: NameIndex) -> None:
        self._index, self._texts = index, list(_texts(index.components))

    def callers(self, component: Component) -> list[Caller]:
        names = {skill_names.bare(component.name), layout.declared_name(component.path)} - {""}
        likely = [text for text in self._texts if any(name in text.document.text for name in names)]
        return self._search(likely).get(component.path, [])

    def all(self) -> dict[Path, list[Caller]]:
        return self._search(self._texts)

    def _search(self, texts: list[_Text]) -> dict[Path, list[Caller]]:
        found = defaultdict(list)
        for source, name, document in texts:
            seen = set()
            for call, manner in _references(document, source):
                for target in self._index.named(call.name, call.kind, source):
                    if target != source and (target.path, call.line) not in seen:
                        seen.add((target.path, call.line))
                        found[target.path].append(Caller(name, document.path, call.line, manner, call.needs_the_model))
        return dict(found)


def callers(component: Component, library: Sequence[Component]) -> list[Caller]:
    """Those in `library`, and in its projects' CLAUDE.md, that call or name the component."""
    return CallGraph(NameIndex([*library, *[component] * (component not in library)])).callers(component)


def of(library: Sequence[Component]) -> dict[Path, list[Caller]]:
    """By each called component's path, its callers. A component that names itself is no caller."""
    return CallGraph(NameIndex(library)).all()


def named(found: Iterable[Caller], most: int = 4) -> str:
    """The callers' names, for a message."""
    names = list(dict.fromkeys(caller.name for caller in found))
    return ", ".join(f"`{name}`" for name in names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def _texts(library: Sequence[Component]) -> Iterator[_Text]:
    for component in library:
        bundle = Bundle(os.fspath(component.path.parent), {})
        if isinstance(main := bundle.read(os.fspath(component.path)), Document):
            yield _Text(component, component.name, main)
            for name in bundle.names if component.path.name == "SKILL.md" else ():
                is_read = name.endswith(".md") and name != "SKILL.md" and name.rpartition("/")[2] in main.text
                if is_read and isinstance(reference := bundle.read(bundle.path(name)), Document):
                    yield _Text(component, component.name, reference)
    projects = {os.fspath(each.path).rpartition(f"{os.sep}.claude{os.sep}")[0] for each in library}
    for bundle in (Bundle(project, {}) for project in sorted(projects - {""})):
        for name in _INSTRUCTION_FILES:
            if isinstance(document := bundle.read(bundle.path(name)), Document):
                yield _Text(None, name, document)


def _references(document: Document, source: Component | None) -> Iterator[tuple[calls.SkillCall, str]]:
    """Here a doubtful mention counts too, since it has to match a name that exists."""
    if source and document.path == os.fspath(source.path):
        yield from ((call, call.manner) for call in calls.in_header(frontmatter.parse(document.text), source.kind))
    yield from ((call, call.manner) for call in calls.in_body(document))
    for match in _INTO_A_SKILL.finditer(document.text):
        yield calls.SkillCall(match[1], "skill", line_at(document.text, match.start()), "mention"), "file"
    for match in (each for each in _QUOTED_NAME.finditer(document.text) if "-" in each[1] or ":" in each[1]):
        line = line_at(document.text, match.start())
        yield from ((calls.SkillCall(match[1], kind, line, "mention"), "mention") for kind in ("skill", "agent"))

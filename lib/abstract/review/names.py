"""Which components answer to a name."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from abstract.skill import layout
from abstract.skill.discovery import Component


def key(name: str, kind: str) -> tuple[bool, str]:
    """Skills and commands share their names. The host matches an agent's in any case and with any separators."""
    return (True, "".join(c for c in name.lower() if c not in " -_")) if kind == "agent" else (False, name)


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name that this one may be a slip for, or ""."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(name, [each for each in known if each[:1] == name[:1]], 1, 0.8)), "")


class NameIndex:
    def __init__(self, components: Iterable[Component]) -> None:
        self.components = [each for each in components if not each.codex_only]  # Claude Code cannot call those
        self._by_name = _index((component, component.name) for component in self.components)

    def named(self, name: str, kind: str, caller: Component | None = None) -> list[Component]:
        """Those that may be meant. Where several have the name, those nearest to the caller."""
        found = self._by_name.get(key(name, kind)) or self._by_alias.get(key(name, kind), [])
        if len(found) < 2 or not caller:
            return found
        shared = [len(os.path.commonpath([caller.path, other.path])) for other in found]
        return [other for other, length in zip(found, shared) if length == max(shared)]

    def nearest(self, name: str, kind: str) -> str:
        return nearest(name, {each.name for each in self.components if (each.kind == "agent") == (kind == "agent")})

    @cached_property
    def prefixes(self) -> set[str]:
        """The plugins, and the folders of commands, that qualify names here."""
        return {component.name.partition(":")[0] for component in self.components if ":" in component.name}

    @cached_property
    def _by_alias(self) -> dict[tuple[bool, str], list[Component]]:
        """Apart from the names, because it takes reading every file. An agent's name was read already."""
        return _index(
            (each, f"{each.plugin}:{alias}" if each.plugin else alias)
            for each in self.components
            if each.kind != "agent" and (alias := layout.declared_name(each.path))
        )


def _index(named: Iterable[tuple[Component, str]]) -> dict[tuple[bool, str], list[Component]]:
    index = defaultdict(list)
    for component, name in named:
        for form in {name, name.removeprefix(f"{component.plugin}:")}:
            index[key(form, component.kind)].append(component)
    return dict(index)

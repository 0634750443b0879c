"""Skills that take room in every session's listing, and that nothing has used."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from abstract import clock, skill_names
from abstract.runs import usage
from abstract.skill import arrival, listing, own_plugin
from abstract.skill.discovery import Component

NEW_DAYS = 14
_FEWEST_CHANCES = 3  # sessions since it arrived


class Occasion(NamedTuple):
    """A session in which a skill might have been used."""

    started: str
    ended: str
    project: str
    listed: Sequence[str] = ()


class IdleSkill(NamedTuple):
    """`characters` and `tokens` are what its entry in the listing adds to every session."""

    component: Component
    characters: int
    tokens: int
    sessions: int  # in which it could have been used

    @property
    def can_switch_off(self) -> bool:
        """The host's setting does not reach a plugin's skills, nor those that an administrator installs."""
        return not self.component.plugin and self.component.scope in ("personal", "project")


def find(library: Sequence[Component], wanted: Collection[str], sessions: Sequence[Occasion]) -> list[IdleSkill]:
    """Those that are unused, dearest first. `wanted` are the names of those that were run, opened or kept."""
    if len(sessions) < _FEWEST_CHANCES:
        return []
    settled = clock.stamp(clock.now() - timedelta(days=NEW_DAYS))
    idle = {each.path: each for each in library if not each.nested and _names(each).isdisjoint(wanted)}
    first_listed = {name: each.started for each in sorted(sessions, reverse=True) for name in each.listed}
    found = []
    for cost in usage.never_used([], idle.values()):
        component = idle[cost.path]
        arrived = min(arrival.of(component), first_listed.get(cost.skill, clock.stamp()))
        project = arrival.project_of(component)
        since = Counter(each.project for each in sessions if each.ended >= arrived)
        chances = sum(count for folder, count in since.items() if not project or Path(folder).is_relative_to(project))
        if arrived <= settled and chances >= _FEWEST_CHANCES and listing.description(component):
            found.append(IdleSkill(component, cost.characters, cost.tokens, chances))
    if not found:
        return []
    from abstract.review import graph  # slow to load

    called = graph.of(library)
    return [each for each in found if each.component.path not in called and each.component.plugin != own_plugin.NAME]


def _names(component: Component) -> set[str]:
    name = component.name
    return {name, skill_names.bare(name), name.replace(":", "/"), component.root.name}

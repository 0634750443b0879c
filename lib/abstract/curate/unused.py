"""Skills that take room in every session's listing, and that nothing has used."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from abstract import clock
from abstract.curate.records import SeenSession
from abstract.curate.shelf import Shelved
from abstract.review import graph
from abstract.skill import tokens
from abstract.skill.discovery import Component

NEW_DAYS = 14
_FEWEST_CHANCES = 3  # sessions since it arrived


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


def find(
    skills: Sequence[Shelved], library: Sequence[Component], sessions: Sequence[SeenSession], spared: Collection[str]
) -> list[IdleSkill]:
    """Those of `library` that are unused, dearest first. `spared` are names that are known to be wanted."""
    used = {*spared, *(name for session in sessions for name in (*session.used, *session.read))}
    paths = {each.path for each in library}
    idle = [
        (skill, skill.component)
        for skill in skills
        if skill.component and skill.component.path in paths and skill.description and not skill.component.nested
        if used.isdisjoint((skill.name, skill.bare_name, skill.name.replace(":", "/"), skill.component.root.name))
    ]
    called: Collection[Path] = graph.of(library) if idle else ()
    settled = clock.stamp(clock.now() - timedelta(days=NEW_DAYS))
    found = []
    for skill, component in idle:
        if component.path in called:
            continue
        chances = sum(each.ended >= skill.arrived and skill.serves(each.project) for each in sessions)
        if skill.arrived <= settled and chances >= _FEWEST_CHANCES:
            found.append(IdleSkill(component, len(skill.entry), tokens.estimate(skill.entry), chances))
    return sorted(found, key=lambda each: (-each.characters, each.component.name))

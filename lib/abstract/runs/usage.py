"""Skills that cost listing space and are never used, and skills that the model failed to pick."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from abstract import skill_names
from abstract.runs import marks
from abstract.runs.judging import correction_phrases
from abstract.runs.patterns.counting import HOUSEKEEPING
from abstract.runs.records import Run
from abstract.skill import listing, tokens
from abstract.skill.discovery import Component
from abstract.text.words import stems

MISSED = "missed-trigger"  # the kind, and the signature, of such evidence
_AND_OTHERS = r"(?:(?:,? and|,? or|,| &) [\w/:-]+){0,5}"
_BY_MEANS_OF = (
    r"\b(?:use|using|run|invoke|call|load|try|follow|apply|with|via) (?:(?:the|my|our|your) )?"
    r"(?:[\w/:-]+(?:,? and|,? or|,| &) ){0,5}/?(?:[\w-]+:)?"
)


class Unused(NamedTuple):
    """`characters` and `tokens` are what its entry in the listing adds to every session."""

    skill: str
    path: Path
    characters: int
    tokens: int


class Missed(NamedTuple):
    """`prompts` are the requests that should have been enough, newest first."""

    skill: str
    path: Path
    runs: tuple[str, ...]
    prompts: tuple[str, ...]


def never_used(runs: Iterable[Run], components: Iterable[Component]) -> list[Unused]:
    """The listed skills and commands that have no run, dearest first."""
    used = {run.skill for run in runs}
    entries = {c.name: (c, entry) for c in components if c.name not in used and (entry := listing.entry(c))}
    found = [Unused(c.name, c.path, len(entry), tokens.estimate(entry)) for c, entry in entries.values()]
    return sorted(found, key=lambda unused: (-unused.characters, unused.skill))


def missed(runs: Iterable[Run], components: Iterable[Component]) -> list[Missed]:
    """Skills typed just after a request that was about them, though the model could load them. Most runs first."""
    typed: dict[str, list[tuple[Run, str]]] = {}
    for run in runs:
        for mark in run.marks:
            if mark.kind == marks.TYPED_AFTER and not correction_phrases.is_command(mark.words):
                typed.setdefault(run.skill, []).append((run, mark.words))
    found = {}
    for component in components:
        if component.name in typed and component.kind != "agent" and (description := listing.description(component)):
            hits = [(run.id, prompt) for run, prompt in typed[component.name] if _asks_for(prompt, run, description)]
            if hits:
                ids, prompts = zip(*hits)
                found[component.name] = Missed(component.name, component.path, ids, tuple(dict.fromkeys(prompts[::-1])))
    return sorted(found.values(), key=lambda miss: (-len(miss.runs), miss.skill))


def _asks_for(prompt: str, run: Run, description: str) -> bool:
    """The request has half of the skill's name or two words of its description, or was given again as its arguments."""
    asked = stems(prompt)
    repeated = len(asked) >= 2 and 3 * len(asked & stems(run.prompt)) >= 2 * len(asked)
    name = skill_names.bare(run.skill)
    related = _has_the_name(asked, stems(name)) or len(asked & stems(description)) >= 2
    return repeated or (related and not speaks_of(prompt, name))


def _has_the_name(asked: set[str], name: set[str]) -> bool:
    """`pr-review` often comes after "open a PR", as the next job. So an everyday word counts only in the whole name."""
    return bool(asked & name) and (name <= asked or 2 * len((asked & name) - HOUSEKEEPING) >= len(name))


def speaks_of(prompt: str, name: str) -> bool:
    """The skill itself is the topic, as in "document the search and explain skills", and not the means."""
    named = spelt_freely(name)
    topic = rf"(?<![\w-]){named}(?:{_AND_OTHERS} (?:skill|(?:slash )?command)s?\b|/skill\.md)|\bskills/{named}(?![\w-])"
    return bool(re.search(topic, _plain(prompt))) and not is_the_means(prompt, name)


def is_the_means(prompt: str, name: str) -> bool:
    """As in "use the deploy skill"."""
    return bool(re.search(rf"{_BY_MEANS_OF}{spelt_freely(name)}(?![\w-])", _plain(prompt)))


def spelt_freely(name: str) -> str:
    """A pattern for the name in lower case, with anything between its words."""
    return r"[\W_]".join(map(re.escape, re.split(r"[-_ ]", name.lower())))


def _plain(prompt: str) -> str:
    return re.sub(r"[`'\"*]", "", prompt.lower())

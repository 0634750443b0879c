"""Skills that take each other's requests, or say the same things."""

from __future__ import annotations

import itertools
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from abstract.curate import habits, shelf
from abstract.curate.habits import Habit
from abstract.curate.records import SeenRequest
from abstract.curate.shelf import Shelved
from abstract.runs import calling
from abstract.session import run_id
from abstract.text import words

REQUESTS, DESCRIPTIONS, TEXT = "requests", "descriptions", "text"

_SAME_TEXT = 0.6  # of each one's runs of words
_RUN, _FEWEST_RUNS = 4, 12
_BOILERPLATE = 4  # skills; what more of them say is a template's


class Overlap(NamedTuple):
    id: str
    skills: tuple[Shelved, Shelved]
    reasons: list[str]
    requests: list[SeenRequest]  # that went to one and to the other

    @property
    def remedy(self) -> str:
        return "merge" if TEXT in self.reasons else "sharpen"


def find(skills: Sequence[Shelved], found: Sequence[Habit], requests: Sequence[SeenRequest]) -> list[Overlap]:
    """Those that requests show come first. `skills` all have files."""
    if len(skills) < 2:
        return []
    reasons: dict[tuple[int, int], list[str]] = defaultdict(list)
    contested: dict[tuple[int, int], dict[str, SeenRequest]] = defaultdict(dict)
    place = {skill.name: number for number, skill in enumerate(skills)}
    for one, other, shown in _contests(found, requests, {skill.name: skill for skill in skills}):
        if one in place and other in place:
            contested[_pair(place[one], place[other])].update({each.id: each for each in shown})
    for pair, shown_by in contested.items():
        if habits.sessions(shown_by.values()) >= 2:
            reasons[pair].append(REQUESTS)
    for reason, pairs in ((DESCRIPTIONS, _alike_descriptions(skills)), (TEXT, _alike_texts(skills))):
        for pair in pairs:
            reasons[pair].append(reason)
    overlaps = []
    for pair, why in reasons.items():
        first, second = skills[pair[0]], skills[pair[1]]
        if why != [REQUESTS] or not (
            calling.mention(first.body, second.name) or calling.mention(second.body, first.name)
        ):
            name = run_id("overlap", *sorted((first.name, second.name)))[:8]
            overlaps.append(Overlap(name, (first, second), why, list(contested.get(pair, {}).values())))
    return sorted(overlaps, key=lambda each: (-len(each.requests), -len(each.reasons), each.skills[0].name))


def _contests(
    found: Sequence[Habit], requests: Sequence[SeenRequest], skills: dict[str, Shelved]
) -> Iterator[tuple[str, str, list[SeenRequest]]]:
    """One request that goes now here and now there, or that went to one when the person wanted the other."""
    for habit in found:
        served = [each for each in habit.requests if each.skills]
        for one, other in itertools.combinations(sorted({each.skills[0] for each in served}), 2):
            apart = [each for each in served if (one in each.skills) != (other in each.skills)]
            if len({one in each.skills for each in apart}) == 2 and 2 * len(apart) > len(habit.requests):
                yield one, other, apart
    for request in requests:
        wanted = skills.get(request.typed_next)
        went_elsewhere = request.skills and request.typed_next not in request.skills
        if wanted and went_elsewhere and len(shelf.terms_of(request.text) & wanted.terms) >= 2:
            yield request.skills[0], wanted.name, [request]


def _alike_descriptions(skills: Sequence[Shelved]) -> Iterator[tuple[int, int]]:
    """As the review's rule has it."""
    from abstract.review import library  # slow to load, and of no use without skills
    from abstract.review.subject import Subject
    from abstract.review.workspace import Workspace

    offered = [
        (number, skill.component) for number, skill in enumerate(skills) if skill.component and skill.description
    ]
    workspace = Workspace()
    entries = [library.ListedSkill.of(Subject(component, "claude-code", {}, workspace)) for _, component in offered]
    place = {entry.path: number for entry, (number, _) in zip(entries, offered)}
    for entry, other, _ in library.alike(entries):
        yield _pair(place[entry.path], place[other.path])


def _alike_texts(skills: Sequence[Shelved]) -> Iterator[tuple[int, int]]:
    runs = [_runs(skill.body) for skill in skills]
    holders: dict[int, list[int]] = defaultdict(list)
    for number, own in enumerate(runs):
        for run in own:
            holders[run].append(number)
    few = (each for each in holders.values() if 1 < len(each) <= _BOILERPLATE)
    for (one, other), count in Counter(pair for each in few for pair in itertools.combinations(each, 2)).items():
        places = {os.path.realpath(each.component.path) for each in (skills[one], skills[other]) if each.component}
        if count >= max(_FEWEST_RUNS, _SAME_TEXT * max(len(runs[one]), len(runs[other]))) and len(places) == 2:
            yield one, other


def _runs(body: str) -> set[int]:
    found = words.words(body.lower())
    return set(map(hash, zip(*(found[start:] for start in range(_RUN)))))


def _pair(one: int, other: int) -> tuple[int, int]:
    return min(one, other), max(one, other)

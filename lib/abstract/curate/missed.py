"""Skills that the model should have chosen and did not."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from abstract.curate import habits, procedures, shelf
from abstract.curate.habits import Habit
from abstract.curate.records import SeenRequest, SeenSession
from abstract.curate.shelf import Shelved
from abstract.runs import gates, usage
from abstract.session import run_id
from abstract.text import words

BY_HAND, TOLD, TYPED_NEXT = "by-hand", "told", "typed-next"
REWORD, SHARE = "reword", "share"

_LONGEST = 400  # characters; a longer request shares words with any description
_THE_WORD = re.compile(r"(?i)skill|スキル|技能|스킬|навык|скилл|habilidad|compétence")
_ABOUT_IT = re.compile(r"(?i)\b(?:don['’]?t|do not|never|without|stop|instead of) (?:\w+ ){0,3}$")


class Miss(NamedTuple):
    id: str
    skill: Shelved
    requests: list[tuple[SeenRequest, str]]  # oldest first, each with how it showed
    remedy: str


def owner(habit: Habit, skills: Sequence[Shelved]) -> Shelved | None:
    """The skill that exists for this request."""
    if habit.is_a_rider:
        return None
    projects = {request.project for request in habit.requests}
    here = [each for each in skills if any(map(each.serves, projects))]
    if not here:
        return None
    said = Counter(term for each in habit.requests for term in habits.terms_of(each.text))
    asked = {term for term in shelf.terms_of(habit.wording) if 2 * said[term] >= len(habit.requests)}
    jobs = [each.job for each in procedures.usual(habit.requests)]
    loads = Counter(name for each in habit.requests if not _THE_WORD.search(each.text) for name in each.skills)

    def claim(skill: Shelved) -> float:
        share = loads[skill.name] / len(habit.requests)
        has_served = share >= 0.5 or (share and asked & skill.name_terms)
        core = shelf.fit(skill, set(habit.terms), jobs) if len(habit.terms) >= 3 else 0
        return max(shelf.fit(skill, asked, jobs), core, 1 + share if has_served else 0)

    best = max(here, key=claim, default=None)
    return best if best and claim(best) else None


def find(
    requests: Sequence[SeenRequest],
    owned: Sequence[tuple[Habit, Shelved]],
    skills: Sequence[Shelved],
    seen: Mapping[str, SeenSession],
    made: Mapping[str, str],
) -> list[Miss]:
    """Doing a job by hand counts from the second session; being told counts at once.

    `made` says when each skill that came from a candidate was created.
    """
    found: dict[Shelved, dict[str, tuple[SeenRequest, str]]] = defaultdict(dict)
    for habit, skill in owned:
        unserved = [each for each in habit.requests if not each.skills and not each.answers and each.calls]
        for each in unserved if skill.component or 2 * len(unserved) > len(habit.requests) else ():
            session = seen.get(each.session)
            # Where no listing was recorded, a file's time proves little, and the request shows what it must catch.
            was_there = skill.was_listed(each, session) or (skill.description and not (session and session.listed))
            if was_there or skill.is_beyond(each.project):
                found[skill][each.id] = each, BY_HAND
    for skill, request, how in _single(requests, skills, seen):
        found[skill][request.id] = request, how
    misses = []
    for skill, shown in found.items():
        since = (each for each in shown.values() if each[0].time >= made.get(skill.name, ""))
        ordered = sorted(since, key=lambda each: each[0].time)
        alike = {each.id for each in procedures.served_alike([request for request, _ in ordered])}
        ordered = [(request, how) for request, how in ordered if how != BY_HAND or request.id in alike]
        sessions = habits.sessions(request for request, _ in ordered)
        if sessions >= 2 or (skill.component and any(how != BY_HAND for _, how in ordered)):
            others = [each for each in ordered if skill.is_beyond(each[0].project)]
            is_unshared = habits.sessions(request for request, _ in others) >= 2
            name = run_id("missed", skill.name, skill.project)[:8]
            misses.append(Miss(name, skill, others, SHARE) if is_unshared else Miss(name, skill, ordered, REWORD))
    return sorted(misses, key=lambda miss: miss.skill.name)


def _single(
    requests: Sequence[SeenRequest], skills: Sequence[Shelved], seen: Mapping[str, SeenSession]
) -> Iterator[tuple[Shelved, SeenRequest, str]]:
    offered = [each for each in skills if each.description or not each.component]
    by_term: dict[str, list[Shelved]] = defaultdict(list)
    for skill in (each for each in offered if each.component):
        for term in skill.terms:
            by_term[term].append(skill)
    before: dict[str, SeenRequest] = {}
    for request in (each for each in requests if each.length <= _LONGEST and not each.answers):
        earlier, before[request.session] = before.get(request.session), request
        if told := _told(request, offered):
            is_bare = len(shelf.terms_of(request.text) - told.name_terms) < 2  # so it is about the request before
            yield told, earlier if is_bare and earlier and not earlier.skills else request, TOLD
        elif by_term and not request.skills and not gates.names_a_command(request.text):
            asked, jobs = shelf.terms_of(request.text), [job for job, _ in request.commands]
            near = dict.fromkeys(each for term in sorted(asked) for each in by_term.get(term, ()))
            fits = {each: shelf.fit(each, asked, jobs) for each in near if each.serves(request.project)}
            typed = next((each for each in fits if each.name == request.typed_next), None)
            best = max(fits, key=fits.__getitem__, default=None)
            if typed and (asked & typed.name_terms or len(asked & typed.terms) >= 2):
                best, how = typed, TYPED_NEXT
            elif best and fits[best] and request.calls >= 2 and best.was_listed(request, seen.get(request.session)):
                how = BY_HAND
            else:
                continue
            is_named = _THE_WORD.search(request.text) and best.name_terms <= asked
            if not (is_named or usage.speaks_of(request.text, best.bare_name) or _changes(request, best)):
                yield best, request, how


def _told(request: SeenRequest, skills: Sequence[Shelved]) -> Shelved | None:
    """The skill that the person named, and that the model then loaded or was plainly meant to."""
    if not _THE_WORD.search(request.text):
        return None
    text = re.sub(r"[`'\"*]", "", request.text.lower())
    said = words.stems(text)
    possible = (each for each in skills if each.name_terms <= said and each.serves(request.project))
    for skill in (each for each in possible if not _changes(request, each)):
        name = usage.spelt_freely(skill.bare_name)
        named = re.search(rf"(?<![a-z\d/-]){name}(?![a-z\d/-])", text)
        if named and not _ABOUT_IT.search(text[: named.start()]):
            beside = _THE_WORD.search(text[max(named.start() - 14, 0) : named.end() + 14])
            was_loaded = any(map(skill.is_called, request.skills))
            if beside and (usage.is_the_means(text, skill.bare_name) or was_loaded):
                return skill
    return None


def _changes(request: SeenRequest, skill: Shelved) -> bool:
    return any(f"/{skill.bare_name}/" in path or path.endswith(f"/{skill.bare_name}.md") for path in request.files)

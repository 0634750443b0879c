"""The instructions that the person attaches to one job after another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from abstract.curate import habits
from abstract.curate.habits import FEWEST_SESSIONS, LONG, Habit, Speech
from abstract.curate.records import SeenRequest
from abstract.runs.patterns.counting import HOUSEKEEPING
from abstract.text.phrases import Clause, Phrase

_TELLING = 3  # terms
_PART = re.compile(r"[,，、]\s*")
_ABOUT_IT = 0.6  # of a part's terms
_REAL_WORK = 5  # calls
_MOSTLY = 0.6


def find(speech: Speech, found: Sequence[Habit]) -> list[Habit]:
    """`found` with the riders. One that mostly comes with one habit is that habit's own instruction."""
    holder = {request.id: number for number, habit in enumerate(found) for request in habit.requests}
    riders, replaced = [], set()
    for rider in _attached(speech):
        homes = Counter(holder[each.id] for each in rider.requests if each.id in holder)
        own = {number for number in homes if found[number].terms == rider.terms}
        if all(2 * count < len(rider.requests) for number, count in homes.items() if number not in own):
            riders.append(rider)
            replaced |= own
    return [*(habit for number, habit in enumerate(found) if number not in replaced), *riders]


def _attached(speech: Speech) -> Iterator[Habit]:
    for phrase in (each for each in speech.phrases if len(each.terms) >= _TELLING):
        core = set(phrase.terms)
        said = {
            each.source: own
            for each in phrase.clauses
            if (own := _own_words(each, core)) and _is_typed(speech.requests[each.source])
        }
        if core - HOUSEKEEPING and _rides(speech, core, list(said)):
            # Once it is known, its telling words find it wherever it is said more briefly.
            telling = set.intersection(*(speech.holders[term] for term in core - HOUSEKEEPING))
            typed = (index for index in telling if _is_typed(speech.requests[index]))
            briefly = {index for index in typed if len(habits.terms_of(speech.requests[index].text) & core) >= 2}
            requests = [speech.requests[index] for index in sorted({*said, *briefly})]
            yield Habit(requests, Phrase(phrase.terms, list(said.values())).wording, phrase.terms, is_a_rider=True)


def _is_typed(request: SeenRequest) -> bool:
    return request.length <= LONG and not any(map(habits.is_printed, request.text.split("\n")))


def _rides(speech: Speech, core: set[str], sources: Sequence[int]) -> bool:
    """It comes after something else, which leads to real work and differs from time to time."""
    requests = [speech.requests[index] for index in sources]
    if habits.sessions(requests) < FEWEST_SESSIONS:
        return False
    after = sum(speech.clauses[index][0].terms[0] not in core for index in sources)
    at_work = sum(each.calls >= _REAL_WORK and bool(each.files) for each in requests)
    rest = Counter(term for each in requests for term in habits.terms_of(each.text) - core - HOUSEKEEPING)
    return min(after, at_work) >= _MOSTLY * len(requests) and 2 * max(rest.values(), default=0) <= len(requests)


def _own_words(clause: Clause, core: set[str]) -> Clause | None:
    """The parts of the clause that say the phrase and little else. A topic is only mentioned in passing."""
    parts = [(part, habits.terms_of(part)) for part in _PART.split(clause.text)]
    own = [(part, terms) for part, terms in parts if terms and len(terms & core) >= _ABOUT_IT * len(terms)]
    terms = tuple(sorted({term for _, each in own for term in each}))
    is_whole = len(core.intersection(terms)) >= _TELLING
    return Clause(", ".join(part for part, _ in own), terms, clause.source) if is_whole else None

"""Give each habit the requests that say it in other words, going by the commands that served them."""

from __future__ import annotations

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from abstract.curate import habits, procedures
from abstract.curate.habits import FEWEST_SESSIONS, LONG, Habit
from abstract.curate.records import SeenRequest
from abstract.runs.patterns.counting import HOUSEKEEPING
from abstract.text import words

_OPENING = 3  # commands; the later ones belong to whatever the first turned up
_FORETELLS = 0.5  # of the requests that have a word, for it to stand for a command
_ON_ITS_OWN = 5  # sessions, where no two wordings are alike
_CLOSE = 3  # requests
_FOLLOWS = 0.7


def by_calls(found: Sequence[Habit], requests: Sequence[SeenRequest]) -> list[Habit]:
    """A word that foretells a command marks one job, as a review bot's name does the fetching of its comments."""
    kept, trail = dict(enumerate(found)), Trail(requests)
    holder = {request.id: number for number, habit in kept.items() for request in habit.requests}
    wordings = {habit.wording for habit in found}  # any other was only the plainest so far
    for number, served in enumerate(_served_alike(requests), len(found)):
        shared = Counter(holder[each.id] for each in served if each.id in holder)
        alike = [n for n in shared if 2 * shared[n] >= sum(not each.skills for each in kept[n].requests)]
        alike.sort(key=lambda n: (-len(kept[n].requests), n))
        joined = [kept.pop(n) for n in alike[:1]]
        joined += [kept.pop(n) for n in alike[1:] if not trail.follows(kept[n], joined[0])]
        loose = [each for each in served if each.id not in holder]
        members = sorted([*loose, *(each for habit in joined for each in habit.requests)], key=lambda each: each.time)
        largest = joined[0] if joined else None
        is_typical = largest and largest.wording in wordings and 2 * len(largest.requests) >= len(members)
        if lead := largest if is_typical else _worded(members) or largest:
            kept[number] = lead._replace(requests=members)
            holder.update({each.id: number for each in members})
    return list(kept.values())


class Trail:
    """The order of the requests in each session."""

    def __init__(self, requests: Sequence[SeenRequest]) -> None:
        self._before: dict[str, list[str]] = {}
        said: dict[str, list[str]] = defaultdict(list)
        for request in requests:
            self._before[request.id] = said[request.session][-_CLOSE:]
            said[request.session].append(request.id)

    def before(self, request: SeenRequest) -> list[str]:
        """The ids of the few that led up to it."""
        return self._before[request.id]

    def follows(self, later: Habit, earlier: Habit) -> bool:
        """Whether it is hardly ever asked for except just after the other."""
        ids = {each.id for each in earlier.requests}
        return sum(not ids.isdisjoint(self.before(each)) for each in later.requests) >= _FOLLOWS * len(later.requests)


def _served_alike(requests: Sequence[SeenRequest]) -> Iterator[list[SeenRequest]]:
    """For each word and the command that it foretells, the requests that have both. The commonest come first."""
    worked = [each for each in requests if each.calls and not each.skills and each.length <= LONG]
    ran = {each.id: _opening(each) for each in worked}
    said, served, pairs = Counter[str](), Counter[str](), defaultdict(list)
    for request in worked:
        terms = habits.terms_of(request.text) - HOUSEKEEPING
        said.update(terms)
        served.update(ran[request.id])
        for job in ran[request.id]:
            for term in terms - _stems(job):  # `issue` names what `gh issue view` is run on, and not what for
                pairs[term, job].append(request)
    likely = (pair for pair, both in pairs.items() if len(both) >= max(FEWEST_SESSIONS, _FORETELLS * said[pair[0]]))
    for term, job in sorted(likely, key=lambda pair: (-habits.sessions(pairs[pair]), pair)):
        both = pairs[term, job]
        is_particular = procedures.stands_out(len(both), said[term], served[job], len(worked))
        if is_particular and habits.sessions(both) >= FEWEST_SESSIONS:
            yield both


def _opening(request: SeenRequest) -> set[str]:
    """What its first commands were for, also without their last word, since there are several ways to one thing."""
    jobs = [job for job, _ in request.commands if not procedures.is_routine(job)][:_OPENING]
    return {*jobs, *(" ".join(job.split()[:2]) for job in jobs)}


def _worded(members: Sequence[SeenRequest]) -> Habit | None:
    """In the words of the plainest request. With only one word in common, they share a topic and not a job."""
    counts = Counter(term for each in members for term in habits.terms_of(each.text))
    common = {term for term, count in counts.items() if 2 * count > len(members)}
    if len(common - HOUSEKEEPING) < 2 or habits.sessions(members) < _ON_ITS_OWN:
        return None
    plainest = min(members, key=lambda each: len(common ^ habits.terms_of(each.text)))
    return Habit([], plainest.text, tuple(sorted(habits.terms_of(plainest.text), key=lambda t: (-counts[t], t))[:4]))


_stems = functools.cache(words.stems)

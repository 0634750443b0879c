"""Group the requests that ask for the same thing, in any language."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from abstract.curate.records import SeenRequest
from abstract.text import phrases
from abstract.text.phrases import Clause, Phrase

FEWEST_SESSIONS = 3
_LONG = 600  # characters; a longer request recurs only by being pasted
_PASTED = 120  # characters that recur word for word
_COVERED = 0.4  # of a request's terms, in clauses that recur
_SAME = 0.6
_TYPICAL = 0.5  # of a request's terms that are common in its group, or they only share a topic
_TELLING = 4  # terms; fewer turn up inside other requests by chance
_STANDING = 0.25  # of its sessions
_SENTENCE = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")


class Habit(NamedTuple):
    """One request as it was made in several sessions, oldest first."""

    requests: list[SeenRequest]
    wording: str
    terms: tuple[str, ...]  # of its wording
    standing: list[tuple[str, int]]  # what else the person keeps saying with it, and in how many sessions
    as_a_part: list[SeenRequest]  # other requests that ask for this too


def find(requests: Sequence[SeenRequest]) -> list[Habit]:
    """A request belongs where the first thing in it that recurs does."""
    texts = _without_one_off_pastes(requests)
    clauses = [phrases.clauses(text, index) for index, text in enumerate(texts)]
    found = phrases.recurring([c for each in clauses for c in each], [r.session for r in requests], FEWEST_SESSIONS)
    place = {clause: number for number, phrase in enumerate(found) for clause in phrase.clauses}
    groups: dict[int, list[int]] = defaultdict(list)
    for index, own in enumerate(clauses):
        recurring = [clause for clause in own if clause in place]
        if recurring and _weight(recurring) >= _COVERED * _weight(own):
            groups[place[recurring[0]]].append(index)
    habits = []
    for lead, group in _merged(groups, clauses):
        members = _alike(group, [{term for clause in clauses[index] for term in clause.terms} for index in group])
        chosen = [requests[index] for index in members]
        said: dict[int, list[Clause]] = defaultdict(list)
        for clause in (clause for index in members for clause in clauses[index] if clause in place):
            said[place[clause]].append(clause)
        if sessions(chosen) >= FEWEST_SESSIONS and lead in said:
            terms = found[lead].terms
            wording = Phrase(terms, said.pop(lead)).wording
            others = [Phrase(found[number].terms, own) for number, own in said.items()]
            parts = {c.source for c in found[lead].clauses if len(terms) >= _TELLING and c != clauses[c.source][0]}
            as_a_part = [requests[index] for index in sorted(parts - set(members))]
            habits.append(Habit(chosen, wording, terms, _standing(others, requests, sessions(chosen)), as_a_part))
    return habits


def sessions(requests: Iterable[SeenRequest]) -> int:
    return len({request.session for request in requests})


def asks_for(text: str, terms: Sequence[str]) -> bool:
    return any(phrases.says(clause.terms, terms) for clause in phrases.clauses(text, 0))


def _without_one_off_pastes(requests: Sequence[SeenRequest]) -> list[str]:
    """Of a long request, its opening and what other sessions have word for word. A log or a plan has little of that."""
    split = [[part.strip() for part in _SENTENCE.split(request.text)] for request in requests]
    holders: dict[str, set[str]] = defaultdict(set)
    for request, parts in zip(requests, split):
        for part in parts:
            holders[part].add(request.session)
    texts = []
    for request, parts in zip(requests, split):
        if request.length <= _LONG:
            texts.append(request.text)
            continue
        pasted = [part for part in parts if len(holders[part]) >= FEWEST_SESSIONS and len(part) > 12]
        texts.append("\n".join(dict.fromkeys([parts[0], *pasted])) if sum(map(len, pasted)) >= _PASTED else "")
    return texts


def _weight(clauses: Iterable[Clause]) -> int:
    return sum(len(clause.terms) for clause in clauses)


def _merged(groups: dict[int, list[int]], clauses: Sequence[list[Clause]]) -> list[tuple[int, list[int]]]:
    """Groups that open differently and otherwise say the same become one, under the larger one's opening."""
    kept: list[tuple[int, list[int], set[str]]] = []
    holders: dict[str, list[int]] = defaultdict(list)
    for lead, members in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
        counts = Counter(term for index in members for term in {t for c in clauses[index] for t in c.terms})
        core = {term for term, count in counts.items() if 2 * count > len(members)}
        shared = Counter(number for term in sorted(core) for number in holders[term][:50])
        twins = (n for n, count in shared.most_common() if count >= _SAME * (len(core) + len(kept[n][2]) - count))
        if (twin := next(twins, None)) is not None:
            kept[twin][1].extend(members)
            continue
        for term in core:
            holders[term].append(len(kept))
        kept.append((lead, members, core))
    return [(lead, sorted(members)) for lead, members, _ in kept]


def _alike(group: Sequence[int], terms: Sequence[set[str]]) -> list[int]:
    """Those that are made mostly of what the others say too. What each names for itself must be little."""
    counts = Counter(term for own in terms for term in own)
    least = max(min(FEWEST_SESSIONS, len(group) - 1), 0.2 * len(group))
    common = {term for term, count in counts.items() if count >= least}
    return [index for index, own in zip(group, terms) if len(own & common) >= _TYPICAL * len(own)]


def _standing(found: Sequence[Phrase], requests: Sequence[SeenRequest], total: int) -> list[tuple[str, int]]:
    counted = [(phrase.wording, sessions(requests[clause.source] for clause in phrase.clauses)) for phrase in found]
    return [(wording, count) for wording, count in counted if count >= max(2, _STANDING * total)]

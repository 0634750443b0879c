"""Group the requests that ask for the same thing, in any language."""

from __future__ import annotations

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from abstract.curate.records import SeenRequest
from abstract.text import phrases, words
from abstract.text.phrases import Clause, Phrase

FEWEST_SESSIONS = 3
LONG = 600  # characters; a longer request recurs only by being pasted
_PASTED = 120  # characters that recur word for word
_COVERED = 0.4  # of a request's terms, in clauses that recur
_SAME = 0.6
_TYPICAL = 0.5  # of a request's terms that are common in its group, or they only share a topic
_TELLING = 4  # terms; fewer turn up inside other requests by chance
_BRIEF = 3  # sentences
_STANDING = 0.25  # of its sessions
_PRINTED = re.compile(
    r"(?i)^\W*(?:\d+ +\||at \S+[ :]|❯|⎿)|\b(?:\w*error|\w*exception|traceback|fatal|hook)\b[^:]{0,20}:|[{;]$"
)
_SENTENCE = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")


class Habit(NamedTuple):
    """One request as it was made in several sessions, oldest first."""

    requests: list[SeenRequest]
    wording: str
    terms: tuple[str, ...]  # of its wording
    standing: Sequence[tuple[str, int]] = ()  # what else the person keeps saying with it, and in how many sessions
    as_a_part: Sequence[SeenRequest] = ()  # other requests that ask for this too
    is_a_rider: bool = False  # its requests are for different jobs, and each adds this


class Speech:
    """The requests' clauses, and the phrases that recur among them."""

    def __init__(self, requests: Sequence[SeenRequest]) -> None:
        self.requests = requests
        self.clauses = [phrases.clauses(text, index) for index, text in enumerate(_without_one_off_pastes(requests))]
        every = [clause for each in self.clauses for clause in each]
        self.phrases = phrases.recurring(every, [each.session for each in requests], FEWEST_SESSIONS)
        self.place = {clause: number for number, phrase in enumerate(self.phrases) for clause in phrase.clauses}

    @functools.cached_property
    def holders(self) -> dict[str, set[int]]:
        """By term, the requests that have it."""
        found = defaultdict(set)
        for clause in (clause for own in self.clauses for clause in own):
            for term in clause.terms:
                found[term].add(clause.source)
        return found


def find(speech: Speech) -> list[Habit]:
    """A request belongs where the first thing in it that recurs does, or else where most of what it says does."""
    groups: dict[int, list[int]] = defaultdict(list)
    for index, own in enumerate(speech.clauses):
        recurring = [clause for clause in own if clause in speech.place]
        if recurring and _weight(recurring) >= _COVERED * _weight(own):
            groups[speech.place[recurring[0]]].append(index)
    found, taken = [], set[int]()
    for lead, group in _merged(groups, speech.clauses):
        members = _alike(
            group, [{term for clause in speech.clauses[index] for term in clause.terms} for index in group]
        )
        members = sorted({*members, *_same_brief(speech, members)} - taken)
        if habit := _habit(speech, lead, members):
            found.append(habit)
            taken.update(members)
    return found


@functools.lru_cache(maxsize=32768)
def terms_of(text: str) -> frozenset[str]:
    return frozenset(term for clause in phrases.clauses(text, 0) for term in clause.terms)


def sessions(requests: Iterable[SeenRequest]) -> int:
    return len({request.session for request in requests})


def is_printed(line: str) -> bool:
    """Whether a program wrote it, and the person only pasted it."""
    return bool(_PRINTED.search(line))


def asks_for(text: str, terms: Sequence[str]) -> bool:
    return any(phrases.says(clause.terms, terms) for clause in phrases.clauses(text, 0))


def _habit(speech: Speech, lead: int, members: Sequence[int]) -> Habit | None:
    chosen, said = [speech.requests[index] for index in members], _said(speech, members)
    if sessions(chosen) < FEWEST_SESSIONS or lead not in said:
        return None
    terms, everywhere = speech.phrases[lead]
    wording = Phrase(terms, said.pop(lead)).wording
    others = [Phrase(speech.phrases[number].terms, own) for number, own in said.items()]
    parts = {c.source for c in everywhere if len(terms) >= _TELLING and c != speech.clauses[c.source][0]}
    as_a_part = [speech.requests[index] for index in sorted(parts - set(members))]
    return Habit(chosen, wording, terms, _standing(others, speech.requests, chosen), as_a_part)


def _said(speech: Speech, members: Sequence[int]) -> dict[int, list[Clause]]:
    """By phrase, these requests' clauses."""
    said: dict[int, list[Clause]] = defaultdict(list)
    for clause in (clause for index in members for clause in speech.clauses[index] if clause in speech.place):
        said[speech.place[clause]].append(clause)
    return said


def _same_brief(speech: Speech, members: Sequence[int]) -> list[int]:
    """The requests that have half of a long brief's sentences, however they open and whatever they add."""
    brief = [number for number, own in _said(speech, members).items() if 2 * len(own) > len(members)]
    if len(brief) < _BRIEF or len(members) < FEWEST_SESSIONS:
        return []
    counts = Counter(index for number in brief for index in {each.source for each in speech.phrases[number].clauses})
    return [index for index, count in counts.items() if count >= max(2, len(brief) // 2)]


def _without_one_off_pastes(requests: Sequence[SeenRequest]) -> list[str]:
    """Of a long request, its opening and what other sessions have word for word. A log or a plan has little of that."""
    split = [[part.strip() for part in _SENTENCE.split(request.text)] for request in requests]
    holders: dict[str, set[str]] = defaultdict(set)
    for request, parts in zip(requests, split):
        for part in parts:
            holders[part].add(request.session)
    texts = []
    for request, parts in zip(requests, split):
        if request.length <= LONG:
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


def _standing(
    found: Sequence[Phrase], every: Sequence[SeenRequest], own: Sequence[SeenRequest]
) -> list[tuple[str, int]]:
    """Among other instructions, one of a single telling word counts too, as "Do not guess" does."""
    least = max(2, _STANDING * sessions(own))
    counted = [(phrase.wording, sessions(every[clause.source] for clause in phrase.clauses)) for phrase in found]
    usual = [(wording, count) for wording, count in counted if count >= least]
    said = dict.fromkeys(
        (part.strip(" ."), each.session) for each in own if usual for part in _SENTENCE.split(each.text)
    )
    curt = Counter(part for part, _ in said if " " in part and not phrases.clauses(part, 0) and words.stems(part))
    return usual + [(part, count) for part, count in curt.items() if count >= least]

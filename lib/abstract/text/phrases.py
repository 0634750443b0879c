"""Find what is said again and again, in any language and in much the same words."""

from __future__ import annotations

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from abstract.text import words

_NOT_WORDS = re.compile(r"```.*?(?:```|\Z)|https?://\S+|\[(?:Image|Pasted|redacted)[^\]]*\]|\S*[/\\]\S*/\S*", re.DOTALL)
# Files share their folder and their ending, so only the name itself says which one is meant.
_FOLDERS = re.compile(r"(?<![\w.~-])[\w.~-]+/(?=[\w-]+\.\w)|(?<=\w)\.[a-z]{1,4}\b", re.ASCII)
_PLAIN = re.compile(r"[^`/\\\[.]*")  # it has none of those, and is spared the search
_BREAK = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?;]+(?:\s+|$)|[。！？；\n]|,? (?:and )?(?:also|then) ")
_WINDOW = 3  # terms; a pair so close belongs together in any order
_MOST_TERMS = 40
_IN_MOST = 0.6


class Clause(NamedTuple):
    text: str
    terms: tuple[str, ...]
    source: int  # whatever the caller counts: a run or a prompt


class Phrase(NamedTuple):
    """`terms` are those that most of its clauses share, commonest first."""

    terms: tuple[str, ...]
    clauses: list[Clause]

    @property
    def wording(self) -> str:
        """The clause that says it most often, and with least besides."""
        said, core = Counter(each.text for each in self.clauses), set(self.terms)
        return max(self.clauses, key=lambda c: (said[c.text], -len(core.symmetric_difference(c.terms)))).text


def clauses(text: str, source: int) -> list[Clause]:
    return [Clause(part, terms, source) for part, terms in _split(text)]


def recurring(found: Sequence[Clause], group_of: Sequence[Hashable], least: int) -> list[Phrase]:
    """The phrases that `least` groups or more have, commonest first. `group_of` is by source."""
    holders: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, clause in enumerate(found):
        for pair in _pairs(clause.terms):
            holders[pair].append(index)

    def spread(indexes: Iterable[int]) -> int:
        return len({group_of[found[index].source] for index in indexes})

    taken: set[int] = set()
    phrases = []
    for pair in sorted((p for p in holders if len(holders[p]) >= least), key=lambda p: (-spread(holders[p]), p)):
        free = [index for index in holders[pair] if index not in taken]
        if spread(free) < least:
            continue
        core = _core([found[index].terms for index in free])
        members = [index for index in free if says(found[index].terms, core)]
        if spread(members) >= least:
            members += [index for index in set(free) - set(members) if set(core).issubset(found[index].terms)]
            taken.update(members)
            phrases.append(Phrase(core, [found[index] for index in members]))
    return phrases


def says(terms: Sequence[str], core: Sequence[str]) -> bool:
    """Whether a clause has most of the phrase, and is about it. Two shared words in a long clause are only a topic."""
    shared = len(set(core).intersection(terms))
    return shared >= max(2, _IN_MOST * len(core)) and shared * (shared + 0.5) >= len(terms)


def _core(all_terms: Sequence[Sequence[str]]) -> tuple[str, ...]:
    counts = Counter(term for terms in all_terms for term in terms)
    return tuple(sorted((t for t in counts if counts[t] >= _IN_MOST * len(all_terms)), key=lambda t: (-counts[t], t)))


@functools.lru_cache(maxsize=4096)
def _split(text: str) -> list[tuple[str, tuple[str, ...]]]:
    parts = (part.strip(" \t-*•,") for part in _BREAK.split(text))
    found = [(part, tuple(_terms(part))[:_MOST_TERMS]) for part in parts if part]
    return [(part, terms) for part, terms in found if len(terms) >= 2]


@functools.lru_cache(maxsize=4096)
def _pairs(terms: tuple[str, ...]) -> set[tuple[str, str]]:
    near = ((one, other) for at, one in enumerate(terms) for other in terms[at + 1 : at + _WINDOW])
    return {(min(pair), max(pair)) for pair in near}


def _terms(part: str) -> dict[str, None]:
    """In order, and each once."""
    prose = part.lower() if _PLAIN.fullmatch(part) else _FOLDERS.sub(" ", _NOT_WORDS.sub(" ", part).lower())
    return dict.fromkeys(stem for word in words.words(prose) for stem in _stem(word))


@functools.cache
def _stem(word: str) -> set[str]:
    return words.stems(word)

"""What the library-wide rules know of each component, and which descriptions are alike."""

from __future__ import annotations

import math
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from abstract import skill_names
from abstract.review import suppression
from abstract.review.subject import Subject
from abstract.skill import listing
from abstract.text import words

_ALIKE = 0.6  # the share of two descriptions' terms that they have in common, rare terms weighing more
_KEY_TERMS = 4
_PROPER_NAME = re.compile(r"(?<=[a-z] )[A-Z]\w+")
_MAX_CANDIDATES = 12  # for each key term, which keeps the work linear


class ListedSkill(NamedTuple):
    path: str
    name: str
    kind: str
    scope: str
    home: str  # entries with the same home are loaded together
    stem: str  # of its folder or file
    alias: str
    name_line: int
    description_line: int
    listed: int  # characters in the model's listing
    terms: frozenset[str]  # of its description; none if the model does not choose it
    stem_terms: frozenset[str]  # those of them that are in `stem` too
    description: str
    silences: list[suppression.Silence]
    calls: frozenset[str] = frozenset()  # the skills that it has the model invoke, without their plugins' prefixes
    names: frozenset[str] = frozenset()  # likewise, every skill and agent that it calls or mentions

    @staticmethod
    def of(subject: Subject) -> ListedSkill:
        component = subject.component
        if component.scope == "path":
            home = os.path.dirname(subject.bundle.root) if subject.kind == "skill" else subject.bundle.root
        else:
            home = subject.plugin_root if component.plugin else subject.path.rpartition(f"{os.sep}.claude{os.sep}")[0]
        entry = listing.entry(component, subject.header, subject.listing_rules)
        offered = subject.description if component.kind == "agent" else subject.description and entry.partition(": ")[2]
        terms = words.whole_terms(offered[: listing.MAX_DESCRIPTION].lower())
        return ListedSkill(
            subject.path,
            component.name,
            subject.kind,
            component.scope,
            home,
            subject.stem,
            subject.header.text("name"),
            subject.line_of("name"),
            subject.line_of("description"),
            len(entry),
            terms,
            terms & words.whole_terms(subject.stem.lower()),
            offered[: listing.MAX_DESCRIPTION],
            subject.main.silences,
            frozenset(skill_names.bare(call.name) for call in subject.calls if call.needs_the_model),
            frozenset(skill_names.bare(call.name) for call in subject.calls),
        )

    @property
    def bare_name(self) -> str:
        return self.name.partition(":")[2] if self.scope == "plugin" else self.name


class Library(NamedTuple):
    entries: list[ListedSkill]
    listing_budget: int
    is_installed: bool  # otherwise its plugins may be a catalogue, from which each user takes a few
    budget_set_by: str = ""


def alike(entries: Sequence[ListedSkill]) -> Iterator[tuple[ListedSkill, ListedSkill, float]]:
    """Each entry that is much like an earlier one, that one, and how alike. Only those sharing a rare term meet."""
    counts = Counter(chain.from_iterable(entry.terms for entry in entries))
    by_count = {count: math.log(1 + len(entries) / max(1, count - 1)) ** 2 for count in set(counts.values())}
    weights = {term: by_count[count] for term, count in counts.items()}
    totals = [sum(map(weights.__getitem__, entry.terms)) for entry in entries]
    unique = {term for term, count in counts.items() if count == 1}
    earlier: dict[str, list[int]] = {}
    for index, entry in enumerate(entries):
        shared = entry.terms - unique
        if len(shared) < 3 or sum(map(weights.__getitem__, shared)) < _ALIKE * totals[index]:
            continue
        keys = sorted(sorted(shared), key=counts.__getitem__)[:_KEY_TERMS]
        shares = {}
        for other in sorted({other for term in keys for other in earlier.get(term, [])[-_MAX_CANDIDATES:]}):
            common = sum(map(weights.__getitem__, entry.terms & entries[other].terms))
            if (share := round(common / (totals[index] + totals[other] - common), 6)) >= _ALIKE:
                shares[other] = share
        for other in sorted(shares, key=shares.__getitem__, reverse=True):
            if not _told_apart(entry, entries[other], counts):
                yield entry, entries[other], shares[other]
                break
        for term in keys:
            earlier.setdefault(term, []).append(index)


def _sets_itself_apart(entry: ListedSkill, other: ListedSkill) -> bool:
    """By answering to its own name, by pointing to the other, or by naming a product that the other does not."""
    if f'"{entry.stem}"' in entry.description and entry.stem not in other.description:
        return True
    if "-" in other.stem and other.stem in entry.description.replace(entry.stem, ""):
        return True
    return any(name.lower() not in other.description.lower() for name in _PROPER_NAME.findall(entry.description))


def _told_apart(one: ListedSkill, other: ListedSkill, counts: Counter[str]) -> bool:
    """Copies of one file are not rivals. Nor are those that fill one template, each with its own name."""
    if one.stem == other.stem and one.home != other.home:
        return True
    if not (one.stem_terms <= other.terms and other.stem_terms <= one.terms):
        common = sorted(map(counts.__getitem__, one.terms & other.terms))
        if common[len(common) // 2] > 2:
            return True
    is_link = os.path.realpath(one.path) == os.path.realpath(other.path)
    return is_link or (_sets_itself_apart(one, other) and _sets_itself_apart(other, one))


Entry = ListedSkill  # its name in 0.1.0

"""How much a body really says about its subject. Only text that reads as language and is on that subject earns credit.

A passage is on the subject when it shares a term with the name and description, or two with earlier such passages.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from abstract.review import language
from abstract.review.bundle import Document
from abstract.skill.frontmatter import Frontmatter

ENOUGH = 36  # distinct terms: about eighty words of plain instructions

_TERMS_PER_MATCH = 12  # one word in common with the description may be chance, so each vouches for only so many
_HEADINGS = 6
_MAX_PASSAGES = 300
_PASSAGE_LENGTH = 1200
_OPENING, _SAMPLE_LENGTH = 40, 400  # characters of the passage from which the language is told
_SLIGHT_SUBJECT = 6  # terms
_HEADING = re.compile(r"^ {0,3}#.*\n?", re.MULTILINE)


class Substance:
    def __init__(self, document: Document, header: Frontmatter, stem: str) -> None:
        self._known: set[str] = set()
        self._words = self._joints = 0
        description = f"{header.text('description')} {header.text('when_to_use')}".lower()[:_PASSAGE_LENGTH]
        opening = next((text for text, _ in _passages(document) if language.length(text.strip()) > _OPENING), "")
        spoken = language.guess(opening[:_SAMPLE_LENGTH].lower())
        described = "en" if spoken == "en" and description.isascii() else language.guess(description)
        self.in_unknown_language = spoken == described == "other"
        # Plain ASCII with no joining words may be a language that we do not know, but is more often no language.
        self._translated = spoken != described and not (spoken == "other" and opening.isascii())
        self._subject = _terms(f"{stem} {header.text('name')} {description}")
        # Where the description is too slight, or in another language, the headings help to tell the subject.
        if self._translated or len(self._subject) < _SLIGHT_SUBJECT or not description.strip():
            self._subject |= _terms(" ".join(heading.title for heading in document.outline.headings[:_HEADINGS]))
        self.amount = 0.0  # about how many distinct terms are on the subject; counting stops soon after ENOUGH
        if not language.is_shuffled(document.prose):
            self.absorb(document)

    def absorb(self, document: Document) -> None:
        for passage, is_code in islice(_passages(document), _MAX_PASSAGES):
            lowered = passage[:_PASSAGE_LENGTH].lower()
            found = language.words(lowered)
            if stems := self._related(lowered, found, is_code):
                self._known |= stems
                self._words += len(found)
                self._joints += language.joints(lowered, found)
                if len(self._known) >= ENOUGH and self._measure() >= ENOUGH:
                    break
        self.amount = self._measure()

    def counts(self, passage: str, is_code: bool = False) -> bool:
        """Whether a passage is on the subject."""
        lowered = passage[:_PASSAGE_LENGTH].lower()
        return bool(self._related(lowered, language.words(lowered), is_code))

    def _measure(self) -> float:
        if self._words > 30 and self._joints < self._words * language.FEWEST_JOINTS / 2:
            return 0
        matched = language.weight(self._known & self._subject)
        if matched >= (1 if self._translated else language.weight(self._subject) / 3):
            return language.weight(self._known)
        return min(language.weight(self._known), matched * _TERMS_PER_MATCH)

    def _related(self, lowered: str, found: list[str], is_code: bool) -> set[str]:
        stems = language.terms(found)
        if len(stems) < 2 or (stems.isdisjoint(self._subject) and len(stems & self._known) < 2):
            return set()
        mostly_stock = not is_code and len(stems) < len(set(found)) / 5
        return set() if mostly_stock or language.is_noise(found) or language.is_word_salad(lowered, found) else stems


def code_blocks(document: Document) -> Iterator[str]:
    lines = document.outline.lines
    for fence in document.outline.fences:
        yield "\n".join(lines[fence.start : fence.end - 1 if fence.closed else fence.end])


def _passages(document: Document) -> Iterator[tuple[str, bool]]:
    for paragraph in document.prose.split("\n\n"):
        text = _HEADING.sub("", paragraph) if "#" in paragraph else paragraph
        for start in range(0, len(text), _PASSAGE_LENGTH):
            yield text[start : start + _PASSAGE_LENGTH], False
    for block in code_blocks(document):
        yield block, True


def _terms(text: str) -> set[str]:
    return language.terms(language.words(text.lower()))

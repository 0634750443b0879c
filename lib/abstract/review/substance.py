"""How much a body really says about its subject. Only text that reads as language and is on that subject earns credit.

A passage is on the subject when it shares a term with the name and description, or two with earlier such passages.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from abstract.review.bundle import Document
from abstract.skill.frontmatter import Frontmatter
from abstract.text import words

ENOUGH = 28  # distinct terms: about sixty words of plain instructions

_TERMS_PER_MATCH = 12  # one word in common with the description may be chance, so each vouches for only so many
_HEADINGS = 6
_MAX_PASSAGES = 300
_PASSAGE_LENGTH = 1200
_OPENING, _SAMPLE_LENGTH = 40, 400  # characters of the passage from which the language is told
_SHUFFLE_SAMPLE = 10_000  # characters; a body with code in it is spared this slow test
_FEW_WORDS = 30
_SLIGHT_SUBJECT = 6  # terms
_PLAINLY_ON_SUBJECT = 3  # terms of the name and description
_PROCEDURE = re.compile(r"\n1[.)] .*(?:\n{1,2}(?:[2-9][.)] |\d\d[.)] |  ).*){1,60}")
_OPENING_LIST = re.compile(r"\n*(?:[^#\n].*[:：]\n+)?((?:(?:[-*] |\d+\. |\|).*\n){2,})")
_HEADING = re.compile(r"^ {0,3}#.*\n?", re.MULTILINE)


class Substance:
    def __init__(self, document: Document, header: Frontmatter, stem: str) -> None:
        self._known: set[str] = set()
        self._accepted: list[tuple[str, list[str]]] = []
        description = _as_written(document, header).lower()[:_PASSAGE_LENGTH]
        opening = next((text for text, _ in _passages(document) if len(text.encode("utf-8", "replace")) > _OPENING), "")
        spoken = words.guess(opening[:_SAMPLE_LENGTH].lower())
        described = "en" if spoken == "en" and description.isascii() else words.guess(description)
        self.in_unknown_language = spoken == described == "other"
        # Plain ASCII with no joining words may be a language that we do not know, but is more often no language.
        self._translated = spoken != described and not (spoken == "other" and opening.isascii())
        self._name = _terms(f"{stem} {header.text('name')[:200]}")
        self._subject = self._name | _terms(description)
        # Where the description is too slight, or in another language, the headings help to tell the subject.
        if self._translated or len(self._subject) < _SLIGHT_SUBJECT or not description.strip():
            self._subject |= _terms(" ".join(heading.title for heading in document.outline.headings[:_HEADINGS]))
        # A skill called `run-tests` has only stock words to be known by.
        self._stock_name = set() if self._name else {word[:4] for word in words.words(stem.lower()) if len(word) > 3}
        self._subject |= self._stock_name
        self.amount = 0.0  # about how many distinct terms are on the subject; counting stops soon after ENOUGH
        if document.outline.fences or not words.is_shuffled(document.prose[:_SHUFFLE_SAMPLE]):
            self.absorb(document)

    def absorb(self, document: Document) -> None:
        self._take(_passages(document), anchored=False)
        if self.amount < ENOUGH:
            self._take(_procedures(document), anchored=False)
        # Terse lists share few words, so in a body that is plainly on its subject, their headings vouch for them.
        if self.amount < ENOUGH and words.weight(self._known & self._subject) >= _PLAINLY_ON_SUBJECT:
            self._take(_titled_lists(document), anchored=True)

    def counts(self, passage: str, is_code: bool = False) -> bool:
        """Whether a passage is on the subject by more than the skill's name, which any filler can drop in."""
        lowered = passage[:_SAMPLE_LENGTH].lower()
        stems = self._related(lowered, words.words(lowered), is_code) - self._name
        return bool(stems) and (is_code or not (stems.isdisjoint(self._known) and stems.isdisjoint(self._subject)))

    def _take(self, passages: Iterator[tuple[str, bool]], anchored: bool) -> None:
        for passage, is_code in islice(passages, _MAX_PASSAGES):
            lowered = passage[:_PASSAGE_LENGTH].lower()
            found = words.words(lowered)
            if stems := self._related(lowered, found, is_code, anchored):
                self._known |= stems
                self._accepted.append((lowered, found))
                if len(self._known) >= ENOUGH and (amount := self._measure()) >= ENOUGH:
                    self.amount = amount
                    return
        self.amount = self._measure()

    def _measure(self) -> float:
        known, matched = words.weight(self._known), words.weight(self._known & self._subject)
        if matched < (1 if self._translated else words.weight(self._subject) / 4):
            known = min(known, matched * _TERMS_PER_MATCH)
        # Short lines pass for language one by one, but not all together.
        count, joints = sum(len(found) for _, found in self._accepted), 0
        for lowered, found in self._accepted:
            joints += words.joints(lowered, found)
            if joints >= count * words.FEWEST_JOINTS / 2:
                return known
        return known if count <= _FEW_WORDS else 0

    def _related(self, lowered: str, found: list[str], is_code: bool, anchored: bool = False) -> set[str]:
        stems = words.terms(found)
        if self._stock_name and len(stems) > _PLAINLY_ON_SUBJECT:
            stems |= self._stock_name.intersection(word[:4] for word in found)
        anchored = anchored or not stems.isdisjoint(self._subject) or len(stems & self._known) > 1
        if not anchored or len(stems - self._name) < 2:
            return set()
        mostly_stock = not is_code and len(stems) * 5 < len(found) and len(stems) * 5 < len(set(found))
        return set() if mostly_stock or words.is_noise(found) or words.is_word_salad(lowered, found) else stems


def code_blocks(document: Document) -> Iterator[str]:
    lines = document.outline.lines
    for fence in document.outline.fences:
        yield "\n".join(lines[fence.start : fence.end - 1 if fence.closed else fence.end])


def _passages(document: Document) -> Iterator[tuple[str, bool]]:
    for paragraph in document.paragraphs:
        text = paragraph.strip()
        if "#" in text:
            text = _HEADING.sub("", text) if "\n" in text or text[0] != "#" else ""
        for start in range(0, len(text), _PASSAGE_LENGTH):
            yield text[start : start + _PASSAGE_LENGTH], False
    for block in code_blocks(document):
        yield block, True


def _procedures(document: Document) -> Iterator[tuple[str, bool]]:
    """Each numbered list with its code, as one passage: a single step need not name the subject."""
    body = "\n".join(["", *document.outline.lines[document.outline.body_line - 1 :]])
    return ((match[0], False) for match in _PROCEDURE.finditer(body))


def _titled_lists(document: Document) -> Iterator[tuple[str, bool]]:
    """The list or table that opens each section whose title is not a stock one."""
    for heading in document.outline.headings[:_MAX_PASSAGES]:
        below = "\n".join(document.outline.prose[heading.line : heading.line + 15])
        if heading.level > 1 and _terms(heading.title) and (match := _OPENING_LIST.match(below + "\n")):
            yield match[1], False


def _as_written(document: Document, header: Frontmatter) -> str:
    """The description that the author meant, even where the host loses some or all of it."""
    if header.problems and header.body_line > 1:
        return " ".join(line.split(":", 1)[-1] for line in document.outline.lines[: header.body_line - 1])
    return f"{header.text('description')} {header.text('when_to_use')}"


def _terms(text: str) -> set[str]:
    return words.terms(words.words(text.lower()))

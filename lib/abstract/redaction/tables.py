"""Secrets below a heading such as `password`, in CSV or in a table drawn with bars."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from abstract.redaction import looks
from abstract.redaction.search import Secret, compiled

_HEADING_CUES = ("password", "secret", "token", "api_key", "api key")
_HEADING = rf"""([|,\t]) {{0,40}}"?(?:{"|".join(_HEADING_CUES)})"? {{0,40}}(?=\1|\r?\n)"""
_MOST_TABLES = 50


def find(text: str, folded: str) -> Iterator[Secret]:
    headings = compiled(_HEADING).finditer(folded) if any(cue in folded for cue in _HEADING_CUES) else ()
    for heading in itertools.islice(headings, _MOST_TABLES):
        bar = heading[1]
        start, end = text.rfind("\n", 0, heading.start()) + 1, text.find("\n", heading.start())
        column, width = text.count(bar, start, heading.start() + 1), text.count(bar, start, end)
        if end < 0 or end - start > 500 or not compiled(r"""[\w\s|,"*.-]+$""").match(text[start:end]):
            continue
        for row in compiled(r"\n(.*)").finditer(text, end):
            cells = row[1].split(bar)
            if len(cells) != width + 1:
                break
            value = cells[column].strip("\"'` \t\r")
            if not looks.stands_for_one(value, True) and (looks.is_password_like(value) or looks.is_opaque(value)):
                at = row.start(1) + len(bar.join(cells[:column])) + 1 + cells[column].index(value)
                yield Secret(at, at + len(value), "password", False)

"""What the signals share: when sightings make a pattern, and the line that one concerns."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from abstract.evidence import Evidence
from abstract.runs.facts import Facts
from abstract.runs.records import Run
from abstract.text import markdown, phrases, words

ENOUGH_SESSIONS = 3  # so that one bad afternoon is no pattern
FEWEST_SESSIONS = 2  # will do for a command of the text's own that has never worked
# What people say after any kind of work. It is their habit, and no skill's omission.
HOUSEKEEPING = words.stems(
    "commit push pull pr merge branch main master create open new make yes no ok okay please thanks thank you good"
    " great nice go ahead let continue proceed next now it them all change first done do apply fix start"
)
_ASKS = re.compile(r"(?i)\bask\w*|\?|？|質問|確認|询问")


class Seen(NamedTuple):
    run: Run
    facts: Facts


class SkillText(NamedTuple):
    """The file as it is now; with no `file`, the newest text that a run recorded."""

    text: str
    file: str | None = None

    def line_saying(self, terms: Sequence[str]) -> int | None:
        """The first line with a clause that says what these terms say. To share their subject is not enough."""
        saying = (n for n, line in self._body() if any(phrases.says(c.terms, terms) for c in phrases.clauses(line, 0)))
        return next(saying, None)

    def line_asking(self, terms: Set[str]) -> int | None:
        """The line that is most like a question with these terms, if it is about the same thing."""
        found = []
        for number, line in self._body():
            own = words.stems(_ASKS.sub(" ", " ".join(word for word in line.split() if word.count("/") < 2)))
            shared, asks = len(own & terms), bool(_ASKS.search(line))
            if shared and 2 * shared >= (min(len(own), len(terms)) if asks else max(len(own), 4)):
                found.append((-shared - asks, len(own), number))
        return min(found)[-1] if found else None

    def line_naming(self, name: str) -> int | None:
        word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
        return next((number for number, line in self._body() if name and name in line and word.search(line)), None)

    def opening(self) -> int | None:
        parsed = markdown.parse(self.text)
        return next((number for number, line in enumerate(parsed.prose, 1) if re.search(r"\w\w", line)), None)

    def line(self, number: int) -> str:
        return self.text.split("\n")[number - 1]

    def _body(self) -> Iterator[tuple[int, str]]:
        parsed = markdown.parse(self.text)
        return enumerate(parsed.lines[parsed.body_line - 1 :], parsed.body_line)


def sessions(seen: Sequence[Seen]) -> int:
    return len({each.run.session or each.run.id for each in seen})


def recurs(shown: Sequence[Seen], could: int, share: float) -> bool:
    return sessions(shown) >= ENOUGH_SESSIONS and len(shown) >= share * could


def evidence(
    kind: str, key: str, summary: str, shown: Sequence[Seen], could: int, text: SkillText, line: int | None
) -> Evidence:
    """With no `line`, it concerns the text as a whole, and stands at its opening."""
    place = line or text.opening()
    return Evidence(
        kind=kind,
        summary=summary,
        signature=f"{kind}:{key}",
        runs=tuple(each.run.id for each in shown),
        file=text.file,
        line=place if text.file else None,
        quote=text.line(place) if place else None,
        seen=max(each.run.started for each in shown),
        skill=shown[-1].run.skill,
        of=could,
        sessions=sessions(shown),
        general=not line,
    )

"""What the signals share: when sightings make a pattern, and the line that one concerns."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from abstract.evidence import Evidence
from abstract.runs.facts import Facts
from abstract.runs.records import Run
from abstract.text import markdown, words

ENOUGH_SESSIONS = 3  # so that one bad afternoon is no pattern
FEWEST_SESSIONS = 2  # will do for a command of the text's own that has never worked
# What people say after any kind of work. It is their habit, and no skill's omission.
HOUSEKEEPING = words.stems(
    "commit push pull pr merge branch main master create open new make yes no ok okay please thanks thank you good"
    " great nice go ahead let continue proceed next now it them all change first done do apply fix start"
)


class Seen(NamedTuple):
    run: Run
    facts: Facts


class SkillText(NamedTuple):
    """The file as it is now; with no `file`, the newest text that a run recorded."""

    text: str
    file: str | None = None

    def line_about(self, terms: Collection[str], asking: bool = False, least: int = 2) -> int | None:
        """The line of the body that shares most of these terms, if any shares enough."""
        parsed, wanted, best = markdown.parse(self.text), set(terms), (0.0, 0)
        for number, line in enumerate(parsed.lines[parsed.body_line - 1 :], parsed.body_line):
            own = words.stems(line)
            shared = len(own & wanted)
            asks = asking and bool(re.search(r"(?i)\bask|\?|？|質問|確認|询问", line))
            if shared + asks >= min(least, len(wanted) + asks) and shared:
                best = max(best, (shared + asks - len(own) / 100, -number))
        return -best[1] or None

    def line_naming(self, name: str) -> int | None:
        parsed, word = markdown.parse(self.text), re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
        body = enumerate(parsed.lines[parsed.body_line - 1 :], parsed.body_line)
        return next((number for number, line in body if name and name in line and word.search(line)), None)

    def opening(self) -> int | None:
        """The line that stands for the text as a whole."""
        parsed = markdown.parse(self.text)
        return next((number for number, line in enumerate(parsed.prose, 1) if re.search(r"\w\w", line)), None)

    def line(self, number: int) -> str:
        return self.text.split("\n")[number - 1]


def sessions(seen: Sequence[Seen]) -> int:
    return len({each.run.session or each.run.id for each in seen})


def recurs(shown: Sequence[Seen], could: int, share: float) -> bool:
    return sessions(shown) >= ENOUGH_SESSIONS and len(shown) >= share * could


def evidence(
    kind: str, key: str, summary: str, shown: Sequence[Seen], could: int, text: SkillText, line: int | None
) -> Evidence:
    return Evidence(
        kind=kind,
        summary=summary,
        signature=f"{kind}:{key}",
        runs=tuple(each.run.id for each in shown),
        file=text.file,
        line=line if text.file else None,
        quote=text.line(line) if line else None,
        seen=max(each.run.started for each in shown),
        skill=shown[-1].run.skill,
        of=could,
        sessions=sessions(shown),
    )

"""Group one skill's marks into faults, each at its line in the file as it is now."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from abstract.runs import marks, team_marks
from abstract.runs.locate import Page, Place
from abstract.runs.records import Mark, Run

_MOST_QUOTED = 3


class Fault(NamedTuple):
    """`file` and `line` are None, and `quote` is from the recorded text, where the file is gone."""

    kind: str
    signature: str
    summary: str
    runs: tuple[str, ...]
    file: Path | None
    line: int | None
    quote: str
    call: str
    fix: str


class _Sighting(NamedTuple):
    run: str
    mark: Mark
    file: Path | None
    place: Place


def faults(runs: Iterable[Run], file: Path | None) -> list[Fault]:
    """What counts against the skill and has not been mended, most runs first. `runs` come oldest first."""
    return _grouped(runs, file, lambda mark: mark.counts)


def slow_commands(runs: Iterable[Run], file: Path | None) -> list[Fault]:
    """The commands in the text that took most of the time in slow runs."""
    return _grouped(runs, file, lambda mark: mark.kind == marks.SLOW_COMMAND)


def _grouped(runs: Iterable[Run], file: Path | None, wanted: Callable[[Mark], bool]) -> list[Fault]:
    marked = [(run, mark) for run in runs for mark in run.marks if wanted(mark)]
    main = Page.read(file) if file and marked else None
    pages = {name: main and main.reference(name) for name in {mark.file for _, mark in marked} - {""}}
    groups: dict[str, list[_Sighting]] = {}
    for run, mark in marked:
        page = pages.get(mark.file, main)
        if main and not page:
            continue  # the reference file has gone
        place = page.locate(mark, run.base_dir) if page and mark.quote else Place(None, mark.quote)
        if page and (digests := team_marks.line_digests(mark)):
            place = page.recognise(digests, run.version)
        if place:
            groups.setdefault(mark.signature, []).append(_Sighting(run.id, mark, page.file if page else None, place))
    found = [_fault(group) for group in groups.values()]
    return sorted(found, key=lambda fault: (-len(fault.runs), fault.kind not in marks.IN_THE_TEXT, fault.signature))


def _fault(group: list[_Sighting]) -> Fault:
    newest_first = group[::-1]
    file, place = Counter((sighting.file, sighting.place) for sighting in newest_first).most_common(1)[0][0]
    there = [sighting.mark for sighting in newest_first if (sighting.file, sighting.place) == (file, place)]
    mark = next((mark for mark in there if mark.fix), there[0])
    summary = mark.summary
    if mark.kind in marks.FROM_THE_PERSON:  # each says something of its own
        summary = "; ".join(list(dict.fromkeys(mark.summary for mark in there))[:_MOST_QUOTED])
    runs = tuple(dict.fromkeys(sighting.run for sighting in group))
    return Fault(mark.kind, mark.signature, summary, runs, file, place.line, place.quote, mark.call, mark.fix)

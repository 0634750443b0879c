"""Group one skill's marks into faults, each at its line in the file as it is now."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from abstract.evidence import Evidence
from abstract.runs import marks
from abstract.runs.locate import Page, Place
from abstract.runs.records import Mark, Run
from abstract.text import words

_MOST_QUOTED, _MOST_SUBJECTS = 3, 200
_ANY_OBJECTION = words.stems("wrong forgot missed stop again use please want need should make told said asked")


class _Sighting(NamedTuple):
    run: Run
    mark: Mark
    file: Path | None
    place: Place


def find(runs: Iterable[Run], file: Path | None) -> list[Evidence]:
    """What counts against the skill and has not been fixed, most runs first. `runs` come oldest first."""
    return _grouped(runs, file, lambda mark: mark.counts)


def find_slow(runs: Iterable[Run], file: Path | None) -> list[Evidence]:
    """The commands in the text that took most of the time in slow runs."""
    return _grouped(runs, file, lambda mark: mark.kind == marks.SLOW_COMMAND)


def by_subject(fault: Evidence, runs: Iterable[Run]) -> list[Evidence]:
    """What the person objected to, with unrelated objections apart. Alike ones share words, or the refused command."""
    groups: list[tuple[set[str], list[tuple[Run, Mark]]]] = []
    objections = [(run, mark) for run in runs for mark in run.marks if mark.signature == fault.signature]
    for run, mark in objections:
        terms = _subject(mark)
        group = next((each for each in groups[-_MOST_SUBJECTS:] if _are_alike(terms, each[0])), None)
        if group is None:
            groups.append(group := (terms, []))
        group[1].append((run, mark))
    if len(groups) == 1:
        return [fault]
    parts = [_evidence([_Sighting(run, mark, None, Place(None, "")) for run, mark in said]) for _, said in groups]
    keys = (" ".join(sorted(terms)[:6]) for terms, _ in groups)
    return [
        part._replace(file=fault.file, signature=f"{fault.kind}:{key}".rstrip(":")) for part, key in zip(parts, keys)
    ]


def is_about(address: str, mark: Mark) -> bool:
    """Whether the mark is one of the objections that `by_subject` gave this signature."""
    kind, _, key = address.partition(":")
    return kind == mark.kind and kind in marks.FROM_THE_PERSON and _are_alike(set(key.split("_")), _subject(mark))


def _subject(mark: Mark) -> set[str]:
    return words.stems(mark.words or " ".join(mark.call.split()[:3])) - _ANY_OBJECTION


def _are_alike(one: set[str], other: set[str]) -> bool:
    return one == other or 2 * len(one & other) > min(len(one), len(other)) > 0


def _grouped(runs: Iterable[Run], file: Path | None, wanted: Callable[[Mark], bool]) -> list[Evidence]:
    marked = [(run, mark) for run in runs for mark in run.marks if wanted(mark)]
    main = Page.read(file) if file and marked else None
    pages = {name: main and main.reference(name) for name in {mark.file for _, mark in marked} - {""}}
    groups: dict[str, list[_Sighting]] = {}
    for run, mark in marked:
        page = pages.get(mark.file, main)
        if main and not page:
            continue  # the reference file has gone
        place = page.locate(mark, run.base_dir) if page and mark.quote else Place(None, mark.quote)
        if page and mark.line_digests:
            place = page.recognise(list(mark.line_digests), run.version)
        if place:
            groups.setdefault(mark.signature, []).append(_Sighting(run, mark, page.file if page else None, place))
    found = [_evidence(group) for group in groups.values()]
    return sorted(found, key=lambda fault: (-len(fault.runs), fault.kind not in marks.IN_THE_TEXT, fault.signature))


def _evidence(group: list[_Sighting]) -> Evidence:
    newest_first = group[::-1]
    file, place = Counter((sighting.file, sighting.place) for sighting in newest_first).most_common(1)[0][0]
    there = [sighting.mark for sighting in newest_first if (sighting.file, sighting.place) == (file, place)]
    mark = next((mark for mark in there if mark.fix), there[0])
    summary = mark.summary
    if mark.kind in marks.FROM_THE_PERSON:  # each says something of its own
        summary = "; ".join(list(dict.fromkeys(mark.summary for mark in there))[:_MOST_QUOTED])
    return Evidence(
        kind=mark.kind,
        summary=summary,
        signature=mark.signature,
        runs=tuple(dict.fromkeys(sighting.run.id for sighting in group)),
        file=str(file) if file else None,
        line=place.line,
        quote=place.quote or None,
        call=mark.call or None,
        fix=mark.fix or None,
        cure=_elsewhere_too(group, file, place) if mark.kind in marks.IN_THE_TEXT else None,
        seen=max(sighting.run.started for sighting in group),
        skill=group[-1].run.skill,
        error=mark.error,
        culprit=mark.culprit,
        traceback=mark.traceback,
    )


def _elsewhere_too(group: list[_Sighting], file: Path | None, place: Place) -> str | None:
    """A fault is shown at one line, and fixing only that one would leave the others."""
    others = sorted({each.place.line for each in group if each.file == file and each.place.line} - {place.line})
    lines = f"line{'s' * (len(others) > 1)} {', '.join(map(str, others))}"
    return f"Change {lines} too, where it failed in the same way." if others else None

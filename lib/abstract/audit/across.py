"""What shows only when many runs are laid side by side."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from abstract.audit.digest import clip
from abstract.audit.story import TROUBLE, Moment, Story
from abstract.runs import gates
from abstract.runs.patterns import met_errors
from abstract.terminal import plural

_MOST_CALLS, _MOST_ERRORS, _MOST_FOLDERS = 12, 6, 6
_OFTEN = 4  # times in one run
_PARTICULAR = re.compile(r"\b[0-9a-f]{7,}\b|\d+")
_Found = list[tuple[Story, Moment]]


def calls(stories: Sequence[Story]) -> list[str]:
    """Those that many runs make, or that one run makes over and over."""
    made = (
        (story, each)
        for story in stories
        for each in story.moments
        if each.tool and each.action not in ("edit", "write") and each.label != "asked"
    )
    groups = _grouped((_shape(each), story, each) for story, each in made)
    usual = [
        group
        for group in groups
        if len(_runs(group)) >= max(len(stories) / 4, 2)
        or (group[0][1].label.endswith("$") and len(_runs(group)) > 1 and len(group) >= _OFTEN * len(_runs(group)) / 2)
    ]
    return [f"{_tally(group)} {clip(group[0][1].text, 160)}{_variants(group)}" for group in usual[:_MOST_CALLS]]


def folders(stories: Sequence[Story]) -> list[str]:
    """Where runs find their input, which need not be where the text says it is."""
    read = (
        (story, each) for story in stories for each in story.moments if (each.label, each.action) == ("call", "read")
    )
    groups = _grouped((_folder(each), story, each) for story, each in read if _folder(each))
    usual = [group for group in groups if len(_runs(group)) >= max(len(stories) / 5, 2)][:_MOST_FOLDERS]
    return [f"{_tally(group)} files read in {clip(_folder(group[0][1]), 80)}" for group in usual]


def errors(stories: Sequence[Story]) -> list[str]:
    met = [
        (story, each._replace(text=f"{clip(call.text, 120)}: {each.text}") if call.action == "read" else each)
        for story in stories
        for call, each in zip(story.moments, story.moments[1:])
        if (each.label, each.rank) == ("error", TROUBLE)
    ]
    groups = _grouped((met_errors.cause_of(each.text[:300]), story, each) for story, each in met)
    repeated = [group for group in groups if len(_runs(group)) > 1]
    return [f"{_tally(group)} {clip(group[0][1].text, 200)}" for group in repeated[:_MOST_ERRORS]]


def words(stories: Sequence[Story], left_out: Collection[str]) -> Iterator[str]:
    """What the person said in the runs that have no digest: what recurs word for word, and then the newest."""
    said = (
        (story, each)
        for story in stories
        for each in story.moments
        if story.run.id not in left_out and each.label.startswith("person") and _says_something(each)
    )
    groups = _grouped((each.text[:120].casefold(), story, each) for story, each in said)
    for group in sorted(groups, key=lambda group: (-_sessions(group), min(each.rank for _, each in group))):
        story, moment = min(group, key=lambda pair: pair[1].rank)
        count = f" (so in {_sessions(group)} sessions)" if _sessions(group) > 1 else ""
        yield f"{story.run.id[:8]}{count} {moment.label}: {clip(moment.text, 160)}"


def _says_something(moment: Moment) -> bool:
    is_command = moment.text.startswith("/") and (moment.label != "person" or " " not in moment.text)
    return (
        len(moment.text) > 2 and not is_command and not gates.is_go_ahead(moment.text) and "earlier" not in moment.label
    )


def _shape(call: Moment) -> str:
    """Up to its first option or pipe, since those differ from run to run."""
    return _PARTICULAR.sub("0", re.split(r" [-|\\]| 2>", call.text[:120])[0])


def _folder(read: Moment) -> str:
    """To two levels below the working folder."""
    return "".join(f"{part}/" for part in read.text.partition(" ")[2].split("/")[:-1][:2])


def _grouped(found: Iterable[tuple[str, Story, Moment]]) -> list[_Found]:
    """In most runs first, and otherwise in the order given."""
    groups: defaultdict[str, _Found] = defaultdict(list)
    for key, story, moment in found:
        groups[key].append((story, moment))
    return sorted(groups.values(), key=lambda group: -len(_runs(group)))


def _runs(group: _Found) -> Counter[str]:
    return Counter(story.run.id for story, _ in group)


def _sessions(group: _Found) -> int:
    return len({story.run.session for story, _ in group})


def _variants(group: _Found) -> str:
    forms = len({moment.text for _, moment in group})
    return f" (one of {forms} forms)" if forms > 1 else ""


def _tally(group: _Found) -> str:
    times = f", {len(group)} times" if len(group) > len(_runs(group)) else ""
    return f"{plural(len(_runs(group)), 'run')}{times} (as in {group[0][0].run.id[:8]}):"

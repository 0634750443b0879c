"""A command in the text that the model always changes in one way, or runs again in another form."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from abstract.evidence import Evidence, Signature
from abstract.runs import marks
from abstract.runs.facts import Alteration, Facts
from abstract.runs.patterns import counting
from abstract.runs.patterns.counting import Seen, SkillText
from abstract.skill import commands, steps
from abstract.skill.commands import BLANK
from abstract.text import shell

KIND = "altered-command"
_SHARE = 0.75
_MOST_WORDS = 3
_ONLY_DISPLAY = re.compile(r"--(?:oneline|short|stat|porcelain|quiet|silent|verbose|no-pager|(?:no-)?color|name-\w+)")


def difference(given: shell.Step, step: shell.Step, inserted: str) -> tuple[list[str], list[str]]:
    """The text's own words that the call lacks, and the call's flags or words that stand in their place."""
    wanted, used = commands.parts(given.arguments), commands.parts(step.arguments)
    literal = [word for word in wanted if BLANK not in word and " " not in word and word not in inserted.split()]
    removed = [word for word in literal if not any(other == word or other.endswith(f"/{word}") for other in used)]
    new = [word for word in used if word not in wanted and " " not in word]
    added = [word for word in new if word.startswith("--") and word != "--" and not _ONLY_DISPLAY.fullmatch(word)]
    for word in removed:
        before = wanted[wanted.index(word) - 1] if wanted.index(word) else ""
        place = used.index(before) + 1 if before in used else 0 if not before else len(used)
        added += [each for each in used[place : place + 1] if each in new and each not in added]
    return removed, added


def observed(key: str, removed: Sequence[str], added: Sequence[str], step: shell.Step, again: bool) -> Alteration:
    kept = ([marks.excerpt(word, 80) for word in each[: _MOST_WORDS + 1]] for each in (removed, added))
    return Alteration(key, next(kept), next(kept), marks.brief(" ".join(step.words), 200), again)


def find(seen: Sequence[Seen], text: SkillText) -> Iterator[Evidence]:
    by_change: dict[str, dict[str, tuple[Seen, Alteration]]] = {}
    for each in seen:
        for change in each.facts.alterations:
            if change.added and max(len(change.added), len(change.removed)) <= _MOST_WORDS:
                by_change.setdefault(_key(change), {})[each.run.id] = (each, change)
    for key, sightings in by_change.items():
        shown, changes = [each for each, _ in sightings.values()], [change for _, change in sightings.values()]
        change, call = changes[-1], Counter(change.call for change in changes).most_common(1)[0][0]
        could = sum(each.facts.demands.get(change.demand, "skipped") != "skipped" for each in seen)
        demand = _still_given(change, text)
        if demand and counting.recurs(shown, could, _SHARE):
            was, now = " ".join(change.removed), " ".join(change.added)
            how = f"with `{now}` in place of `{was}`" if was else f"with `{now}` added"
            again = "a second time, " if 2 * sum(each.again for each in changes) > len(changes) else ""
            found = counting.evidence(
                KIND, key, f"The model runs `{demand.name}` {again}{how}", shown, could, text, demand.line
            )
            yield found._replace(fix=call, suggested=_rewritten(found.quote or "", demand, change))


def shown_in(address: str, runs: Sequence[Facts]) -> list[bool | None]:
    made = [{c.demand for c in facts.alterations if Signature(_key(c)).address == address} for facts in runs]
    demands = set[str]().union(*made)
    ran = (any(facts.demands.get(demand, "skipped") != "skipped" for demand in demands) for facts in runs)
    return [bool(altered) or (False if could else None) for altered, could in zip(made, ran)]


def _key(change: Alteration) -> str:
    return " ".join((change.demand.partition(" ")[2], *change.removed, ">", *change.added))


def _still_given(change: Alteration, text: SkillText) -> steps.Demand | None:
    for demand in steps.demands(text.text):
        if demand.key == change.demand and demand.command and demand.command.program not in shell.INCIDENTAL:
            given = set(commands.parts(demand.command.arguments))
            if given.issuperset(change.removed) and not given.issuperset(change.added):
                return demand
    return None


def _rewritten(line: str, demand: steps.Demand, change: Alteration) -> str:
    """One word swapped, or one flag added, where the word is of no one machine."""
    if len(change.added) != 1 or len(change.removed) > 1 or not re.fullmatch(r"[\w.@+-][\w.@+:/-]*", change.added[0]):
        return ""
    (new,) = change.added
    if not change.removed and not change.call.endswith(new) and f"{new} -" not in change.call:
        return ""  # the flag may take a value
    old = change.removed[0] if change.removed else demand.name
    word = re.compile(rf"(?<![^\s`=]){re.escape(old)}(?![^\s`=])")
    return word.sub(new if change.removed else f"{old} {new}", line) if len(word.findall(line)) == 1 else ""

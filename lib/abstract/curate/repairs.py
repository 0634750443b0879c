"""What got past an error in session after session."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from abstract.curate.procedures import is_routine
from abstract.curate.records import Stumble
from abstract.runs.judging import shell_errors

_TOKEN = re.compile(r"""[\w.-]+|["'\\]""")
_MOST_CALLS, _MOST_LINES = 3, 8


def usual(met: Sequence[Stumble]) -> Stumble | None:
    """The plainest retry of those that add or drop the same word in several sessions. Any other worked by chance."""
    repaired = [(each, _difference(each)) for each in met[-60:] if each.fix and _is_a_retry(each)]
    spread = Counter(token for token, _ in {(token, each.session) for each, tokens in repaired for token in tokens})
    least = max(2, len({each.session for each, _ in repaired}) / 3)
    alike = [(each, tokens) for each, tokens in repaired if any(spread[token] >= least for token in tokens)]

    def plainness(found: tuple[Stumble, set[str]]) -> tuple[float, int]:
        return sum(map(spread.__getitem__, found[1])) / len(found[1]), -len(found[0].call)

    return max(alike, key=plainness)[0] if alike else None


def commonest(met: Sequence[Stumble]) -> Stumble:
    """Of equals, the latest."""
    counts = Counter((each.call, each.fix) for each in met)
    return max(reversed(met), key=lambda each: counts[each.call, each.fix])


def by_call(met: Sequence[Stumble]) -> str:
    """What a hook let through, for each call apart, since a marker that suits one would switch it off for another."""
    retries: dict[str, list[Stumble]] = defaultdict(list)
    for each in (each for each in met if "\n" in each.fix):
        retries[each.call.partition(" ")[2] or each.call].append(each)
    found = []
    for call, own in sorted(retries.items(), key=lambda each: -len(each[1])):
        added = Counter(line for each in own for line in dict.fromkeys(each.fix.split("\n")[1:]))
        if lines := [line for line, count in added.most_common(_MOST_LINES) if count >= max(2, len(own) / 3)]:
            found.append(f"{call}, once the call also had {', '.join(lines)}")
    return "; ".join(found[:_MOST_CALLS])


def is_another_way(call: str, fix: str) -> bool:
    """The same arguments, for another program or with something put before them."""
    before, after = call.split(), fix.split()
    same = before[1:] or before
    return before != after and after[-len(same) :] == same and any(map(str.isalpha, same[0]))


def has_cause(stumble: Stumble, *causes: str) -> bool:
    return any(symptom.cause in causes for symptom in shell_errors.find(stumble.line, True))


def says_what_is_wrong(stumble: Stumble) -> bool:
    """Without a repair, only a call that was itself at fault teaches anything. A merge conflict does not."""
    return has_cause(stumble, shell_errors.ABSENT, shell_errors.REFUSED, shell_errors.MALFORMED)


def _is_a_retry(stumble: Stumble) -> bool:
    """After a check that says no, the next command is another check, and no repair."""
    is_a_check = stumble.action == "shell" and is_routine(stumble.call)
    return not is_a_check or says_what_is_wrong(stumble) or is_another_way(stumble.call, stumble.fix)


def _difference(stumble: Stumble) -> set[str]:
    before, after = (Counter(_TOKEN.findall(text)) for text in (stumble.call, stumble.fix))
    dropped = {f"-{token}" for token in before - after} if stumble.action == "shell" else set()
    return dropped | {f"+{token}" for token in after - before}

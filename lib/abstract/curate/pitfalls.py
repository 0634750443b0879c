"""The errors that recur across sessions outside any skill, each with its repair and the narrowest place for it."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from abstract.curate.habits import FEWEST_SESSIONS
from abstract.curate.procedures import is_routine
from abstract.curate.records import Stumble
from abstract.runs.judging import shell_errors
from abstract.session import run_id
from abstract.text import shell

SKILL, RULE, CHECK, MEMORY = "skill", "rule", "check", "claude-md"

_FEWEST_UNREPAIRED = 5  # sessions
_TOKEN = re.compile(r"""[\w.-]+|["'\\]""")
_NO_SUCH_SKILL = re.compile(r"(?i)\b(?:unknown|no such) (?:skill|slash command)\b")
_SCRATCH = re.compile(r"(?<![\w.])/tmp/|\.claude/projects/")  # a session's own files, which no advice outlasts
_A_PATH = re.compile(r"[\w.@()\[\]*-]+(?:/[\w.@()\[\]*-]+)+")


class Pitfall(NamedTuple):
    id: str
    key: str
    stumbles: list[Stumble]  # oldest first
    sessions: int
    shown: Stumble  # the plainest; its `fix` is empty unless other sessions were repaired in the same way
    home: str
    scope: str  # the skill's name, the rule's paths, or the start of the commands to check


def find(stumbles: Iterable[Stumble], skills: Collection[str]) -> list[Pitfall]:
    """Most sessions first. `skills` are the names of those that exist now."""
    groups: dict[str, list[Stumble]] = defaultdict(list)
    for stumble in stumbles:
        groups[key_of(stumble)].append(stumble)
    found = []
    for key, met in groups.items():
        sessions = len({each.session for each in met})
        if sessions < FEWEST_SESSIONS or _SCRATCH.search(met[-1].path or met[-1].line):
            continue
        if _is_a_missing_skill(met[0]):
            if (name := met[0].call.rpartition(" ")[2].lstrip("/")) not in skills:
                found.append(Pitfall(run_id(key)[:8], key, met, sessions, met[-1]._replace(fix=""), SKILL, name))
        elif (repaired := _usual_repair(met)) or (sessions >= _FEWEST_UNREPAIRED and _says_what_is_wrong(met[-1])):
            shown = repaired or met[-1]._replace(fix="")
            found.append(Pitfall(run_id(key)[:8], key, met, sessions, shown, *_home(met, shown)))
    return sorted(found, key=lambda each: (-each.sessions, each.id))


def key_of(stumble: Stumble) -> str:
    """A file that is not there is one pitfall, whichever tool looked for it."""
    absent = stumble.action in ("read", "search") and _has_cause(stumble, shell_errors.ABSENT)
    return f"absent {shell.basename(stumble.path)}" if absent else stumble.key


def _is_a_missing_skill(stumble: Stumble) -> bool:
    return stumble.action == "skill" and bool(_NO_SUCH_SKILL.search(stumble.line))


def _has_cause(stumble: Stumble, *causes: str) -> bool:
    return any(symptom.cause in causes for symptom in shell_errors.find(stumble.line, True))


def _says_what_is_wrong(stumble: Stumble) -> bool:
    """Without a repair, only a call that was itself at fault teaches anything. A merge conflict does not."""
    return _has_cause(stumble, shell_errors.ABSENT, shell_errors.REFUSED, shell_errors.MALFORMED)


def _usual_repair(met: Sequence[Stumble]) -> Stumble | None:
    """The plainest retry of those that add or drop the same word in several sessions. Any other worked by chance."""
    repaired = [(each, _difference(each)) for each in met[-60:] if each.fix and _is_a_retry(each)]
    spread = Counter(token for token, _ in {(token, each.session) for each, tokens in repaired for token in tokens})
    least = max(2, len({each.session for each, _ in repaired}) / 3)
    usual = [(each, tokens) for each, tokens in repaired if any(spread[token] >= least for token in tokens)]

    def plainness(found: tuple[Stumble, set[str]]) -> tuple[float, int]:
        return sum(map(spread.__getitem__, found[1])) / len(found[1]), -len(found[0].call)

    return max(usual, key=plainness)[0] if usual else None


def _is_a_retry(stumble: Stumble) -> bool:
    """After a check that says no, the next command is another check, and no repair."""
    return stumble.action != "shell" or not is_routine(stumble.call) or _says_what_is_wrong(stumble)


def _difference(stumble: Stumble) -> set[str]:
    before, after = (Counter(_TOKEN.findall(text)) for text in (stumble.call, stumble.fix))
    dropped = {f"-{token}" for token in before - after} if stumble.action == "shell" else set()
    return dropped | {f"+{token}" for token in after - before}


def _home(met: Sequence[Stumble], shown: Stumble) -> tuple[str, str]:
    if folder := _folder(met):
        return RULE, f"{folder}/**"
    if start := _wrong_start(met, shown):
        return CHECK, start
    return MEMORY, ""


def _folder(met: Sequence[Stumble]) -> str:
    """The project's folder that nearly all of them are about. A rule loads when a file in it is read."""
    named = [each.path or "".join(_A_PATH.findall(each.line.rpartition(": ")[2])[:1]) for each in met]
    inside = [posixpath.dirname(path) for path in named if "/" in path and not re.match(r"[/~]|\.\.|\w:", path)]
    is_about_files = all(each.action != "shell" or each.line.rpartition(": ")[2] in each.call for each in met[-1:])
    common = posixpath.commonpath(inside) if is_about_files and len(inside) >= 0.8 * len(met) else ""
    return re.split(r"/?[^/]*[*\[(]", common)[0]


def _wrong_start(met: Sequence[Stumble], shown: Stumble) -> str:
    """The opening words that the failed commands have and no repair has, if the error names the last of them."""
    steps = shell.steps(shown.call) if shown.action == "shell" and shown.fix else []
    for step in (step for step in steps if step.program not in shell.INCIDENTAL):
        for length in (1, 2, 3):
            start, last = " ".join(step.words[:length]), step.words[:length][-1]
            named = any(last in symptom.names for symptom in shell_errors.find(shown.line, True))
            usual = sum(start in each.call for each in met) >= 0.8 * len(met)
            if named and usual and start not in shown.fix and re.fullmatch(r"[\w ./:=-]+", start):
                return start
    return ""

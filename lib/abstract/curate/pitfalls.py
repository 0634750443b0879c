"""The errors that recur across sessions outside any skill, each with its repair and the narrowest place for it."""

from __future__ import annotations

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from abstract import skill_names
from abstract.curate import repairs
from abstract.curate.habits import FEWEST_SESSIONS
from abstract.curate.instructions import Instructions, MisleadingLine
from abstract.curate.new_skills import NewSkill
from abstract.curate.records import BY_A_HOOK, IN_A_SKILL, MEMORY, SKILL, TOO_SOON, Stumble
from abstract.runs.judging import shell_errors
from abstract.session import run_id
from abstract.text import shell, words

RULE, CHECK, ITS_LINE = "rule", "check", "line"  # homes, besides a skill and CLAUDE.md
NO_SKILL, DENIED, STEP_FIRST, REPAIRED, UNREPAIRED = "no-skill", "denied", "step-first", "repaired", "unrepaired"
MISLED, GUESS = "misled", "guess"  # the instructions give the wrong path or command; the model made a path up

_FEWEST_UNREPAIRED = 5  # sessions
_TOO_OFTEN_FOR_A_GUESS = 10  # sessions
_NO_SUCH_SKILL = re.compile(r"(?i)\b(?:unknown|no such) (?:skill|slash command)\b")
_SCRATCH = re.compile(r"(?<![\w.])/tmp/|\.claude/projects/")  # a session's own files, which no advice outlasts
_A_PATH = re.compile(r"[\w.@()\[\]*-]+(?:/[\w.@()\[\]*-]+)+")


class Pitfall(NamedTuple):
    id: str
    key: str
    stumbles: list[Stumble]  # oldest first
    kind: str
    shown: Stumble  # the plainest; its `fix` is empty unless other sessions were repaired in the same way
    home: str = MEMORY
    scope: str = ""  # the skill's name, the rule's paths, the start of the commands to check, or the wrong path
    named_in: MisleadingLine | None = None
    asked: NewSkill | None = None  # the person's request for the job of the skill that is missing

    @property
    def has_advice(self) -> bool:
        return bool(self.shown.fix) or self.kind in (NO_SKILL, MISLED)


def find(stumbles: Iterable[Stumble], skills: Collection[str], instructions: Instructions) -> list[Pitfall]:
    """`skills` are the names of those that exist now."""
    groups: dict[str, list[Stumble]] = defaultdict(list)
    for stumble in stumbles:
        groups[key_of(stumble)].append(stumble)
    found = []
    for key, met in groups.items():
        outside = {each.session for each in met if not each.key.endswith(IN_A_SKILL)}
        if len(outside) >= FEWEST_SESSIONS and not _SCRATCH.search(met[-1].path or met[-1].line):
            bare = Pitfall(run_id(key)[:8], key, met, UNREPAIRED, met[-1]._replace(fix=""))
            found.append(_explained(bare, len(outside), instructions))
    return [each for each in found if each and not (each.kind == NO_SKILL and each.scope in skills)]


def with_requests(found: Sequence[Pitfall], asked: Sequence[NewSkill]) -> tuple[list[Pitfall], list[NewSkill]]:
    """A skill that the model keeps calling for and a request for that job are one candidate, under that name."""
    left, joined = list(asked), []
    for pitfall in found:
        name = words.stems(skill_names.bare(pitfall.scope)) if pitfall.kind == NO_SKILL else None
        same = [each for each in left if name and each.home == SKILL and name <= words.stems(each.habit.wording)]
        best = max(same, key=lambda each: len(each.habit.requests), default=None)
        left = [each for each in left if each is not best]
        joined.append(pitfall._replace(asked=best))
    return joined, left


def key_of(stumble: Stumble) -> str:
    """A file that is not there is one pitfall, whichever tool looked for it."""
    return f"absent {shell.basename(stumble.path)}" if _is_absent(stumble) else stumble.key.removesuffix(IN_A_SKILL)


def _explained(found: Pitfall, sessions: int, instructions: Instructions) -> Pitfall | None:
    met, last = found.stumbles, found.shown
    if last.action == "skill" and _NO_SUCH_SKILL.search(last.line):
        return found._replace(kind=NO_SKILL, home=SKILL, scope=last.call.rpartition(" ")[2].lstrip("/"))
    if found.key.startswith(TOO_SOON):
        return found._replace(kind=STEP_FIRST, shown=repairs.commonest(met))
    if found.key.startswith(BY_A_HOOK) and last.action != "shell":
        return found._replace(kind=DENIED, shown=last._replace(fix=repairs.by_call(met)))
    repaired = repairs.usual(met)
    found = found._replace(kind=REPAIRED, shown=repaired) if repaired else found
    projects = list(dict.fromkeys(each.project for each in reversed(met)))
    if _is_absent(last):
        path, right = repairs.commonest(met).path, found.shown.fix.partition(" ")[2]
        if line := instructions.naming(path, right, projects):
            return found._replace(kind=MISLED, home=ITS_LINE, scope=path, named_in=line)
        # Where the project is not on this machine, so many sessions must have had the name from somewhere.
        is_told = repaired and sessions >= _TOO_OFTEN_FOR_A_GUESS and not any(map(os.path.isdir, projects))
        found = found if is_told else found._replace(kind=GUESS)
    is_wrong = last.action == "shell" and (repaired or repairs.says_what_is_wrong(last))
    if is_wrong and (line := instructions.giving(found.shown.call, found.shown.fix, projects)):
        return found._replace(kind=MISLED, home=ITS_LINE, named_in=line)
    if not repaired and (sessions < _FEWEST_UNREPAIRED or not repairs.says_what_is_wrong(last)):
        return None
    if folder := _folder(met):
        return found._replace(home=RULE, scope=f"{folder}/**")
    start = _wrong_start(met, found.shown)
    return found._replace(home=CHECK, scope=start) if start else found


def _is_absent(stumble: Stumble) -> bool:
    return stumble.action in ("read", "search") and repairs.has_cause(stumble, shell_errors.ABSENT)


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

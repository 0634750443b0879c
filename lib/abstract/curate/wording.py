"""The candidates as plain data, which the terminal, the JSON and the report page all show."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from abstract import markup
from abstract.curate import candidates, habits, overlaps, pitfalls, procedures
from abstract.curate.candidates import Suggestion
from abstract.curate.missed import BY_HAND, SHARE, TOLD, TYPED_NEXT, Miss
from abstract.curate.new_skills import NewSkill
from abstract.curate.overlaps import Overlap
from abstract.curate.pitfalls import Pitfall
from abstract.curate.records import IN_A_SKILL, SKILL, SeenRequest
from abstract.curate.suggestions import Suggestions
from abstract.improve.unused import IdleSkill
from abstract.terminal import plural

Shown = dict[str, Any]

_MOST_EXAMPLES, _MOST_INSTRUCTIONS, _SUMMARY = 5, 30, 300
_KEYS = {NewSkill: "new_skills", Pitfall: "pitfalls", Miss: "missed", Overlap: "overlaps"}
_HOW = {BY_HAND: "done by hand", TOLD: "you named the skill", TYPED_NEXT: "you typed the skill next"}
_WHY = {
    overlaps.REQUESTS: "take each other's requests",
    overlaps.DESCRIPTIONS: "have descriptions that are alike",
    overlaps.TEXT: "have much the same text",
}


def as_json(found: Suggestions, everything: bool = False) -> Shown:
    """What is held back is only counted, unless `everything` is asked for."""
    kept = [(each, saving) for each, saving in found.ranked if everything or not saving.held_back]
    lists: dict[str, list[Shown]] = {key: [] for key in _KEYS.values()}
    for each, saving in kept:
        lists[_KEYS[type(each)]].append({**one(each), "saving": saving.weekly, "held_back": saving.held_back or None})
    return {
        **lists,
        "unused": list(map(_unused, found.unused)),
        "ranked": [each.id for each, _ in kept],
        "held_back": len(found.ranked) - len(kept),
        "unused_cost": {key: sum(getattr(each, key) for each in found.unused) for key in ("characters", "tokens")},
        "sessions": found.sessions,
        "record_since": found.since or None,
    }


def one(found: Suggestion) -> Shown:
    events = found.stumbles if isinstance(found, Pitfall) else candidates.events_of(found)
    common = {
        "id": found.id,
        "summary": "",
        "sessions": candidates.sessions_of(found),
        "last_seen": events[-1].time if events else None,
        "projects": [project for project, _ in Counter(each.project for each in events).most_common()],
    }
    if isinstance(found, NewSkill):
        return {**common, **_new_skill(found)}
    if isinstance(found, Pitfall):
        return {**common, **_pitfall(found)}
    return {**common, **(_miss(found) if isinstance(found, Miss) else _overlap(found))}


def examples(requests: Iterable[SeenRequest], most: int = _MOST_EXAMPLES) -> list[str]:
    """The commonest wordings, and of those that are as common, the latest."""
    forms: dict[str, list[str]] = {}
    for request in reversed(list(requests)):
        forms.setdefault(re.sub(r"[\W\d]+", " ", request.text.lower()).strip(), []).append(request.text)
    return [texts[0] for texts in sorted(forms.values(), key=len, reverse=True)[:most]]


def _new_skill(found: NewSkill) -> Shown:
    habit = found.habit
    answered = Counter(each.answers for each in habit.requests if each.answers)
    is_routine = all(procedures.is_routine(each.job) for each in found.commands)
    return {
        "summary": markup.one_line(habit.wording, _SUMMARY),
        "home": found.home or SKILL,
        "requests": examples(habit.requests),
        "inside_other_requests": candidates.sessions_of(found)
        - habits.sessions(habit.requests) * (not habit.is_a_rider),
        "instructions": [{"text": text, "sessions": count} for text, count in habit.standing[:_MOST_INSTRUCTIONS]],
        "commands": [each._asdict() for each in found.commands if is_routine or not procedures.is_a_look(each.job)],
        "then": [_next_step(each) for each in found.then],
        "files": found.files,
        "calls": found.calls,
        "said_to": next((name for name, count in answered.most_common(1) if 2 * count > len(habit.requests)), None),
    }


def _next_step(found: NewSkill) -> Shown:
    own = [each.command for each in found.commands if not procedures.is_routine(each.job)]
    return {"text": found.habit.wording, "sessions": candidates.sessions_of(found), "commands": own}


def _pitfall(found: Pitfall) -> Shown:
    summary, line = _told(found)
    return {
        "summary": summary,
        "kind": found.kind,
        "times": len(found.stumbles),
        "inside_skills": sum(each.key.endswith(IN_A_SKILL) for each in found.stumbles),
        "error": found.shown.line,
        "call": found.shown.call,
        "fix": found.shown.fix or None,
        "home": found.home,
        "scope": found.scope or None,
        "claude_md_line": f"- {line}" if line else None,
        "named_in": found.named_in._asdict() if found.named_in else None,
        "request": one(found.asked) if found.asked else None,
    }


def _told(found: Pitfall) -> tuple[str, str]:
    """What goes wrong, and the advice as one line, if there is any."""
    shown, scope = found.shown, markup.code(found.scope)
    call, fix = markup.code(markup.one_line(shown.call, 80)), markup.code(shown.fix)
    if found.kind == pitfalls.NO_SKILL:
        return f"The model calls a skill {scope} that does not exist", ""
    if found.named_in and found.scope:
        return f"{os.path.basename(found.named_in.file)} sends the model to {scope}, which does not exist", ""
    if found.kind == pitfalls.STEP_FIRST:
        return f"{call} fails, and then passes once {fix} has run", f"Run {fix} before {call}."
    if found.kind == pitfalls.DENIED:
        tool = markup.code(shown.call.split()[0])
        line = (
            f"A hook checks each {tool} call, so meet its conditions at the first try. It has let through: {shown.fix}."
        )
        return f"A hook refuses {tool} calls, and the model tries again: {shown.line}", line if shown.fix else ""
    line = f"{markup.code(shown.call)} fails here with {markup.code(shown.line)}. This works: {fix}"
    return f"{call} fails: {shown.line}", line if shown.fix else ""


def _miss(found: Miss) -> Shown:
    ways, component = Counter(how for _, how in found.requests), found.skill.component
    summary = _listed([f"{_HOW[how]} ({plural(count, 'time')})" for how, count in ways.most_common()])
    if found.remedy == SHARE:
        summary = f"only sessions under {min(found.skill.homes)} have it, and for the others it was {summary}"
    return {
        "summary": summary,
        "skill": found.skill.name,
        "path": str(component.path) if component else None,
        "description": found.skill.description,
        "remedy": found.remedy,
        "requests": examples(request for request, _ in found.requests),
    }


def _overlap(found: Overlap) -> Shown:
    return {
        "summary": f"They {_listed([_WHY[each] for each in found.reasons])}",
        "skills": [each.name for each in found.skills],
        "paths": [str(each.component.path) for each in found.skills if each.component],
        "descriptions": [each.description for each in found.skills],
        "remedy": found.remedy,
        "requests": examples(found.requests),
    }


def _unused(found: IdleSkill) -> Shown:
    return {
        "skill": found.component.name,
        "path": str(found.component.path),
        "characters": found.characters,
        "tokens": found.tokens,
        "sessions": found.sessions,
        "can_switch_off": found.can_switch_off,
    }


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))

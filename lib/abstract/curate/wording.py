"""The candidates as plain data, which the terminal, the JSON and the report page all show."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from abstract import markup
from abstract.curate import overlaps, pitfalls, suggestions
from abstract.curate.missed import BY_HAND, TOLD, TYPED_NEXT, Miss
from abstract.curate.new_skills import NewSkill
from abstract.curate.overlaps import Overlap
from abstract.curate.pitfalls import Pitfall
from abstract.curate.records import SeenRequest
from abstract.curate.suggestions import Suggestion, Suggestions
from abstract.curate.unused import IdleSkill
from abstract.terminal import plural

Shown = dict[str, Any]

_MOST_EXAMPLES, _MOST_INSTRUCTIONS, _SUMMARY = 5, 30, 300
_HOW = {BY_HAND: "done by hand", TOLD: "you named the skill", TYPED_NEXT: "you typed the skill next"}
_WHY = {
    overlaps.REQUESTS: "take each other's requests",
    overlaps.DESCRIPTIONS: "have descriptions that are alike",
    overlaps.TEXT: "have much the same text",
}


def as_json(found: Suggestions) -> Shown:
    return {
        "new_skills": list(map(one, found.new_skills)),
        "pitfalls": list(map(one, found.pitfalls)),
        "missed": list(map(one, found.missed)),
        "unused": list(map(_unused, found.unused)),
        "overlaps": list(map(one, found.overlaps)),
        "unused_cost": {key: sum(getattr(each, key) for each in found.unused) for key in ("characters", "tokens")},
        "sessions": found.sessions,
        "record_since": found.since or None,
    }


def one(found: Suggestion) -> Shown:
    events = suggestions.events_of(found)
    common = {
        "id": found.id,
        "summary": "",
        "sessions": len({each.session for each in events}),
        "last_seen": max((each.time for each in events), default=None),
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
    return {
        "summary": markup.one_line(habit.wording, _SUMMARY),
        "requests": examples(habit.requests),
        "inside_other_requests": len({each.session for each in habit.as_a_part} - {e.session for e in habit.requests}),
        "instructions": [{"text": text, "sessions": count} for text, count in habit.standing[:_MOST_INSTRUCTIONS]],
        "commands": [each._asdict() for each in found.commands],
        "files": found.files,
        "calls": found.calls,
        "said_to": next((name for name, count in answered.most_common(1) if 2 * count > len(habit.requests)), None),
    }


def _pitfall(found: Pitfall) -> Shown:
    shown = found.shown
    if found.home == pitfalls.SKILL:
        summary = f"The model calls a skill {markup.code(found.scope)} that does not exist"
        line = f"There is no {markup.code(found.scope)} skill. Do that job directly."
    else:
        summary = f"{markup.code(markup.one_line(shown.call, 80))} fails: {shown.line}"
        instead = f" This works: {markup.code(shown.fix)}" if shown.fix else ""
        line = f"{markup.code(shown.call)} fails here with {markup.code(shown.line)}.{instead}"
    return {
        "summary": summary,
        "times": len(found.stumbles),
        "error": shown.line,
        "call": shown.call,
        "fix": shown.fix or None,
        "home": found.home,
        "scope": found.scope or None,
        "claude_md_line": f"- {line}",
    }


def _miss(found: Miss) -> Shown:
    ways, component = Counter(how for _, how in found.requests), found.skill.component
    return {
        "summary": _listed([f"{_HOW[how]} ({plural(count, 'time')})" for how, count in ways.most_common()]),
        "skill": found.skill.name,
        "path": str(component.path) if component else None,
        "description": found.skill.description,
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

"""Check a new skill or rule against the candidate that it is for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from abstract import markup, paths
from abstract.changes import adding
from abstract.curate import candidates, choices, descriptions, pitfalls, procedures, suggestions
from abstract.curate.candidates import Suggestion
from abstract.curate.drafted import Drafted, LibraryDraft, evidence, plan_for
from abstract.curate.new_skills import NewSkill
from abstract.curate.pitfalls import Pitfall
from abstract.curate.suggestions import Suggestions
from abstract.errors import Refused
from abstract.hosts.claude import built_ins
from abstract.plan.model import Item
from abstract.skill import frontmatter
from abstract.skill.discovery import Component
from abstract.text import words

_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_LONGEST_NAME = 64


def skill(draft: LibraryDraft, found: Suggestions) -> Drafted:
    candidate, parsed = found.named(draft.names[0]), frontmatter.parse(draft.text.strip("\n") + "\n")
    if not isinstance(candidate, (NewSkill, Pitfall)):
        raise Refused(f"{candidate.id} is about skills that exist", "Draft a description or a merge for it.")
    name = parsed.text("name")
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        fault = f" ({parsed.problems[0].message.rstrip('.')})" if parsed.problems else ""
        raise Refused(
            f"the frontmatter needs a `name` of lower-case letters, digits and hyphens{fault}",
            "Give the whole SKILL.md.",
        )
    if isinstance(candidate, Pitfall) and candidate.kind == pitfalls.NO_SKILL and name != candidate.scope:
        raise Refused(f"the model calls for {candidate.scope}, and would not find {name}", "Give the skill that name.")
    installed = {
        each.name
        for each in found.skills
        if each.component and each.serves(str(paths.main_project(Path(draft.project))))
    }
    if name in installed or name in built_ins.SKILLS or name in built_ins.COMMANDS:
        raise Refused(f"there is a skill or command called {name} already", "Choose another name.")
    folder = _home(draft) / "skills" / name
    item = Item(f"Add the skill {name}", suggested=draft.text, evidence=evidence(candidate))
    preview = adding.prepare(plan_for(name, item), Component(name, "skill", folder / "SKILL.md", folder, _scope(draft)))
    asked = candidate if isinstance(candidate, NewSkill) else candidate.asked
    own = asked.habit.requests if asked else []
    trial = descriptions.tried(name, parsed.text("description"), own, found.requests, found.skills)
    preview.refusals.extend(trial.refusals)
    left_out = _left_out(asked, parsed.body) if asked else ()
    notes = [*trial.notes, *left_out, *elsewhere(candidate, draft)]
    return Drafted(preview, None, choices.about(candidate, suggestions.APPLIED, name), notes)


def rule(draft: LibraryDraft, found: Suggestions) -> Drafted:
    candidate = found.named(draft.names[0])
    if not isinstance(candidate, Pitfall):
        raise Refused(f"{candidate.id} is no pitfall", "A rule is for an error that recurs.")
    parsed = frontmatter.parse(draft.text.strip("\n") + "\n")
    given = parsed.values.get("paths") or []
    globs = [str(each).strip() for each in (given if isinstance(given, list) else str(given).split(","))]
    if not globs or {"", "*", "**", "**/*"}.intersection(globs) or not parsed.body.strip():
        cure = "For every file, show the user a line for CLAUDE.md instead."
        raise Refused("a rule needs `paths` in its frontmatter, narrower than every file, and a text", cure)
    name = "-".join([*re.findall(r"[a-z0-9]+", globs[0].lower())[-3:], candidate.id[:4]])
    path = _home(draft) / "rules" / f"{name}.md"
    item = Item(f"Add a rule for {', '.join(globs)}", suggested=draft.text, evidence=evidence(candidate))
    preview = adding.prepare(plan_for(name, item), Component(name, "rule", path, path.parent, _scope(draft)))
    return Drafted(preview, None, choices.about(candidate, suggestions.APPLIED), list(elsewhere(candidate, draft)))


def elsewhere(candidate: Suggestion, draft: LibraryDraft) -> Iterator[str]:
    projects = [each.project for each in candidates.events_of(candidate)]
    here = paths.main_project(Path(draft.project))
    if not draft.personal and not any(Path(each).is_relative_to(here) for each in projects):
        there = paths.shorten(projects[-1])
        yield f"This came up in {there}, not here. Draft it there, or for every project with --personal."


def _home(draft: LibraryDraft) -> Path:
    return paths.config_dir() if draft.personal else Path(draft.project, ".claude")


def _scope(draft: LibraryDraft) -> str:
    return "personal" if draft.personal else "project"


def _left_out(candidate: NewSkill, body: str) -> Iterator[str]:
    """The user may want something dropped, so this only says so."""
    has = words.stems(body)
    for text in [*(text for text, _ in candidate.habit.standing), *(each.habit.wording for each in candidate.then)]:
        if 2 * len(words.stems(text) & has) < len(words.stems(text)):
            yield f'Left out, though you keep saying it: "{markup.one_line(text, 200)}"'
    for each in candidate.commands:
        if not procedures.is_routine(each.job) and each.job not in body:
            yield f"Left out, though it served in {each.sessions} sessions: {each.job}"

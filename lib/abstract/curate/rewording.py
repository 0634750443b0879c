"""Check a new description for a skill that was missed or that overlaps, or the merge of two."""

from __future__ import annotations

from abstract import files
from abstract.changes import applier
from abstract.curate import candidates, choices, descriptions, suggestions, switching
from abstract.curate.candidates import Suggestion
from abstract.curate.drafted import Drafted, LibraryDraft, evidence, plan_for
from abstract.curate.missed import SHARE, Miss
from abstract.curate.overlaps import Overlap
from abstract.curate.suggestions import Suggestions
from abstract.errors import Refused
from abstract.improve.verdicts.model import CASES_ONLY
from abstract.plan.model import Item, Location
from abstract.skill.discovery import Component
from abstract.text import markdown
from abstract.verify import case_files


def description(draft: LibraryDraft, found: Suggestions) -> Drafted:
    candidate = found.named(draft.names[0])
    component, _ = _meant(candidate, draft.skill)
    text = draft.text.strip().removeprefix("description:").strip()
    own = [request for request, _ in candidate.requests] if isinstance(candidate, Miss) else []
    contested = {each.id for each in candidates.events_of(candidate)}
    # A project's cases get committed there, so they quote no other project's requests.
    serves = next(each.serves for each in found.skills if each.component == component)
    others = [each for each in found.requests if each.id not in contested and serves(each.project)]
    trial = descriptions.tried(component.name, text, own, others, found.skills)
    item = descriptions.item(
        component, text, f"Describe {component.name} in the words of its requests", evidence(candidate)
    )
    preview = applier.prepare(plan_for(component.name, item), component.path)
    preview.refusals.extend(trial.refusals)
    cases = descriptions.cases(component, [each for each in own if serves(each.project)], trial.neighbours)
    exported = (
        case_files.prepare(preview.target, cases, None, CASES_ONLY) if draft.cases and not preview.refusals else None
    )
    return Drafted(preview, None, choices.about(candidate, suggestions.APPLIED, component.name), trial.notes, exported)


def merge(draft: LibraryDraft, found: Suggestions) -> Drafted:
    """The skill that stays gets the text, which may be empty if it has all already. The other is switched off."""
    candidate = found.named(draft.names[0])
    kept, other = _meant(candidate, draft.skill)
    if not other:
        raise Refused(f"{candidate.id} is no overlap", "Draft a description for it.")
    settings = switching.preview([other], draft, found)
    current = markdown.normalise(files.read_text(kept.path)).strip("\n")
    title, text = f"Merge {other.name} into {kept.name}", draft.text.strip("\n")
    item = Item(title, file=Location(kept.path.name), current=current, suggested=text, evidence=evidence(candidate))
    preview = applier.prepare(plan_for(kept.name, item), kept.path) if text and text != current else None
    return Drafted(preview, settings, choices.about(candidate, suggestions.APPLIED, kept.name))


def _meant(candidate: Suggestion, name: str) -> tuple[Component, Component | None]:
    """The skill to change, and the one that it overlaps."""
    if isinstance(candidate, Miss):
        if candidate.remedy == SHARE:
            raise Refused(f"the others never had {candidate.skill.name}", "Copy it into the project's .claude/skills.")
        if not candidate.skill.component:
            raise Refused(f"{candidate.skill.name} is not installed here", "Run this in the project that has it.")
        return candidate.skill.component, None
    if not isinstance(candidate, Overlap):
        raise Refused(f"{candidate.id} is about no skill that exists", "Draft a skill, a rule or a check for it.")
    for one, other in (candidate.skills, candidate.skills[::-1]):
        if one.name == name and one.component:
            return one.component, other.component
    raise Refused(
        f"{candidate.id} is about two skills", f"Give --skill {' or '.join(each.name for each in candidate.skills)}."
    )

"""Preview a skill or a rule that does not exist yet. The applier writes it like any other change."""

from __future__ import annotations

import os

from abstract import markup, redaction
from abstract.changes import journal, targets, validation
from abstract.changes.preview import ItemResult, Preview, check_is_text
from abstract.changes.targets import Target
from abstract.errors import Refused
from abstract.plan.model import Plan
from abstract.skill.discovery import Component
from abstract.skill.source import Source


def prepare(plan: Plan, component: Component) -> Preview:
    """The plan's one item suggests the whole file. A new skill must pass the review with no warning."""
    journal.recover()
    (item,) = plan.items
    text, path = item.suggested.strip("\n") + "\n", component.path
    taken = component.root if targets.has_folder(component) else path
    if os.path.lexists(taken):
        raise Refused(f"{taken} exists already", "Choose another name.")
    check_is_text(path.name, text)
    targets.check_unlocked(component)
    target = Target(component, Source(path, False))
    writes = [journal.creation(targets.real_path(path), path.name, text.encode())]
    preview = Preview(plan, target, [ItemResult(1, item, file=path.name)], [], [], [], writes, {path: text})
    if redaction.MASK in text:
        preview.refusals.append(f"it has {redaction.MASK} where a secret was. Name a variable there instead.")
    if component.kind != "skill":
        secrets = [each for each in redaction.find_secrets(text) if each.kind != redaction.RANDOM]
        preview.refusals.extend(["it holds what looks like a secret. Name a variable instead."] if secrets else [])
        return preview
    checked = validation.check(target, writes, {}, preview.contents, allow_growth=True)
    faults = (each for each in checked.after.findings if each.severity != "note")
    found = [markup.one_line(f"line {f.line}: {f.message.rstrip('.')} ({f.rule}). {f.cure}") for f in faults]
    preview.refusals.extend(found or checked.refusals)
    return preview._replace(review_after=checked.after)

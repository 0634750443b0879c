"""Drafts that go into the host's own settings: switching skills off, and a check before a command."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from abstract import markup, paths, redaction
from abstract.changes import host_settings, targets
from abstract.changes.host_settings import HOOKS, OVERRIDES
from abstract.changes.preview import Preview
from abstract.curate import choices, creating, pitfalls, suggestions
from abstract.curate.drafted import Drafted, LibraryDraft, evidence, plan_for
from abstract.curate.pitfalls import Pitfall
from abstract.curate.suggestions import Suggestions
from abstract.errors import Refused
from abstract.hosts.claude import tools
from abstract.plan.model import Item
from abstract.review import graph
from abstract.skill.discovery import Component
from abstract.terminal import command, plural

_LONGEST_ADVICE = 400


def off(draft: LibraryDraft, found: Suggestions) -> Drafted:
    """With no names, all that are unused and can be switched off."""
    idle = {each.component.name: each for each in found.unused}
    if used := [name for name in draft.names if name not in idle]:
        raise Refused(f"{', '.join(used)} is not among the unused skills", f"`{command('curate')}` lists them.")
    chosen = [idle[name] for name in dict.fromkeys(draft.names)] or [
        each for each in found.unused if each.can_switch_off
    ]
    if not chosen:
        raise Refused("there is no unused skill that the host's setting can switch off")
    saved = f"Every session saves about {plural(sum(each.tokens for each in chosen), 'token')}. No file is deleted."
    return Drafted(None, preview([each.component for each in chosen], draft, found), [], [saved])


def preview(components: Sequence[Component], draft: LibraryDraft, found: Suggestions) -> Preview:
    """A project's skill goes off for this user alone, since only their history says that it is not needed."""
    callers = graph.of(found.library)
    additions: dict[Path, dict[str, Any]] = {}
    for each in sorted(components, key=lambda each: (each.scope != "personal", each.name)):
        if each.plugin or each.scope not in ("personal", "project"):
            raise Refused(f"the host's setting does not reach {each.name}", "Disable its plugin with /plugin.")
        if each.path in callers:
            raise Refused(f"{each.name} is called by {graph.named(callers[each.path])}", "Correct those first.")
        targets.check_unlocked(each)
        added = additions.setdefault(_file(draft, each.scope == "personal"), {OVERRIDES: {}})
        added[OVERRIDES][each.name] = "off"
    title = f"Switch off {', '.join(each.name for each in components)}"
    scope = "project" if any(each.scope == "project" for each in components) else "personal"
    return host_settings.prepare(plan_for(OVERRIDES, Item(title)), additions, scope)


def check(draft: LibraryDraft, found: Suggestions) -> Drafted:
    """A hook that stops the command before it runs, and gives the model the draft's text instead of the error."""
    candidate = found.named(draft.names[0])
    if not isinstance(candidate, Pitfall) or candidate.home != pitfalls.CHECK:
        raise Refused(f"{candidate.id} has no opening words by which a check could know it", "Use another home.")
    advice, start = markup.one_line(redaction.redact(draft.text), _LONGEST_ADVICE), candidate.scope
    # The host also runs a hook for a command that it cannot match against `if`, so the hook looks again.
    script = f"grep -qF -- {shlex.quote(start)} || exit 0; printf '%s' {shlex.quote(advice)} >&2; exit 2"
    hook = {"type": "command", "if": f"{tools.SHELL}({start} *)", "command": script}
    added = {HOOKS: {"PreToolUse": [{"matcher": tools.SHELL, "hooks": [hook]}]}}
    item = Item(f"Stop commands that begin with {start}", evidence=evidence(candidate))
    scope = "personal" if draft.personal else "project"
    made = host_settings.prepare(plan_for(HOOKS, item), {_file(draft, draft.personal): added}, scope)
    return Drafted(
        None, made, choices.about(candidate, suggestions.APPLIED), list(creating.elsewhere(candidate, draft))
    )


def _file(draft: LibraryDraft, personal: bool) -> Path:
    return paths.config_dir() / host_settings.USER if personal else Path(draft.project, ".claude", host_settings.LOCAL)

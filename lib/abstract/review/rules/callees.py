"""The skills and agents that it calls."""

from __future__ import annotations

import re
from collections.abc import Iterator

from abstract.hosts.claude import built_ins
from abstract.review import names, passages
from abstract.review.calls import SkillCall
from abstract.review.rule import HOST, Hit, header, rule
from abstract.review.subject import Subject
from abstract.skill.discovery import Component

_BUILT_IN = {names.key(name, "agent") for name in built_ins.AGENTS}
_BUILT_IN |= {names.key(name, "skill") for name in built_ins.SKILLS | built_ins.COMMANDS}
_MADE_UP = re.compile(
    r"(?i)(?:^|[-_:])(?:my|your|foo|bar|name|type|x+|other|some|example|skill|agent|command)$|^(?:my|your)-|[-_]$"
)
_A_ROUTE = re.compile(
    r"(?i)endpoint|route|url|page|path|folder|director|\bapi\b|\b(?:GET|POST)\b|slack|\bbot\b|comment"
)
_A_STEP = re.compile(r"(?i)\W*(?:\d|run|invoke|call|execute|then|first|finally)|.*\b(?:invoke|call)\b")
_SPLIT = header("description: Splits PDFs.")


@rule(
    "broken-call",
    "error",
    summary="It calls or preloads a skill or an agent that does not exist, cannot load, or is only for the user. "
    "This is only a warning if the text may not be a call, or the name may be another plugin's.",
    cure="Correct the name, add what is missing, or remove the step.",
    source=HOST,
    costs={"dependencies": 0.6, "structure": 0.2, "structural_integrity": 0.25},
    failing={"SKILL.md": "First use the `split-pdfs` skill.", "../split-pdf/SKILL.md": _SPLIT},
    passing={"SKILL.md": "First use the `split-pdf` skill.", "../split-pdf/SKILL.md": _SPLIT},
    portable="off",
)
def broken_call(subject: Subject) -> Iterator[Hit]:
    reported = set()
    own = (subject.stem, subject.component.name, subject.header.text("name"))
    for call in sorted(subject.calls, key=lambda call: (call.manner == "mention", call.manner == "typed")):
        key = names.key(call.name, call.kind)
        if key in reported or call.name in own or (call.manner == "mention" and not subject.project):
            continue
        hit = _fault(subject, call, key in _BUILT_IN)
        if hit:
            reported.add(key)
            yield hit


def _fault(subject: Subject, call: SkillCall, is_built_in: bool) -> Hit | None:
    if is_built_in and not subject.project:
        return None
    found = subject.workspace.find(call.name, call.kind, subject.component)
    live = [target for target in found if not target.misplaced]
    if is_built_in and not live:
        return None
    if found and not live:
        where = "/".join(found[0].path.parts[-2:])
        cure = f"Move it to `skills/{found[0].name.rpartition(':')[2]}/SKILL.md`."
        message = f"`{call.name}` is not a skill that Claude Code loads: it is at `{where}`"
        return Hit(call.line, message, severity="warning" if call.manner in ("mention", "typed") else "", cure=cure)
    hit = _out_of_reach(subject, call, live[0]) if live else _absent(subject, call)
    is_in_doubt = hit and call.line >= subject.header.body_line and passages.is_in_doubt(subject.main, call.line)
    return None if is_in_doubt else hit


def _out_of_reach(subject: Subject, call: SkillCall, target: Component) -> Hit | None:
    if call.kind == "agent":
        if call.manner == "tool" and target.plugin and subject.component.plugin and ":" not in call.name:
            message = f"a plugin's agent is not found by its short name, `{call.name}`"
            return Hit(call.line, message, "", "warning", f"Write `{target.name}`.", edit=(call.name, target.name))
        return None
    why = subject.workspace.why_hidden(target, subject.project) if call.needs_the_model else ""
    if not why or (call.manner == "typed" and not _A_STEP.match(subject.main.line(call.line))):
        return None
    effect = "the preload is dropped" if call.manner == "preload" else "the model cannot invoke it"
    cure = f"Remove that from `{target.name}`, or have the user type `/{target.name}`."
    severity = "warning" if call.manner == "typed" else ""
    return Hit(call.line, f"`{call.name}` has {why}, so {effect}", severity=severity, cure=cure)


def _absent(subject: Subject, call: SkillCall) -> Hit | None:
    indexes, text = subject.workspace.names(subject.component), subject.main.text
    prefix = call.name.partition(":")[0] if ":" in call.name else ""
    if prefix and not any(prefix in index.prefixes for index in indexes):
        return None  # another plugin's, which may well be installed where this is used
    if call.line >= subject.header.body_line and (_MADE_UP.search(call.name) or passages.teaches_authoring(text)):
        return None
    if call.manner not in ("tool", "preload"):
        other_kind = "skill" if call.kind == "agent" else "agent"
        if call.name != call.name.lower() or subject.workspace.find(call.name, other_kind, subject.component):
            return None
    was_here = bool(subject.project) and _was_removed(subject, call)
    if not was_here and not _is_plainly_a_call(subject, call, bool(prefix)):
        return None
    is_closed = bool(prefix) or subject.component.scope in ("project", "personal")
    is_sure = is_closed and (call.manner in ("tool", "preload", "order") or (was_here and call.manner == "typed"))
    what = "agent" if call.kind == "agent" else "skill or command"
    message = f"there is no {what} called `{call.name}`" + (" any more" if was_here else "" if is_closed else " here")
    message += ", so the preload is dropped" * (call.manner == "preload")
    near = indexes[0].nearest(call.name, call.kind)
    return Hit(
        call.line, message, severity="" if is_sure else "warning", cure=near and f"Write `{near}`, if that is meant."
    )


def _is_plainly_a_call(subject: Subject, call: SkillCall, is_qualified: bool) -> bool:
    """With no history to go by, `/name` may be a route, and "the read-only agent" a description."""
    line = subject.main.line(call.line)
    if call.manner in ("tool", "preload") or is_qualified:
        return True
    if call.is_slashed:
        said = re.search(rf"/{call.name}[`*]* (?:skill|command)", line)
        is_ordered = call.manner != "mention" and "-" in call.name and not _A_ROUTE.search(line)
        return bool(subject.project) and bool(said or is_ordered)
    is_quoted = re.search(rf"[`*\"]{re.escape(call.name)}[`*\"]", line)
    return call.manner == "order" and bool(is_quoted or re.search(rf"\bthe {re.escape(call.name)} ", line))


def _was_removed(subject: Subject, call: SkillCall) -> bool:
    name, project = call.name.replace(":", "/"), subject.workspace.files_of(subject.project)
    places = [f"agents/{name}.md"] if call.kind == "agent" else [f"skills/{name}/SKILL.md", f"commands/{name}.md"]
    is_a_route = call.is_slashed and "-" not in name and "/" not in name and call.manner == "mention"
    return not is_a_route and any(project.once_ending_in(f".claude/{place}") for place in places)


RULES = (broken_call,)

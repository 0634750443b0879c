"""Whether anyone can start it, and whether it can finish where it runs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from abstract.hosts.claude import built_ins
from abstract.review import graph, passages
from abstract.review.bundle import line_around, line_at
from abstract.review.rule import HOST, INVOKED, Hit, header, rule
from abstract.review.subject import Subject

_WAITS = re.compile(
    r"(?i)\b(?:(?:wait|pause|stop and wait) (?:for|until) (?:the |their |explicit )*"
    r"(?:user|human|confirmation|approval|answer|reply)|(ask the user|confirm with the user|prompt the user))\b"
)
_NOT_FORKED = "Remove `context: fork`, or take the answer as an argument and end by reporting what is missing."


@rule(
    "unreachable",
    "error",
    summary="Neither the user nor the model may invoke it, and an agent cannot preload it.",
    cure="Remove `user-invocable: false` to type it, or `disable-model-invocation` to let the model use it.",
    source=HOST,
    costs={"structure": 0.5, "structural_integrity": 0.5},
    failing=header("user-invocable: false", "disable-model-invocation: true"),
    passing=header("user-invocable: false"),
    kinds=INVOKED,
)
def unreachable(subject: Subject) -> Iterator[Hit]:
    if subject.header.text("user-invocable").lower() in ("false", "no", "off", "0") and not subject.model_invoked:
        callers = subject.workspace.callers(subject.component)
        message = "`user-invocable: false` with `disable-model-invocation: true` lets nobody invoke it"
        if callers and all(caller.manner == "file" for caller in callers):
            yield Hit(subject.line_of("user-invocable"), f"{message}; it is only read as a file", severity="note")
        elif needing := graph.named(caller for caller in callers if caller.needs_the_model):
            cure = f"Remove `disable-model-invocation`, since it is called by {needing}."
            yield Hit(subject.line_of("disable-model-invocation"), message, cure=cure)
        else:
            yield Hit(subject.line_of("user-invocable"), message)


@rule(
    "hides-built-in",
    "warning",
    summary="It has the name of one of Claude Code's own commands, so typing that name no longer runs the built-in "
    "one.",
    cure="Rename it.",
    source=HOST,
    costs={"name": 1, "structural_integrity": 0.1},
    failing={"../clear/SKILL.md": header("description: Clears the cache.")},
    passing={"../clear-cache/SKILL.md": header("description: Clears the cache.")},
    kinds=INVOKED,
    portable="off",
)
def hides_built_in(subject: Subject) -> Iterator[Hit]:
    name = subject.component.name
    is_installed = (
        subject.component.scope != "path" or os.path.basename(os.path.dirname(subject.bundle.root)) == "skills"
    )
    if name in built_ins.COMMANDS and is_installed and not subject.component.misplaced:
        callers = graph.named(subject.workspace.callers(subject.component))
        cure = f"Rename it, and correct its callers: {callers}." if callers else ""
        yield Hit(subject.line_of("name"), f"`/{name}` runs this in place of Claude Code's own command", cure=cure)


@rule(
    "fork-asks",
    "error",
    summary="It asks the user something under `context: fork`, where nobody can answer. Naming the question tool is"
    ' an error, and a plain "ask" is a warning.',
    cure=_NOT_FORKED,
    source=HOST,
    costs={"error_handling": 0.5, "structure": 0.3, "structural_integrity": 0.2},
    failing=header("context: fork") + "\nShow the order, and wait for the user to confirm.",
    passing=header("context: fork") + "\nMerge in the order given, and report it.",
    kinds=INVOKED,
)
def fork_asks(subject: Subject) -> Iterator[Hit]:
    if subject.header.text("context") != "fork":
        return
    text, start, tool = subject.main.text, subject.main.body_offset, built_ins.QUESTION_TOOL
    found = [(m.start(), f"`{tool}` is not available", "") for m in re.compile(tool).finditer(text, start)]
    found += [(m.start(), "nobody can answer", "warning" if m[1] else "") for m in _WAITS.finditer(text, start)]
    for at, why, severity in sorted(found, key=lambda each: each[2]):
        is_aware = re.search(r"(?i)\bfork|unavailable|not available|cannot|can't", line_around(text, at))
        if not is_aware and not passages.denies(passages.before(text, at)):
            yield Hit(line_at(text, at), f"this asks the user, but under `context: fork` {why}", severity=severity)
            return
    if tool in str(subject.header.values.get("allowed-tools")):
        yield Hit(
            subject.line_of("allowed-tools"), f"`{tool}` is not available under `context: fork`", severity="warning"
        )


@rule(
    "agent-without-fork",
    "warning",
    summary="`agent:` is ignored without `context: fork`, so the skill runs in the main conversation.",
    cure="Add `context: fork`, or remove `agent:`.",
    source=HOST,
    costs={"structure": 0.3, "structural_integrity": 0.15},
    failing=header("agent: Explore"),
    passing=header("context: fork", "agent: Explore"),
    kinds=INVOKED,
)
def agent_without_fork(subject: Subject) -> Iterator[Hit]:
    if (agent := subject.header.text("agent")) and subject.header.text("context") != "fork":
        yield Hit(subject.line_of("agent"), f"Claude Code ignores `agent: {agent[:60]}` without `context: fork`")


RULES = (unreachable, hides_built_in, fork_asks, agent_without_fork)

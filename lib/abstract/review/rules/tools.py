"""The tools that it names, and the grants that its inline shell needs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from abstract.hosts.claude import built_ins, grants
from abstract.review import passages
from abstract.review.bundle import line_at
from abstract.review.rule import HOST, INVOKED, Hit, header, rule
from abstract.review.subject import Subject
from abstract.skill.substitution import INLINE_SHELL, has_inline_shell

_KEYS = {True: ("tools", "disallowedTools"), False: ("allowed-tools", "disallowed-tools")}
_EFFECTS = {"tools": "the agent goes without", "allowed-tools": "nothing is approved for"}
_MAX_COMMANDS = 50


@rule(
    "unknown-tool",
    "warning",
    summary="A tool's name is in the wrong case, or is another host's. An agent that is left with no tool is refused, "
    "which is an error. A retired name that costs nothing is a note.",
    cure="Use Claude Code's names, such as `Read`, `Grep` and `Bash`, or `mcp__server__tool`.",
    source=HOST,
    costs={"dependencies": 0.5, "structural_integrity": 0.15},
    failing={"../../agents/clerk.md": header("name: clerk", "tools: read, grep")},
    passing={"../../agents/clerk.md": header("name: clerk", "tools: Read, Grep")},
    portable="off",
)
def unknown_tool(subject: Subject) -> Iterator[Hit]:
    for key in filter(subject.header.values.get, _KEYS[subject.kind == "agent"]):
        names = list(dict.fromkeys(each.partition("(")[0] for each in grants.rules(subject.header.values[key])))
        meant = {name: built_ins.tool_meant(name) for name in names if not built_ins.is_tool(name)}
        if not meant:
            continue
        shown = ", ".join(f"`{name}`" for name in [*meant][:5]) + f" and {len(meant) - 5} more" * (len(meant) > 5)
        message, severity = f"Claude Code has no tool called {shown}", ""
        if key == "tools" and len(meant) == len(names):
            message, severity = f"{message}, so it refuses to start the agent", "error"
        elif all(tool in names or name in built_ins.UNMISSED for name, tool in meant.items()):
            severity = "note"
        else:
            message += f", so {_EFFECTS.get(key, 'nothing is denied for')} {'them' if len(meant) > 1 else 'it'}"
        known = {name: tool for name, tool in meant.items() if tool and tool not in names}
        cure = (
            f"Write {', '.join(f'`{tool}`' for tool in dict.fromkeys(known.values()))}."
            if len(known) == len(meant)
            else ""
        )
        cure = "Remove it." if severity == "note" else cure
        line = subject.line_of(key)
        edit = _renamed(subject, line, known) if len(known) == len(meant) else None
        yield Hit(line, message, severity=severity, cure=cure, scale=0.1 if severity == "note" else 1, edit=edit)


def _renamed(subject: Subject, line: int, tools: dict[str, str]) -> tuple[str, str]:
    """The key's lines as they are, and with the host's names."""
    end = min(
        (other for other in subject.header.key_lines.values() if other > line), default=subject.header.body_line - 1
    )
    old = "\n".join(subject.main.outline.lines[line - 1 : end - 1])
    return old, re.sub(r"\([^)]*\)|[\w/-]+", lambda word: tools.get(word[0], word[0]), old)


@rule(
    "ungranted-shell",
    "error",
    summary="An inline shell command needs approval, which neither `allowed-tools` nor the settings give, so the load "
    "is aborted. It runs even in a fenced example. Commands that only read, such as `git status`, need none.",
    cure="Grant it in `allowed-tools`.",
    source=HOST,
    costs={"dependencies": 0.5, "structure": 0.3, "structural_integrity": 0.35},
    failing="The pages: !`qpdf --show-npages a.pdf`",
    passing=header("allowed-tools: Bash(qpdf *)") + "\nThe pages: !`qpdf --show-npages a.pdf`",
    kinds=INVOKED,
    portable="off",
)
def ungranted_shell(subject: Subject) -> Iterator[Hit]:
    text = subject.main.text
    if "!" not in text or not has_inline_shell(text):
        return
    granted = [*grants.rules(subject.header.values.get("allowed-tools")), *subject.workspace.granted(subject.project)]
    if grants.approves_all(granted):
        return
    refused = []
    for match in islice(INLINE_SHELL.finditer(text, subject.main.body_offset), _MAX_COMMANDS):
        if passages.before(text, match.start()).count("`") % 2 == 0:  # or the `!` merely ends a code span
            command = match[0].strip("`").removeprefix("!").strip("`\n")
            if grants.cannot_be_checked(command):
                message = "only a grant of all `Bash` covers the `$(…)` in this inline command, so the load is aborted"
                yield Hit(line_at(text, match.start()), message, cure="Split it in two, or move it into a script.")
                return
            refused += [(line_at(text, match.start()), step) for step in grants.unapproved(command, granted)]
    if not refused:
        return
    line, step = refused[0]
    needed = ", ".join(f"`{each}`" for each in dict.fromkeys(grants.rule_for(step) for _, step in refused[:8]))
    cure = f"Add {needed} to `allowed-tools`, or have the model run it."
    if not subject.main.outline.prose[line - 1] and not subject.main.line(line).startswith("```!"):
        cure = f"It runs even in a code block. If it is only an example, move it to a reference file. Otherwise: {cure}"
    more = f", as {len(refused) - 1} more do" * (len(refused) > 1)
    yield Hit(
        line, f"`{' '.join(step.words)[:80]}` runs at load with no grant{more}, so the load is aborted", cure=cure
    )


RULES = (unknown_tool, ungranted_shell)

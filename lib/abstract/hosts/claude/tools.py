"""Claude Code's tools: what each one does, and what its input and result mean."""

from __future__ import annotations

import os
import re

from abstract.hosts.claude import messages
from abstract.loose_json import Record, mapping, number, string
from abstract.session import Action, Call, FileEdit, PatchHunk

SHELL, SKILL, AGENT = "Bash", "Skill", "Agent"
LOOKING = ("Read", "Glob", "Grep")
NAME_KEYS = {SKILL: "skill", AGENT: "subagent_type"}

SHELL_TOOLS = frozenset({SHELL, "PowerShell"})
SKILL_TOOLS = (SKILL, "SlashCommand")
AGENT_TOOLS = (AGENT, "Task")
QUESTION_TOOLS = ("AskUserQuestion", "EnterPlanMode", "ExitPlanMode")
ACTIONS: dict[str, Action] = {
    **dict.fromkeys(SHELL_TOOLS, "shell"),
    **dict.fromkeys(SKILL_TOOLS, "skill"),
    **dict.fromkeys(AGENT_TOOLS, "agent"),
    **dict.fromkeys(QUESTION_TOOLS, "ask"),
    **dict.fromkeys(("Glob", "Grep"), "search"),
    **dict.fromkeys(("Edit", "MultiEdit", "NotebookEdit"), "edit"),
    "Read": "read",
    "Write": "write",
}
_LINE_NUMBER = re.compile(r"(?m)^ *\d+(?:\t|→|$)")
_SUBJECTS = ("command", "file_path", "path", "url", "subagent_type", "skill")


def call(tool: str, given: Record, event: str = "", time: float = 0.0) -> Call:
    """A call that has no result yet."""
    path = string(given.get("file_path") or given.get("path") or given.get("url"))
    return Call(event, time, ACTIONS.get(tool, "other"), tool, given, _subject(tool, given), path)


def file_edit(given: Record, result: Record, cwd: str) -> FileEdit:
    """The host leaves out the earlier text of a file over about 10 KB."""
    before = "" if result.get("type") == "create" else string(result.get("originalFile")) or None
    after = result.get("content", given.get("content"))
    return FileEdit(
        path=os.path.join(cwd, string(given.get("file_path") or given.get("notebook_path"))),
        before=before,
        after=after if isinstance(after, str) else None,
        replacements=_replacements(given, result),
        patch=list(map(_hunk, messages.blocks(result.get("structuredPatch")))),
    )


def unnumbered(output: str) -> str:
    """A file's text, from what a read showed of it."""
    return _LINE_NUMBER.sub("", output)


def answers(result: Record) -> tuple[tuple[str, str], ...]:
    return tuple((question, string(answer)) for question, answer in mapping(result.get("answers")).items())


def _subject(tool: str, given: Record) -> str:
    for key in _SUBJECTS:
        if isinstance(subject := given.get(key), str):
            return subject if key == "command" else f"{tool} {subject}".rstrip()
    return tool.rstrip()


def _replacements(given: Record, result: Record) -> list[tuple[str, str, bool]]:
    """The result's strings are those that were used, after the host has matched quotes or the user has amended them."""
    steps = messages.blocks(given.get("edits")) or [given]
    if "newString" in result:
        steps = [{**given, "old_string": result.get("oldString"), "new_string": result["newString"]}]
    return [
        (_unix(step.get("old_string")), _unix(step["new_string"]), bool(step.get("replace_all")))
        for step in map(mapping, steps)
        if "new_string" in step
    ]


def _unix(text: object) -> str:
    return string(text).replace("\r\n", "\n")


def _hunk(hunk: Record) -> PatchHunk:
    rows = [row for row in hunk["lines"] if isinstance(row, str)] if isinstance(hunk.get("lines"), list) else []
    return PatchHunk(number(hunk.get("oldStart")), number(hunk.get("newStart")), rows)

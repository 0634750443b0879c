"""A skill's other Markdown files, as a run read them. What they give is part of the skill's text."""

from __future__ import annotations

import posixpath
import re

from abstract.hosts.claude.tools import unnumbered
from abstract.runs.records import Trace
from abstract.session import Call
from abstract.text import shell

_PRINTS = re.compile(r"""^(?:cat|sed -n ["']?1,\d+p["']?) """)


def name(base_dir: str, path: object) -> str:
    """The path from the skill's folder, if it leads to such a file; else ""."""
    if not (base_dir and isinstance(path, str) and path.endswith(".md")):
        return ""
    folder, file = (posixpath.normpath(each.replace("\\", "/")) for each in (base_dir, path))
    return file[len(folder) + 1 :] if file.startswith(f"{folder}/") and file != f"{folder}/SKILL.md" else ""


def read_by(trace: Trace, call: Call) -> dict[str, str]:
    """The text that a successful call showed, by the file's name."""
    if call.action == "read" and (file := name(trace.base_dir, call.path)):
        return {file: unnumbered(call.output.replace("\r\n", "\n"))}
    command = call.subject
    if call.action == "shell" and ".md" in command and _PRINTS.match(command):
        words = [word for step in shell.steps(_PRINTS.sub("cat ", command)) for word in step.words]
        if len(words) == 2 and (file := name(trace.base_dir, posixpath.join(trace.cwd, words[1]))):
            return {file: call.output}
    return {}

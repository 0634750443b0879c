"""What the host fills in, or runs, in a skill's text before the model sees it."""

from __future__ import annotations

import re

VARIABLE = re.compile(r"\$\{(?:CLAUDE_\w+|user_config\.\w+)\}")
INLINE_SHELL = re.compile(r"(?<!\S)!`[^`]+`|^```!\n[^`]*(?:`(?!``)[^`]*)*```", re.MULTILINE)
# Either group holds the position, and neither does where it stands for all the arguments.
ARGUMENT = re.compile(r"(?<!\\)\$(?:ARGUMENTS(?:\[(\d{1,9})\])?|(\d{1,9})(?!\w))")
# An argument or a variable as a run's text may still hold it: escaped, or left unfilled.
PLACEHOLDER = re.compile(r"\\?\$(?:ARGUMENTS(?:\[\d+\])?|\d+(?!\w))|" + VARIABLE.pattern)


def has_inline_shell(text: str) -> bool:
    return ("!`" in text or "```!" in text) and bool(INLINE_SHELL.search(text))


def argument_names(header: str | None) -> list[str]:
    """Those under `arguments:`, found without a YAML parser, which reading transcripts must not need."""
    declared = re.search(r"(?m)^arguments:((?:.|\n[ \t-])*)", header or "")
    return re.findall(r"[A-Za-z_][\w-]*", re.sub(r"\s#.*", "", declared[1])) if declared else []

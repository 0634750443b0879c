"""What can be told of a shell command from its words. Where it cannot be told, it may have written anything."""

from __future__ import annotations

import re
from collections.abc import Sequence

from abstract.text import shell

_ONLY_READS = re.compile(
    r"(?:cd|ls|cat|head|tail|wc|grep|rg|pwd|echo|printf|which|stat|file|tree|diff|cut|uniq|jq|date|sleep|true|test"
    r"|sed -n|gh (?:pr|issue|run|repo) (?:view|list|diff|checks)|git (?:status|diff|log|show|branch|add|push|fetch"
    r"|rev-parse|ls-files|blame|grep|remote)|(?:python3? [^\n]*/|sh [^\n]*/run\.sh )"
    r"(?:retrospect|record_learnings|label_stats|preview_learnings|show_worktask)\.py)(?:\s|$)"
)
_HARMLESS_REDIRECT = re.compile(r"\d?>&\d|[\d&]?> ?/dev/null")
_IN_PLACE = re.compile(r"\b(?:sed|perl)\b[^|;&\n]{0,100}? -[a-zA-Z]{0,4}i")
_FORMATS = re.compile(r"fmt\b|format|--write|--fix|\b(?:black|prettier|isort|yapf|autopep8|goimports|gofumpt|biome)\b")
_REMOVES = re.compile(r"\b(?:rm|mv|unlink|clean)\b")
_PUTS_BACK = re.compile(r"\bgit (?:checkout|restore)\b[^|;&\n]*")
_PATCHES = re.compile(r"\bgit (?:stash|apply)\b|\bpatch -|\bxargs\b")
_CARRIES = re.compile(r"\bgit (?:-C \S+ )?(?:stash (?:pop|apply)|merge|pull|rebase|cherry-pick|switch|checkout)\b")
_DESCRIBES = re.compile(r"\bgit commit\b|\bgh (?:pr|issue) ")
_FILE_NAME = re.compile(r"\s[\w./-]+\.[a-z]{1,5}(?=$|[\s;&|])")
_MANY_FILES = re.compile(r"\s[\w./-]*\*|\bxargs\b|-exec\b|\s\"?\$")
_WILDCARD = re.compile(r"\.[*+]|\[|\\[wdS]|[\d/$][cd]\b")
_WORD = re.compile(r"\w+")


def may_write(command: str) -> bool:
    plain = _HARMLESS_REDIRECT.sub("", command)
    steps = [" ".join(step.words) for step in shell.steps(plain)]
    hidden = "`" in plain or len(plain) > shell.LONGEST or any("$(" in step for step in steps)
    return hidden or ">" in plain or not all(_ONLY_READS.match(step) for step in steps)


def names(command: str, path: str) -> bool:
    name = path.rpartition("/")[2]
    return name in command and bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])", command))


def only_rewrites(command: str) -> bool:
    """Whether it reshapes text that is there, as against making new text."""
    return bool(_FORMATS.search(command) or _IN_PLACE.search(command))


def formats(command: str) -> bool:
    return bool(_FORMATS.search(command))


def carries(command: str) -> bool:
    """Whether it has git bring text from elsewhere, which makes the agent its carrier and not its author."""
    return bool(_CARRIES.search(command))


def replaces(command: str, path: str) -> bool:
    """Whether it has git overwrite the file, which leaves no trace in git's log of HEAD."""
    return any(names(step, path) or step.rstrip().endswith(" .") for step in _PUTS_BACK.findall(command))


def casts_doubt(command: str, path: str) -> bool:
    """Whether it is likely enough to have changed the file that a change cannot be put down to the user for sure."""
    aimed = names(command, path) and not _DESCRIBES.search(command)
    return aimed or bool(_IN_PLACE.search(command) or _PATCHES.search(command)) or "--fix" in command


def removes(command: str, path: str) -> bool:
    """Whether it could have removed or moved the file: by its name, a folder's, or a pattern."""
    aimed = "*" in command or "clean" in command or any(names(command, part) for part in path.split("/"))
    return aimed and bool(_REMOVES.search(command))


def aims_at(command: str, path: str) -> bool:
    """Whether it names the file, other than to describe it, or edits in place and is not aimed at other files."""
    if not _IN_PLACE.search(command):
        return names(command, path) and not _DESCRIBES.search(command)
    return names(command, path) or not _FILE_NAME.search(command) or bool(_MANY_FILES.search(command))


def spells(command: str, path: str, old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether the command itself holds the words by which `old` became `new`, as `sed -i` and a heredoc do."""
    if not aims_at(command, path):
        return False
    in_place = _IN_PLACE.search(command)
    before, after = set(_WORD.findall("\n".join(old))), set(_WORD.findall("\n".join(new)))
    said = set(_WORD.findall(re.sub(r"\\[nt]", " ", command.replace(path, " "))))
    if in_place and not before - after <= said and not _WILDCARD.search(command):
        return False  # it could not have taken those words out
    return after - before <= said if after - before else bool(in_place and (before - after) & said)


def mentioned(command: str) -> list[str]:
    """The words that could be paths."""
    found = re.findall(r""""([^"\n]{1,300})"|'([^'\n]{1,300})'|([^\s"'<>|;&()=]{1,300})""", command[:20_000])
    return list(dict.fromkeys("".join(groups) for groups in found))

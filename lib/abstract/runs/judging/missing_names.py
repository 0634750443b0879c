"""Failed calls whose file, tool, agent type or skill the text names, and what the text says around a name."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from abstract import skill_names
from abstract.runs import marks
from abstract.runs.judging import shell_errors, shown
from abstract.runs.records import Mark, Trace
from abstract.session import Call
from abstract.text import markdown, shell

_UNKNOWN = {
    marks.UNKNOWN_TOOL: re.compile(r"No such tool available: ([\w-]+)"),
    marks.UNKNOWN_AGENT: re.compile(r"Agent type '([^'\n]+)' not found"),
    marks.UNKNOWN_SKILL: re.compile(r"Unknown (?:skill|slash command): ([\w:-]+)|Skill (\S+) cannot be used with"),
}
_KIND_WORDS = re.compile(r"(?i)tool|agent|skill|task|command|dispatch|delegate|launch|invoke|[`*\"'/]")
_NOUN = re.compile(r"(?i)\b(?:sub-?)?(agent|skill)")
_MISTAKEN_FOR = {marks.UNKNOWN_AGENT: "skill", marks.UNKNOWN_SKILL: "agent"}
_NO_FILE = re.compile(r"(?i)does not exist|no such file(?! or directory, posix_spawn)|status code 404|404 not found")
_PATH = re.compile(r"[\w.~@:/+-]+")
_MAY_BE_ABSENT = re.compile(
    r"(?i)\b(?:if|when|whether|unless|where|whichever)\b[^\n]{0,120}?"
    r"\b(?:(?:exists?|present|available|installed|missing|found|absent|fails?|(?:has|have|there is) one)\b"
    r"|(?:has|have|there is|uses) (?:an? |no )?`)|\bif any\b"
    r"|\b(?:optional(?:ly)?|otherwise|fall ?back|may not|might not|look for|check for|such as|for example|e\.g\b)"
    r"|\b(?:check|verify|confirm|see)\b[^\n]{0,80}?\b(?:if|whether|exists?|installed|available)\b"
    r"|存在|如有|あれば|있으면|\bvorhanden|\bs[ie](?:'il)? (?:exist|hay)|если есть|существует"
)
_IF_NOT = re.compile(r"(?i)\b(?:if|otherwise)\b.{0,80}(?:\bnot?\b|n't|missing|fail)")
_ITEM = re.compile(r"(?:[-*+|]|\d+[.)]) ")
_NO_INPUT = re.compile(r"(?i)\b(?:create|write|save|append|generate|output|store|record|log|update|never|any)s?\b")
# Many projects lack these, and a skill that says to read one is not wrong for that.
_CUSTOMARY = re.compile(
    r"(?i)(?:readme|claude(?:\.local)?|agents|contributing|changelog|license|todo|memory)(?:\.\w+)?|package\.json"
    r"|pyproject\.toml|cargo\.toml|go\.mod|makefile|requirements\.txt|tsconfig\.json|settings(?:\.local)?\.json|\.[\w.]+"
)


def blame(trace: Trace, index: int) -> Mark | None:
    """The mark for a failed call to any tool but the shell, if the text led to it."""
    call, later = trace.calls[index], [call for call in trace.calls[index + 1 :] if call.status == "ok"]
    for kind, pattern in _UNKNOWN.items():
        if match := pattern.search(call.output):
            return _unknown(trace, call, kind, match[1] or match[2], later)
    if call.path and _NO_FILE.search(call.output):
        return missing_file(trace, index, call.path, shell_errors.gist(call.output))
    return None


def missing_file(trace: Trace, index: int, path: str, error: str) -> Mark | None:
    lines, name = trace.text.split("\n"), shell.basename(path)
    named = [
        (row, word)
        for row, line in enumerate(lines)
        if name and name in line
        for word in (word.lstrip("@").rstrip(".:") for word in _PATH.findall(line))
        if _leads_to(trace, word, path)
    ]
    later = [call for call in trace.calls[index + 1 :] if call.status == "ok"]
    made = any(call.action == "write" and shell.basename(call.subject) == name for call in later)
    if not named or made or name in trace.inserted or any(may_be_absent(lines, row, row + 1) for row, _ in named):
        return None
    row, word = named[0]
    if not is_bundled(trace, path) and (
        _CUSTOMARY.fullmatch(word) or any(_is_no_input(lines[row], name) for row, _ in named)
    ):
        return None
    stem = name.partition(".")[0].lower() or name
    fix = next((call for call in later if call.action == "read" and stem in shell.basename(call.subject).lower()), None)
    return marks.make(
        marks.MISSING_FILE,
        f"{shell_errors.ABSENT} {name}",
        shown.error(trace, error if name in error else f"{word}: {error}"),
        quote=lines[row],
        line=row + 1,
        call=trace.calls[index].subject,
        fix=fix.subject if fix else "",
        error=error,
        cause=shell_errors.ABSENT,
        culprit=relative(trace, word),
    )


def may_be_absent(lines: Sequence[str], start: int, end: int) -> bool:
    """Whether the words on these lines, leading up to them or just after them allow for something not being there."""
    fence = next((fence for fence in markdown.fences(lines) if fence.start <= start < fence.end), None)
    top, bottom = (fence.start - 1, fence.end) if fence else (start, end)
    above = [line.strip() for line in lines[max(top - 12, 0) : top] if line.strip()]
    if fence:
        lead = above[-1:] + [line for line in lines[start - 1 : start] if line.lstrip().startswith("#")]
    else:  # the line or heading that opens the list
        lead = [line for line in above if line.endswith(":") or not _ITEM.match(line)][-1:]
        lead = [line for line in lead if line.endswith(":") or line.startswith("#")]
    below = [line for line in lines[bottom : bottom + 2] if _IF_NOT.search(line[:500])]
    return any(_MAY_BE_ABSENT.search(line) for line in (*lead, *lines[start:end], *below))


def is_bundled(trace: Trace, path: str) -> bool:
    """Whether the path is in the skill's own folder, or in that of a plugin."""
    path, folder = _slashed(path), _slashed(trace.base_dir)
    plugin = folder.rpartition("/skills/")[0]
    own = (folder, *([plugin] if plugin and ":" in trace.skill and plugin != _slashed(trace.cwd) else []))
    return bool(folder and path.startswith(tuple(f"{root}/" for root in own))) or bool(
        re.search(r"\.(?:claude|agents|codex)/(?:skills|plugins|commands|agents|scripts)/", path)
    )


def relative(trace: Trace, path: str) -> str:
    return path.removeprefix(f"{trace.base_dir}/") if trace.base_dir else path


def _unknown(trace: Trace, call: Call, kind: str, name: str, later: Sequence[Call]) -> Mark | None:
    lines = trace.text.split("\n")
    pattern = re.compile(rf"(?<![\w:-]){re.escape(name)}(?![\w-]|:\w)")
    # A name such as `reviewer` is also a word, so the line must be speaking of a name.
    rows = [row for row, line in enumerate(lines) if pattern.search(line)]
    row = next((row for row in rows if not (name.isalpha() and name.islower()) or _KIND_WORDS.search(lines[row])), None)
    if row is None or name in trace.inserted or may_be_absent(lines, row, row + 1):
        return None
    if {word.lower() for word in _NOUN.findall(lines[row])} == {_MISTAKEN_FOR.get(kind)}:
        return None  # the text said what it is, and the model used it as something else
    subjects = [value for value in call.input.values() if isinstance(value, str)]
    alike = [other for other in later if any(value in other.input.values() for value in subjects)]
    fix = next(iter(alike or [other for other in later if skill_names.bare(name) in other.subject]), None)
    return marks.make(
        kind,
        name,
        shell_errors.gist(call.output),
        quote=lines[row],
        line=row + 1,
        call=call.subject,
        fix=fix.subject if fix else "",
        error=shell_errors.gist(call.output),
        culprit=name,
    )


def _is_no_input(line: str, name: str) -> bool:
    """The line has the file made, or gives it as one of several."""
    before, _, after = line.partition(name)
    return bool(_NO_INPUT.search(before) or re.search(r"\bor \S*$", before[-200:]) or re.match(r"\W{1,3}or\b", after))


def _leads_to(trace: Trace, word: str, path: str) -> bool:
    if "." not in word and "/" not in word:
        return False
    if word == path or (word.startswith("~/") and path.endswith(word[1:])):
        return True
    places = {posixpath.normpath(posixpath.join(_slashed(root), word)) for root in (trace.base_dir, trace.cwd) if root}
    return posixpath.normpath(_slashed(path)) in places


def _slashed(path: str) -> str:
    return path.replace("\\", "/")

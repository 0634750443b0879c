"""The commands that a skill's text gives, and whether a command that the model ran is one of them."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from abstract.text import markdown, shell
from abstract.text.shell import Step

BLANK = "\0"  # stands for whatever the model was to fill in

_SHELLS = {*markdown.TYPED_AT_A_SHELL, *markdown.WINDOWS_SHELLS, "fish", "shell-session", "terminal", "text"}
_PLACEHOLDER = re.compile(
    r"<(?![<(\s])[^<>\n]{1,80}(?<!\s)>|\{\{[^{}\n]{1,80}\}\}|\$\{[^{}\n]{1,80}\}|\$\w+|\$[@*]|%\w{2,}%"
    r"|(?<!@)\{[\w .|-]{1,80}\}|(?<![\w.\]])\[(?![\s\[-])[\w .|/-]{1,80}\]|(?<![\w./}>])\.\.\.(?![\w.])|…"
    r"|/?\bpath/to/[\w./-]*|\b(?:your|my)[_-][\w-]+|\bYYYY[-MD]*"
)
_OPTIONAL_FLAG = re.compile(r"\[(--?[\w-]+)[^\[\]\n]{0,80}\]")
_CAPITALS = re.compile(r"(?<![\w$-])(?!HEAD\b|EOF\b)[A-Z][A-Z_]{2,}(?![\w=]|\.md)")
_APOSTROPHE = re.compile(r"(?<=[a-z])'(?=(?:s|t|re|ll|ve|d|m) )")
_BARE_COMMAND = re.compile(
    r"(?:\b(?:[Rr]un|[Ee]xecute):? |^ {4,}(?:\w[.)] )?|^\t|^\$ |: )(?=[a-z./~]|[A-Z_]+=\S+ [a-z])"
)
_WARNED_OFF = re.compile(
    r"(?i)(?:\b(?:never|not|don['’]t|avoid|instead of|rather than|wrong|bad|incorrect)\b|[❌✗🚫])"
    r"(?! skip| forget)[^.;,—]{0,40}$"
)
_BAD_EXAMPLE = re.compile(r"(?i)\W{0,9}(?:never|do not|don['’]t|avoid|wrong|bad|incorrect)\b[^.;,]*$|\W{0,9}[❌✗🚫]")
_MOST_OF_A_PROGRAM, _MOST_AKIN = 300, 20  # bounds on the work that an odd text can cause
_RUNNERS = ("run", "exec")
_SUBCOMMAND = re.compile(r"[a-z][a-z\d:_-]*")
_MODULE = re.compile(r"[a-z_]\w*(?:\.\w+)+")
_ITEM_MARKER = re.compile(r"^\s*(?:\d{1,2}|[a-z])[.)] (?=.*\w)(?!.*;;)")  # and not a branch of a shell's `case`


class Prescription(NamedTuple):
    """A command in the text, on the lines from `start` up to `end`, counted from 0."""

    step: Step
    start: int
    end: int

    def quote(self, text: str) -> str:
        return "\n".join(text.split("\n")[self.start : self.end])


@functools.lru_cache(maxsize=256)
def of_program(text: str, program: str) -> list[Prescription]:
    """The text's commands that run this program. Those in fences come first, as the surest."""
    return [
        Prescription(step, row + step.start, row + step.end)
        for row, snippet in (_snippets(text) if program in text else ())
        if program in snippet
        for step in _template(snippet)
        if step.program == program
    ][:_MOST_OF_A_PROGRAM]


def in_text(text: str) -> list[Prescription]:
    """All that reads like a command, whatever its program."""
    found = ((row, step) for row, snippet in _snippets(text) for step in _template(snippet))
    return [Prescription(step, row + step.start, row + step.end) for row, step in found]


def job_of(step: Step) -> str:
    """The program with its subcommands, such as `git stash pop`."""
    return " ".join((step.program, *_subcommands(step)))


def akin(text: str, step: Step) -> list[Prescription]:
    """The text's commands with this step's program and subcommand, the closest first."""
    found = [given for given in of_program(text, step.program) if same_job(given.step, step)]
    return found if len(found) < 2 else sorted(found, key=lambda given: -_closeness(given.step, step))[:_MOST_AKIN]


@functools.lru_cache(maxsize=128)
def followed(text: str, step: Step) -> Prescription | None:
    """The command of which this step is a filled-in copy: it has the subcommand and most of the flags."""
    for given in akin(text, step):
        flags = [word for word in parts(given.step.arguments) if word.startswith("-")]
        if 2 * len(set(flags).intersection(parts(step.arguments))) >= len(set(flags)):
            return given
    return None


def options(text: str, step: Step, names: Sequence[str]) -> list[Prescription]:
    """The places where the text offers one of these words by itself, as in "add `--fast`", for the step's program."""
    found = []
    for row, line in enumerate(text.split("\n")):
        for name in names:
            offered = re.search(f"`{re.escape(name)}[`= ]", line) if name in line and name[:1] == "-" else None
            if offered and not _WARNED_OFF.search(line[: offered.start()][-60:]):
                found.append(Prescription(step._replace(words=(*step.launcher, name), guarded=False), row, row + 1))
    return found[:_MOST_AKIN]


def same_job(given: Step, step: Step) -> bool:
    if given.program != step.program:
        return False
    wanted, used = _subcommands(given), _subcommands(step)
    if not wanted:
        return not used or any(not word.startswith("-") for word in given.arguments) or len(given.launcher) > 1
    if wanted[0] in _RUNNERS:
        return all(word in step.arguments for word in wanted)
    # A second word may be an example value, so it counts only against another plain word.
    return wanted[0] in step.arguments and (len(wanted) < 2 or len(used) < 2 or wanted[1] == used[1])


def parts(words: Sequence[str]) -> list[str]:
    """The words, with `--flag=value` as two."""
    return [part for word in words for part in (word.split("=", 1) if word.startswith("-") else [word])]


def fits(pattern: str, text: str) -> bool:
    """Whether the text is the pattern with its blanks filled in."""
    if BLANK not in pattern:
        return pattern == text
    first, *middle, last = pattern.split(BLANK)
    position = len(first)
    for piece in middle:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text.startswith(first) and text.endswith(last) and position <= len(text) - len(last)


def _closeness(given: Step, step: Step) -> float:
    used = parts(step.words)
    literal = [word for word in parts(given.words) if word.strip(BLANK)]
    # The model often makes a relative path absolute.
    return sum(
        1 if any(fits(word, other) or other.endswith(f"/{word}") for other in used) else -0.5 for word in literal
    )


@functools.lru_cache(maxsize=1024)  # each call is compared with each of the text's commands
def _subcommands(step: Step) -> list[str]:
    words = step.arguments[1:] if step.arguments[:1] == ("-m",) else step.arguments
    if step.program.startswith("python") and words != step.arguments and words and _MODULE.fullmatch(words[0]):
        return [words[0]]
    found = []
    for word in words[:2]:
        if not _SUBCOMMAND.fullmatch(word):
            break
        found.append(word)
    return found


@functools.lru_cache(maxsize=4096)
def _template(snippet: str) -> list[Step]:
    blanked = _PLACEHOLDER.sub(BLANK, _OPTIONAL_FLAG.sub(r"\1", _APOSTROPHE.sub("", snippet)))
    return shell.steps(_CAPITALS.sub(BLANK, blanked))


@functools.lru_cache(maxsize=32)
def _snippets(text: str) -> list[tuple[int, str]]:
    lines = text.split("\n")
    prose, found = list(lines), []
    for fence in markdown.fences(lines):
        prose[fence.start - 1 : fence.end] = [""] * (fence.end - fence.start + 1)
        lead = next((line for line in reversed(lines[max(fence.start - 3, 0) : fence.start - 1]) if line.strip()), "")
        if fence.language in _SHELLS and not _BAD_EXAMPLE.match(lead):
            code = _without_bad_examples(lines[fence.start : fence.end - fence.closed])
            found.append((fence.start, "\n".join(code)))
    return found + [(row, snippet) for row, line in enumerate(prose) if line for snippet in _in_prose(line)]


def _without_bad_examples(lines: list[str]) -> Iterator[str]:
    bad = False
    for line in lines:
        if not line.strip() or line.lstrip().startswith("#"):
            bad = bool(_BAD_EXAMPLE.match(line))
        yield "" if bad else _ITEM_MARKER.sub("", line)


def _in_prose(line: str) -> Iterator[str]:
    if "`" in line:
        for start, end in markdown.code_spans(line):
            span, before = line[start:end].strip("` "), line[max(start - 60, 0) : start]
            runnable = " " in span or shell.SCRIPT.search(span) or before.lower().endswith(("run ", "running "))
            if runnable and not _WARNED_OFF.search(before):
                yield span
    elif (bare := _BARE_COMMAND.search(line)) and not _WARNED_OFF.search(line[: bare.start()][-60:]):
        yield line[bare.end() :].rstrip(".")

"""Split shell text into its simple commands. Lenient, because a skill's examples are often not valid shell."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

READERS = frozenset({"cat", "head", "tail", "sed", "less", "wc"})
PROBES = frozenset({"ls", "stat", "test", "[", "[[", "which", "type", "command", "find", "grep", "rg", "rm"})
# These set the scene or trim the output, and are seldom what a call is for.
INCIDENTAL = (READERS | PROBES) - {"sed", "rg", "rm"} | frozenset(
    {"cd", "echo", "printf", "true", "set", "pwd", "date", "mkdir", "sort", "uniq", "cut", "tr", "tee", "chmod"}
)

LONGEST = 20_000  # characters; the rest of a command is not read
_TOKEN = re.compile(
    r"(?P<skip>[ \t\r]+|\\\n|#[^\n]*)"
    r"|(?P<redirect>[\d&]?(?:>>?|<<?[<-]?)&?[ \t]?)"
    r"|(?P<operator>&&|\|[|&]?|[;&\n()])"
    r"""|(?P<word>(?:[^\s'"\\;&|()<>]+|\\.|'[^']*'|"(?:[^"\\]|\\[\s\S])*"|['"])+)"""
)
_QUOTED = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|\\([^\w.])""")
_QUOTED_SUBSTITUTION = re.compile(r'"(\$\([^()\n]{1,500}\))"')
_HEREDOC = re.compile(r"""(?<!<)<<-?[ \t]?\\?['"]?([A-Za-z_]\w*)""")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_TESTS = frozenset({"if", "elif", "while", "until", "!"})
_LEADERS = _TESTS | {"then", "else", "do", "{", "$", "sudo", "time", "env", "exec", "nohup", "export"}
_NO_COMMANDS = frozenset({"for", "case", "esac", "done", "fi", "}"})
_INTERPRETER = re.compile(r"python[\d.]*|py|node|bash|sh|zsh|ruby|perl|php|pwsh|deno|bun|tsx|ts-node|uv|npx|source|\.")
SCRIPT = re.compile(r"\.(?:py|[cm]?[jt]s|sh|bash|zsh|rb|pl|php|ps1)$")


class Step(NamedTuple):
    """One simple command, on the lines from `start` up to `end`, counted from 0."""

    words: tuple[str, ...]
    start: int
    end: int
    guarded: bool  # its failure is provided for: by `if`, `||` or `2>/dev/null`
    program: str = ""  # a script goes by its own name, however it is reached and whatever interprets it
    program_index: int = 0

    @property
    def launcher(self) -> tuple[str, ...]:
        """The words up to and including the program."""
        return self.words[: self.program_index + 1]

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.words[self.program_index + 1 :]


def basename(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


@functools.lru_cache(maxsize=512)  # one command is asked about for its time, for its error and as a retry
def steps(text: str) -> list[Step]:
    text = _QUOTED_SUBSTITUTION.sub(r"\1", _without_heredocs(text[:LONGEST]))
    found = [step for raw in _split(text) if (step := _identified(raw))]
    return sorted(found, key=lambda step: step.start)


def _split(text: str) -> Iterator[Step]:
    words: list[str] = []
    outer: list[tuple[list[str], int]] = []
    row = start = 0
    guarded, redirect = False, ""
    for token in _TOKEN.finditer(text + "\n"):
        kind, value = token.lastgroup, token[0]
        if kind == "redirect":
            redirect = value
        elif kind == "word" and redirect:
            guarded = guarded or (value == "/dev/null" and redirect[0] in "2&")
            redirect = ""
        elif kind == "word":
            start = start if words else row
            words.append(value if value.isalnum() else _QUOTED.sub(_unquoted, value))
        elif value == "(":
            outer.append((words, start))
            words = []
        elif kind == "operator":
            yield Step(tuple(words), start, row + 1, guarded or value == "||")
            words, start = outer.pop() if value == ")" and outer else ([], row)
            guarded, redirect = False, ""
        row += value.count("\n")


def _identified(step: Step) -> Step | None:
    """The step without its keywords, wrappers and assignments, and with its program."""
    words, index = step.words, 0
    while index < len(words):
        if words[index] == "timeout":
            index += 1
        elif words[index] not in _LEADERS and not _ASSIGNMENT.match(words[index]):
            break
        index += 1
    if index >= len(words) or words[index] in _NO_COMMANDS:
        return None
    guarded, words = step.guarded or not _TESTS.isdisjoint(words[:index]), words[index:]
    position = _program_index(words)
    name = basename(words[position])
    program = "python" if name.startswith("python") and _INTERPRETER.fullmatch(name) else name
    return Step(words, step.start, step.end, guarded, program, position)


def _unquoted(match: re.Match[str]) -> str:
    return match[1] or match[2] or match[3] or ""


def _without_heredocs(text: str) -> str:
    if "<<" not in text:
        return text
    lines, closer = text.split("\n"), ""
    for row, line in enumerate(lines):
        if closer:
            lines[row], closer = "", "" if line.strip() == closer else closer
        elif opened := _HEREDOC.search(line):
            closer = opened[1]
    return "\n".join(lines)


def _program_index(words: tuple[str, ...]) -> int:
    for index, word in enumerate(words[:5]):
        if index and SCRIPT.search(word):
            return index
        if word in ("-c", "-m", "-e") or not (
            _INTERPRETER.fullmatch(basename(word)) or (index and (word == "run" or word.startswith("-")))
        ):
            break
    return 0

"""Find the word that an error complains of, where the text wrote it and the model copied it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from abstract.runs.judging import missing_names, shell_errors
from abstract.runs.judging.shell_errors import Symptom
from abstract.runs.records import Trace
from abstract.skill import commands
from abstract.skill.commands import BLANK, Prescription, parts
from abstract.text import shell
from abstract.text.shell import Step

_OF_A_VALUE = re.compile(r"(?i)\b(?:choice|value|format|type)\b(?<!-format)(?<!-type)")
_OF_THE_PROJECT = re.compile(r"(?i)revision|script|rule|recipe|task|matches")
_VERSION = (("--version",), ("version",), ("-v",), ("-V",))


def find(trace: Trace, index: int, step: Step, symptom: Symptom) -> Iterator[tuple[Prescription, str]]:
    """Each command of the text that is at fault, with its word."""
    only_looked = step.program in shell.READERS | shell.PROBES and step.program not in symptom.names
    if symptom.cause == shell_errors.MALFORMED or (symptom.cause == shell_errors.ABSENT and only_looked):
        return
    akin = commands.akin(trace.text, step)
    if akin and symptom.cause == shell_errors.REFUSED:
        akin += commands.options(trace.text, step, symptom.names)
    names = [name for name in _names(step, symptom) if name not in trace.inserted.split()]
    for given in akin:
        for word in filter(None, (_copied(given.step, step, name) for name in names)):
            if not _foreseen(trace, given, word, symptom) and not _strayed(trace, index, step, word, symptom):
                yield given, word


def holds(step: Step, symptom: Symptom) -> bool:
    """Whether the step has a word that the error complains of."""
    return any(_refers(name, word) for name in _names(step, symptom) for word in _pieces(step))


def _names(step: Step, symptom: Symptom) -> list[str]:
    words, said = parts(step.words), symptom.line.split()
    values = [word for flag, word in zip(words, words[1:]) if flag.startswith("--") and word.isalpha() and word in said]
    names = [*symptom.names, *values]
    if _OF_A_VALUE.search(symptom.line):  # the flag is named too, but it is its value that is wrong
        return [name for name in names if name in words and not name.startswith("-")] or names
    return names


def _copied(given: Step, step: Step, name: str) -> str:
    used = [word for word in _pieces(step) if _refers(name, word) or ("$" in word and word.endswith(name))]
    for word in _pieces(given):
        tail = word.rpartition(BLANK)[2]
        if BLANK not in word:
            copies = [other for other in used if other == word or other.endswith(f"/{word.removeprefix('./')}")]
        else:  # a blank folder is the model's to get right, unless it holds the script or stayed a variable
            copies = [o for o in used if tail[:1] == "/" and o.endswith(tail) and ("$" in o or word in given.launcher)]
        if copies:
            return word
    return ""


def _pieces(step: Step) -> list[str]:
    """Whatever an error may single out: a word, an item of a list, or one of several short flags."""
    words = parts(step.words)
    items = [item for word in words if "," in word and " " not in word for item in word.split(",")]
    letters = [f"-{letter}" for word in words if re.fullmatch(r"-\w{2,4}", word) for letter in word[1:]]
    return [*words, *items, *letters]


def _refers(name: str, word: str) -> bool:
    if name == word or (word.startswith("--") and name.lstrip("-") == word[2:]):
        return True
    return ("/" in word or "." in word) and name.endswith("/" + word.removeprefix("./").removeprefix("~/"))


def _foreseen(trace: Trace, given: Prescription, word: str, symptom: Symptom) -> bool:
    """A wrong flag is always wrong. What may be there or not is no fault if the text allows for that."""
    runs_it = word in given.step.launcher
    if (
        not runs_it
        and not word.startswith("-")
        and (word.startswith("HEAD") or shell_errors.is_circumstance(symptom.line))
    ):
        return True
    if symptom.cause != shell_errors.ABSENT and (word.startswith("-") or not _OF_THE_PROJECT.search(symptom.line)):
        return False
    if runs_it and re.search(rf"\binstall\b[^\n]{{0,80}}(?<![\w/-]){re.escape(word)}(?![\w-])", trace.text):
        return True
    probe = given.step.guarded or given.step.arguments in _VERSION
    return probe or missing_names.may_be_absent(trace.text.split("\n"), given.start, given.end)


def _strayed(trace: Trace, index: int, step: Step, word: str, symptom: Symptom) -> bool:
    """The path was right, and the model had gone to another folder."""
    if symptom.cause != shell_errors.ABSENT or word[0] in f"/~{BLANK}":
        return False
    if step.program == "cd":
        moved = any("cd " in call.subject for call in trace.calls[:index])
        return moved or trace.cwd.endswith(word.rstrip("/"))
    if "/" not in word and "." not in word:
        return False
    moves = [s.arguments[0] for s in shell.steps(trace.calls[index].subject) if s.words[:-1] == ("cd",)]
    if moves and moves[-1] not in (trace.cwd, trace.base_dir) and not commands.of_program(trace.text, "cd"):
        return True
    worked = (call for call in trace.calls[:index] if call.status == "ok" and not shell_errors.find(call.output, False))
    return any(word in earlier.launcher for call in worked for earlier in shell.steps(call.subject))

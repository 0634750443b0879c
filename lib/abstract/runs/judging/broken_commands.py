"""Trace a failed shell call to the lines that prescribed it, if it is they that were wrong."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from abstract.runs import marks
from abstract.runs.judging import missing_names, retries, shell_errors, wrong_words
from abstract.runs.judging.shell_errors import Symptom
from abstract.runs.records import Mark, Trace
from abstract.skill import commands
from abstract.skill.commands import BLANK, Prescription, parts
from abstract.text import shell
from abstract.text.shell import Step

_FALLBACK = re.compile(r"""\b(?:cat|head) (\S{1,300}) 2>/dev/null \|\| echo ["']([^"'\n]{3,80})["']""")
_LEAST_ECHO = 15  # characters


class _Finding(NamedTuple):
    given: Prescription
    step: Step
    key: str
    error: str
    culprit: str = ""
    cause: str = ""


def blame(trace: Trace, index: int) -> Mark | None:
    call = trace.calls[index]
    command, failed = call.subject, call.status == "error"
    found = shell_errors.find(call.output, failed)
    if failed or found or "Traceback (" in call.output:
        steps = shell.steps(command)
        # A lone command that exits 0 has worked, whatever it printed.
        finding = next(_findings(trace, index, steps, found), None) if failed or len(steps) > 1 else None
        if finding:
            return marks.make(
                marks.BROKEN_COMMAND,
                finding.key,
                finding.error,
                quote=finding.given.quote(trace.text),
                line=finding.given.start + 1,
                call=command,
                fix=retries.fix(trace, index, finding.step, finding.culprit),
                error=finding.error,
                cause=finding.cause,
                culprit=missing_names.relative(trace, finding.culprit.rpartition(BLANK)[2]),
            )
    for path, error in _unread(command, call.output, found):
        if mark := missing_names.missing_file(trace, index, path, error):
            return mark
    return None


def _findings(trace: Trace, index: int, steps: list[Step], found: list[Symptom]) -> Iterator[_Finding]:
    """The surest first."""
    for symptom in found:
        for step in steps:
            for given, word in wrong_words.find(trace, index, step, symptom):
                names = dict.fromkeys((step.program, shell.basename(word.rpartition(BLANK)[2])))
                yield _Finding(given, step, " ".join((symptom.cause, *names)), symptom.line, word, symptom.cause)
    output = trace.calls[index].output
    suspects = [step for step in steps if step.program not in shell.INCIDENTAL] or steps
    for step in steps:
        if copied := commands.followed(trace.text, step):
            error = _broken_script(trace, index, step)
            if not error and (suspects == [step] or f"{step.program}: " in output):
                error = _misuse(trace, index, copied, step, found)
            if error:
                yield _Finding(copied, step, f"{step.program} {shell_errors.generalised(error)}", error)


def _broken_script(trace: Trace, index: int, step: Step) -> str:
    """A script that ships with the skill is part of it. The project's own scripts are the work."""
    call = trace.calls[index]
    paths = [word for word in re.split(r"""[\s"'(:]""", call.output) if word.endswith(f"/{step.program}")]
    if not any(missing_names.is_bundled(trace, path) for path in (step.launcher[-1], *paths)):
        return ""
    error = shell_errors.crash(call.output, step.program, trace.base_dir)
    if not error and call.status == "error" and retries.repaired(trace, index, step):
        error = shell_errors.gist(call.output)
    return error and f"{step.program}: {error}"


def _misuse(trace: Trace, index: int, given: Prescription, step: Step, found: list[Symptom]) -> str:
    """The command's form was refused though the model kept to it, or the command worked once its form was changed."""
    call, wanted, used = trace.calls[index], parts(given.step.arguments), parts(step.arguments)
    as_given = len(used) == len(wanted) and all(map(commands.fits, wanted, used))
    malformed = next((symptom.line for symptom in found if symptom.cause == shell_errors.MALFORMED), "")
    if malformed and (as_given or _echoes(call.output, given.quote(trace.text))):
        return malformed
    error = shell_errors.gist(call.output)
    probe = given.step.guarded or step.program in shell.PROBES
    if not as_given or call.status != "error" or probe or shell_errors.is_circumstance(error):
        return ""
    supplied = [word for pattern, word in zip(wanted, used) if BLANK in pattern or word in trace.inserted.split()]
    return error if retries.reworded(trace, index, step, supplied) else ""


def _echoes(output: str, quote: str) -> bool:
    """A parser shows the line that it could not read."""
    return any(len(line) >= _LEAST_ECHO and line in quote for line in map(str.strip, output.split("\n")))


def _unread(command: str, output: str, found: list[Symptom]) -> Iterator[tuple[str, str]]:
    """Each file that the command failed to print, with the error."""
    for symptom in found:
        if symptom.cause == shell_errors.ABSENT and symptom.line.partition(":")[0] in shell.READERS:
            yield from ((name, symptom.line) for name in symptom.names)
    for path, fallback in _FALLBACK.findall(command) if "|| echo " in command else ():
        if fallback in output.split("\n"):
            yield path.strip("\"'"), "it could not be read"

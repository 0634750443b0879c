"""Trace a failed shell call to the lines that prescribed it, if it is they that were wrong."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from abstract.runs import marks
from abstract.runs.judging import circumstances, crashes, missing_names, retries, shell_errors, shown, wrong_words
from abstract.runs.judging.shell_errors import Symptom
from abstract.runs.records import Mark, Trace
from abstract.session import Call
from abstract.skill import commands, own_plugin
from abstract.skill.commands import BLANK, Prescription, parts
from abstract.text import shell
from abstract.text.shell import Step

_LEAST_ECHO = 15  # characters


class _Finding(NamedTuple):
    given: Prescription
    step: Step
    key: str
    error: str
    culprit: str = ""
    cause: str = ""
    crash: crashes.Crash | None = None


def blame(trace: Trace, index: int) -> Mark | None:
    call = trace.calls[index]
    command, failed = call.subject, call.status == "error"
    if failed and _is_our_answer(trace, call):
        return None
    found = shell_errors.find(call.output, failed)
    if any(circumstances.hid(trace, index, symptom) for symptom in found):
        return None
    if failed or found or "Traceback (" in call.output:
        steps = shell.steps(command)
        # A lone command that exits 0 has worked, whatever it printed.
        if (failed or len(steps) > 1) and (finding := next(_findings(trace, index, steps, found), None)):
            return _mark(trace, index, finding)
    unread = (s for s in found if s.cause == shell_errors.ABSENT and s.line.partition(":")[0] in shell.READERS)
    lacking = (missing_names.missing_file(trace, index, name, s.line) for s in unread for name in s.names)
    return next(filter(None, lacking), None)


def _is_our_answer(trace: Trace, call: Call) -> bool:
    """Our own scripts exit 1 to refuse a change or to report a finding. A wrong call exits 2, and a bug 3."""
    is_ours = own_plugin.has(trace.skill) and "/scripts/run.sh" in call.subject
    return is_ours and call.output.startswith("Exit code 1\n")


def _mark(trace: Trace, index: int, finding: _Finding) -> Mark:
    crash, fix = finding.crash, retries.fix(trace, index, finding.step, finding.culprit)
    place = crash.place if crash else None
    mark = marks.make(
        marks.BROKEN_COMMAND,
        finding.key,
        f"{place.file}, line {place.line}: {crash.error}" if crash and place else shown.error(trace, finding.error),
        quote=place.source if place else finding.given.quote(trace.text),
        line=place.line if place else finding.given.start + 1,
        call=trace.calls[index].subject,
        fix=fix,
        error=finding.error,
        cause=finding.cause,
        culprit=missing_names.relative(trace, finding.culprit.rpartition(BLANK)[2]),
        traceback=crash.traceback if crash else "",
    )
    return mark._replace(file=place.file) if place else mark


def _findings(trace: Trace, index: int, steps: list[Step], found: list[Symptom]) -> Iterator[_Finding]:
    """The surest first."""
    output = trace.calls[index].output
    for symptom in found:
        for step in steps:
            for given, word in wrong_words.find(trace, index, step, symptom):
                rivals = [other for other in steps if wrong_words.holds(other, symptom)]
                if _is_the_one(step, rivals, output):
                    names = dict.fromkeys((step.program, shell.basename(word.rpartition(BLANK)[2])))
                    yield _Finding(given, step, " ".join((symptom.cause, *names)), symptom.line, word, symptom.cause)
    suspects = [step for step in steps if step.program not in shell.INCIDENTAL] or steps
    for step in steps:
        if copied := commands.followed(trace.text, step):
            crash = crashes.find(trace, index, step)
            error = f"{step.program}: {crash.error}" if crash else ""
            namesakes = [other for other in steps if other.program == step.program]
            spoke = f"{step.program}: " in output and _is_the_one(step, namesakes, output)
            if not error and (suspects == [step] or spoke):
                error = _misuse(trace, index, copied, step, found)
            if error:
                yield _Finding(copied, step, f"{step.program} {shell_errors.generalised(error)}", error, crash=crash)


def _is_the_one(step: Step, rivals: list[Step], output: str) -> bool:
    """Of the parts of a call that an error fits, it is about the one that it names, or else the first to run."""
    rivals = [other for other in rivals if other == step or other.program not in shell.INCIDENTAL]
    named = [other for other in rivals if " ".join((other.program, *other.arguments[:1])) in output]
    named = named or [other for other in rivals if f"{other.program}: " in output]
    return step not in rivals or commands.same_job((named or rivals)[0], step)


def _misuse(trace: Trace, index: int, given: Prescription, step: Step, found: list[Symptom]) -> str:
    """The command's form was refused though the model kept to it, or the command worked once its form was changed."""
    call, wanted, used = trace.calls[index], parts(given.step.arguments), parts(step.arguments)
    as_given = len(used) == len(wanted) and all(map(commands.fits, wanted, used))
    malformed = next((symptom.line for symptom in found if symptom.cause == shell_errors.MALFORMED), "")
    if malformed and (as_given or _echoes(call.output, given.quote(trace.text))):
        return shell_errors.gist(call.output) if "compile error" in malformed else malformed  # that is only a count
    error = shell_errors.gist(call.output)
    probe = given.step.guarded or step.program in shell.PROBES
    if not as_given or call.status != "error" or probe or shell_errors.is_circumstance(error):
        return ""
    supplied = [word for pattern, word in zip(wanted, used) if BLANK in pattern or word in trace.inserted.split()]
    return error if retries.reworded(trace, index, step, supplied) else ""


def _echoes(output: str, quote: str) -> bool:
    """A parser shows the line that it could not read."""
    return any(len(line) >= _LEAST_ECHO and line in quote for line in map(str.strip, output.split("\n")))

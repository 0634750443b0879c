"""The errors that one run met, each with a key that is the same for the same cause in any run."""

from __future__ import annotations

import re
from collections.abc import Sequence

from abstract.runs import marks
from abstract.runs.facts import MetError
from abstract.runs.judging import shell_errors
from abstract.runs.patterns import activity, what_worked
from abstract.runs.records import Mark, Trace
from abstract.session import Call
from abstract.text import shell

_MOST, _LINE = 8, 240
# A checker that says no has done its job, and so has a search that finds nothing.
_CHECKS = re.compile(
    r"(?i)test|lint|check|valid|verif|audit|\b(?:tsc|mypy|ruff|clippy|vet|build|fmt|diff|grep|rg|ci)\b"
)
NOT_ITS_OWN = re.compile(r"(?i)sibling tool call|cancelled: parallel|^exit code \d+$|^no output$|timed out")
_BY_A_HOOK = re.compile(r"(?i)\bhook\b")
_NO_REASON = re.compile(r"(?i)hook \S+ denied this tool\W*")
_HTTP_STATUS = re.compile(r"(?i)\b(?:http|status|error)\b\W{1,3}(4\d\d)\b")


def observe(trace: Trace, found: Sequence[Mark]) -> list[MetError]:
    blamed = {what_worked.shown(mark.call) for mark in found if mark.kind in marks.IN_THE_TEXT}
    errors: dict[str, MetError] = {}
    for index, call in enumerate(trace.calls):
        printed = call.output and (call.status != "ok" or call.action == "shell")
        if printed and len(errors) < _MOST and call.id not in trace.delegated and (met := error_in(trace.calls, index)):
            met = met._replace(blamed=met.call in blamed)
            errors[met.key] = met if met.key not in errors or (met.fix and not errors[met.key].fix) else errors[met.key]
    return list(errors.values())


def error_in(calls: Sequence[Call], index: int) -> MetError | None:
    """The call's error, unless it is the work's own failure or a slip with an editing tool."""
    call = calls[index]
    if call.status not in ("ok", "error", "denied") or not call.output or (call.status, call.action) == ("ok", "read"):
        return None
    if call.status == "ok" and not shell_errors.find(call.output, False):
        return None
    by_a_hook = is_by_a_hook(call)
    if call.action in ("ask", "edit", "write") and not by_a_hook:
        return None
    line, doing = shell_errors.gist(call.output) if call.status != "ok" else "", next(activity.of_call(call), "")
    particular = ""  # what tells this error from another of the same words
    if call.action == "shell" and not by_a_hook:
        line, step = _of_a_command(call, line)
        doing, particular = (activity.of_step(step), _unnamed_target(step, line)) if step and line else ("", "")
    elif call.action == "shell" and _NO_REASON.fullmatch(line):
        for step in _main_steps(call)[:1]:
            doing, particular = activity.of_step(step), activity.job(step)
    elif call.action in ("read", "search") and not by_a_hook:
        particular = shell.basename(call.path)  # any other file is another matter
        line = f"{particular}: {line.partition(' Note: ')[0]}"
    elif call.action in ("agent", "skill"):
        particular = call.subject
    if not line or NOT_ITS_OWN.search(line) or (not by_a_hook and shell_errors.is_circumstance(line)):
        return None
    fix = (
        what_worked.command(calls, index, doing, line)
        if call.action == "shell"
        else what_worked.other_call(calls, index)
    )
    key = marks.excerpt(f"{cause_of(line)} {particular}", 200)
    return MetError(key, marks.brief(line, _LINE), what_worked.shown(call.subject), fix, doing, call.action, False)


def is_by_a_hook(call: Call) -> bool:
    return call.status != "ok" and bool(_BY_A_HOOK.search(call.output[:200]))


def cause_of(line: str) -> str:
    """The error without what differs from run to run. A flag, a program or one plain file that it names stays."""
    names = [name for symptom in shell_errors.find(line, True) for name in symptom.names]
    kept = [shell.basename(name) for name in names if not re.search(r"[*?\[\]\d]", name) and "matches" not in line]
    bare = re.sub(r"(?:_\W*)+", "_ ", shell_errors.generalised(line)).split()
    return " ".join(dict.fromkeys([*bare[:12], *(name.lower() for name in kept[:2])]))


def _of_a_command(call: Call, gist: str) -> tuple[str, shell.Step | None]:
    """The line that complains, and the command at fault. The line is empty where this is no error to learn from."""
    symptoms = shell_errors.find(call.output, call.status != "ok")
    if call.status == "ok" and not symptoms:
        return "", None
    steps, main = shell.steps(call.subject), _main_steps(call)
    names = [name for symptom in symptoms[:1] for name in symptom.names]
    line = symptoms[0].line if symptoms else gist
    named = (step for step in steps if any(name in step.words for name in names) or f"{step.program}:" in line)
    step = next(named, None) or next(iter(main or steps), None)
    if not step or call.output.partition("\n")[2].lstrip()[:1] in ("{", "["):
        return "", None
    checking = any(_CHECKS.search(" ".join((each.program, *each.arguments[:3]))) for each in main)
    if symptoms and (not checking or any(name in call.subject for name in names)):
        looked = step.guarded or (step.program in shell.PROBES and step.program not in names)
        expected = symptoms[0].cause == shell_errors.ABSENT and looked
        return "" if expected or (call.status == "ok" and len(steps) < 2) else line, step
    if call.status == "denied":
        return line, step
    if call.status == "ok" or not main or checking or shell_errors.is_about_the_work(call.output):
        return "", None
    return line if re.search(r"(?i)error|fatal|fail|denied|not|can't", line) else "", step


def _main_steps(call: Call) -> list[shell.Step]:
    return [step for step in shell.steps(call.subject) if step.program not in shell.INCIDENTAL]


def _unnamed_target(step: shell.Step, line: str) -> str:
    """What was asked for, where the error does not say. Two addresses that are not found are two faults."""
    status, symptoms = _HTTP_STATUS.search(line), shell_errors.find(line, True)
    is_bare = any(s.cause == shell_errors.ABSENT and not any(map(_is_a_name, s.names)) for s in symptoms)
    if not status and not is_bare:
        return ""
    address = next((word for word in step.arguments if "/" in word and " " not in word), "").partition("?")[0]
    route = [part if re.fullmatch(r"[A-Za-z_.-]+", part) else "_" for part in address.rstrip("/").split("/")[-3:]]
    return " ".join(filter(None, (status and status[1], activity.job(step), address and "/".join(route))))


def _is_a_name(word: str) -> bool:
    return any(map(str.isalpha, word))

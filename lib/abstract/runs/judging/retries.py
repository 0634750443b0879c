"""Find the later call that did a failed command's job, and tell what had changed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from abstract.runs.judging import shell_errors
from abstract.runs.records import Trace
from abstract.session import Call
from abstract.skill import commands
from abstract.text import shell
from abstract.text.shell import Step

_HELP = frozenset({"--help", "help", "--version"})
_LOOKUPS = frozenset({"install", "add", "view", "show", "info", "search", "list"})
# To add or drop such a word gets round a check that was right to fail.
_STRICTNESS = re.compile(r"check|verify|strict|dry-run|-only|frozen|locked|exit-code|warn|fail|fix|write|force|update")
_REACH = 12  # calls; past that, the run has moved on
_ALIKE = 0.7


def fix(trace: Trace, index: int, failed: Step, culprit: str) -> str:
    for position, step in _retries(trace.calls, index, failed):
        command = trace.calls[position].subject
        if command == trace.calls[index].subject:  # so what came just before is what fixed it
            between = [call for call in trace.calls[index + 1 : position] if call.status == "ok"]
            return "\n".join([*(call.subject for call in between[-1:]), command])
        if not culprit.startswith("-") or culprit not in step.words:
            return command
    return ""


def reworded(trace: Trace, index: int, failed: Step, supplied: Sequence[str]) -> bool:
    """Whether changing the text's own words, and nothing else, made the command work."""
    error = trace.calls[index].output
    retry = next(_retries(trace.calls, index, failed), None)
    if not retry or shell_errors.is_about_the_work(error):
        return False
    position, step = retry
    before, after = (set(commands.parts(one.arguments)) for one in (failed, step))
    changed = {word.lstrip("-").lower() for word in before ^ after if len(word.lstrip("-")) > 1}
    if step.program != failed.program or not after.issuperset(supplied) or any(map(_STRICTNESS.search, changed)):
        return False
    flags = [word for word in after - before if word.startswith("--")]
    if before <= after and flags and all(commands.options(trace.text, step, [flag]) for flag in flags):
        return False  # the text foresaw the refusal, and says which flag gets past it
    dropped = any(word.startswith("--") for word in before - after) and commands.same_job(failed, step)
    untouched = all(map(_only_looks, trace.calls[index + 1 : position]))
    return untouched and (dropped or any(word in error.lower() for word in changed))


def repaired(trace: Trace, index: int, failed: Step) -> bool:
    """Whether the command next worked after an edit to its script, made just when the script gave this error."""
    latest, cured, error = trace.calls[index], None, shell_errors.gist(trace.calls[index].output)
    for call in trace.calls[index + 1 :]:
        described = call.subject
        if call.action in ("edit", "write") and shell.basename(described) == failed.program:
            cured = latest
        elif call.action == "shell" and failed.program in described:
            if call.status == "error":
                latest = call
            elif any(_same_purpose(failed, step) for step in shell.steps(described)):
                return cured is not None and shell_errors.gist(cured.output) == error
    return False


def worked_later(trace: Trace, index: int, failed: Step) -> bool:
    return next(_retries(trace.calls, index, failed), None) is not None


def _retries(calls: Sequence[Call], index: int, failed: Step) -> Iterator[tuple[int, Step]]:
    for position, call in enumerate(calls[index + 1 : index + 1 + _REACH], index + 1):
        if call.action == "shell" and call.status == "ok":
            steps = shell.steps(call.subject)
            hidden = shell_errors.find(call.output, False) if len(steps) > 1 else []
            if not any(symptom.cause != shell_errors.ABSENT or failed.program in symptom.line for symptom in hidden):
                yield from ((position, step) for step in steps if _same_purpose(failed, step))


def _same_purpose(failed: Step, step: Step) -> bool:
    if _asks_for_help(step):
        return False
    if step.program == failed.program:
        # Past the words that they share, or `git push` would be like `git pull`.
        one, other = (
            [word for word in a.arguments if word not in b.arguments] for a, b in ((failed, step), (step, failed))
        )
        return commands.same_job(failed, step) or _alike(one, other)
    if step.program in shell.INCIDENTAL - {"grep", "find"} or _LOOKUPS.intersection(step.arguments[:1]):
        return False
    operands = {word for word in failed.arguments if not word.startswith("-")}
    return (
        failed.program in step.arguments[:2]
        or bool(operands and operands <= set(step.arguments))
        or _alike((failed.program, *failed.arguments), (step.program, *step.arguments))
    )


def _asks_for_help(step: Step) -> bool:
    """With other flags or before an operand, `-h` means something else, as in `du -h src`."""
    flags = [word for word in step.arguments if word.startswith("-")]
    return bool(_HELP.intersection(step.words)) or (flags == ["-h"] and step.arguments[-1] == "-h")


def _alike(one: Sequence[str], other: Sequence[str]) -> bool:
    from difflib import SequenceMatcher

    first, second = (" ".join(map(shell.basename, words))[:200] for words in (one, other))
    transposed = sorted(first) == sorted(second)  # too short a word to score, as with `git lgo`
    return transposed or SequenceMatcher(None, first, second, autojunk=False).ratio() >= _ALIKE


def _only_looks(call: Call) -> bool:
    if call.action != "shell":
        return call.action in ("read", "search")
    steps = shell.steps(call.subject)
    return call.status != "ok" or all(s.program in shell.INCIDENTAL or _asks_for_help(s) for s in steps)

"""A run's outcome, and the marks behind it: from how it ended, from its calls, and from the person."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from abstract import files
from abstract.runs import marks
from abstract.runs.judging import (
    broken_commands,
    correction_phrases,
    missing_names,
    reactions,
    references,
    shell_errors,
    shown,
)
from abstract.runs.records import Mark, Outcome, Trace
from abstract.session import Call
from abstract.skill import commands
from abstract.skill.commands import Prescription
from abstract.text import shell

_INLINE_SHELL = re.compile(r'for pattern "(!`.*?`|```!.*?```)": (?:\[stderr\]\s)?', re.DOTALL)
_ERROR_TAG = re.compile(r"</?(?:tool_use_error|local-command-stderr)>")
_QUICK = shell.INCIDENTAL | {"git", "gh", "jq", "sed", "awk", "cp", "mv", "rm", "mktemp"}
_LONG_ERRANDS = frozenset({"clone", "fetch", "gc", "submodule", "download", "watch", "--watch"})
# These take as long as the work or the world needs, and no wording would shorten that.
_TAKES_ITS_TIME = re.compile(r"\b(?:wait|watch|sleep|(?:py|vi)?tests?|lint|build|checks?|ci|install)\b")
_NOTICEABLE_MS = 250  # most calls are shorter, and parsing them all would slow the reading of a history
_MOST_NOTES = 3  # of one kind that does not count


class Judgement(NamedTuple):
    outcome: Outcome
    marks: tuple[Mark, ...]
    prescribed_ms: int


def judge(trace: Trace) -> Judgement:
    if "\r" in trace.text:
        trace = trace._replace(text=files.unix_newlines(trace.text))
    prescribed_ms, slow = timing(trace)
    found = (*find(trace), *slow)
    return Judgement(marks.outcome(found), found, prescribed_ms)


def find(trace: Trace) -> list[Mark]:
    """Each once, and those that decide the outcome first."""
    found: dict[tuple[str, str], Mark] = {}
    notes: Counter[str] = Counter()
    for mark in (*_ending(trace), *_calls(trace), *reactions.find(trace), *_typed_after(trace)):
        key = (mark.signature, mark.words if mark.kind in marks.FROM_THE_PERSON else "")
        if key not in found and (mark.counts or mark.kind == marks.DOUBTFUL or notes[mark.kind] < _MOST_NOTES):
            found[key] = mark
            notes[mark.kind] += 1
        elif mark.fix and not found[key].fix:
            found[key] = found[key]._replace(fix=mark.fix)
    return sorted(found.values(), key=lambda mark: (not mark.counts, mark.kind not in marks.UNDECIDED))


def timing(trace: Trace) -> tuple[int, list[Mark]]:
    """The time spent in the text's own commands and, if that is slow, the lines that took most of it."""
    spent: dict[Prescription, int] = {}
    for call in trace.calls if trace.text else ():
        ran = call.action == "shell" and call.status in ("ok", "error") and call.duration_ms >= _NOTICEABLE_MS
        if ran and call.id not in trace.delegated and (given := _prescribed(trace, call)):
            spent[given] = spent.get(given, 0) + call.duration_ms
    total = sum(spent.values())
    slowest = Counter(spent).most_common(_MOST_NOTES) if total > marks.SLOW_MS else []
    return total, [_slow(trace, given, ms) for given, ms in slowest if 5 * ms >= total]


def _prescribed(trace: Trace, call: Call) -> Prescription | None:
    """A call has one time, so it is the skill's only if all that it runs is."""
    steps = [step for step in shell.steps(call.subject) if step.program[:1].isalnum()]
    main = [step for step in steps if step.program not in shell.INCIDENTAL] or steps[:1]
    if not call.timed and all(_is_quick(step) for step in main):
        return None  # older hosts count the wait for approval, and that is all that a quick command's time can be
    if any(_TAKES_ITS_TIME.search(" ".join(step.words[:4])) for step in main):
        return None
    found = [commands.followed(trace.text, step) for step in sorted(main, key=_is_quick)]
    return found[0] if found and all(found) else None


def _is_quick(step: shell.Step) -> bool:
    return step.program in _QUICK and _LONG_ERRANDS.isdisjoint(step.arguments)


def _slow(trace: Trace, given: Prescription, ms: int) -> Mark:
    words = (given.step.program, *given.step.arguments[:2])
    name = " ".join(word for word in words if re.fullmatch(r"\w[\w.:-]*", word) and word not in trace.inserted.split())
    summary = f"`{name}` took {ms / 1000:.0f} s"
    quote = given.quote(trace.text)
    return marks.make(marks.SLOW_COMMAND, name, summary, quote=quote, line=given.start + 1, culprit=given.step.program)


def _ending(trace: Trace) -> Iterator[Mark]:
    error = _ERROR_TAG.sub("", trace.error).removeprefix("Error: ")
    if trace.ending == "load-error":
        inline = _INLINE_SHELL.search(error)
        cause = shell_errors.gist(error[inline.end() :] if inline else error)
        summary = (
            "It failed to load: " + (f"{marks.brief(inline[1], 120)}: " if inline else "") + shown.error(trace, cause)
        )
        yield marks.make(marks.LOAD_ERROR, shell_errors.generalised(cause), summary, quote=inline[1] if inline else "")
    elif trace.ending == "api-error":
        yield marks.make(marks.API_ERROR, "", f"The API failed: {shown.error(trace, shell_errors.gist(error))}")
    elif trace.ending == "no-reply":
        yield marks.make(marks.UNFINISHED, "", "The person stopped it before any reply")
    elif trace.ending == "open":
        yield marks.make(marks.UNFINISHED, "", "The transcript ends before the run does")


def _calls(trace: Trace) -> Iterator[Mark]:
    read: dict[str, str] = {}
    for index, call in enumerate(trace.calls):
        if call.id in trace.delegated:
            continue
        if mark := _blamed(trace, index) or (read and _blamed_on_a_reference(trace, index, read)):
            yield mark
        elif call.status in ("error", "denied") and "Cancelled: parallel tool call" not in call.output[:60]:
            yield _note(trace, call)
        elif call.status == "ok" and trace.base_dir and call.output:
            read.update(references.read_by(trace, call))


def _blamed(trace: Trace, index: int) -> Mark | None:
    call = trace.calls[index]
    if trace.text and call.action == "shell" and call.status in ("ok", "error"):
        return broken_commands.blame(trace, index)
    return missing_names.blame(trace, index) if trace.text and call.status == "error" else None


def _blamed_on_a_reference(trace: Trace, index: int, read: Mapping[str, str]) -> Mark | None:
    """The file read last is the likeliest to have been followed."""
    for file in reversed(list(read)):
        if mark := _blamed(trace._replace(text=read[file]), index):
            return mark._replace(file=mark.file or file)
    return None


def _note(trace: Trace, call: Call) -> Mark:
    error = shell_errors.gist(call.output)
    kind, what = (marks.DENIED, "was denied") if call.status == "denied" else (marks.TOOL_ERROR, "failed")
    key = f"{call.tool} {shell_errors.generalised(error)}"
    error = shown.error(trace, error)
    if (code := re.match(r"Exit code \d+", call.output)) and code[0] != error:
        error += f" ({code[0]})"
    return marks.make(kind, key, f"{call.tool} {what}: {error}", call=call.subject)


def _typed_after(trace: Trace) -> Iterator[Mark]:
    if trace.route == "typed" and trace.earlier_prompt and not correction_phrases.is_command(trace.earlier_prompt):
        request = marks.excerpt(trace.earlier_prompt, 300)
        yield marks.make(marks.TYPED_AFTER, "", f"Typed after the request {shown.words(request)}", words=request)

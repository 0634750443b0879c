"""The later call that got past an error."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from abstract.runs import marks
from abstract.runs.judging import shell_errors
from abstract.runs.patterns import activity
from abstract.session import Call
from abstract.text import shell

_ALIKE = 0.6
LONGEST_CALL, _MOST_ADDED = 300, 8
_REACH = 6  # calls; past that, the run has moved on
WORD = re.compile(r"[\w.-]+")
_HEREDOC = re.compile(r"""\s*(?:"?\$\(cat )?<<-?\s*['"]?\w""")


def command(calls: Sequence[Call], index: int, doing: str, error: str) -> str:
    """The command soon afterwards that did the same job, worked, and is most like the one that failed."""
    failed = shown(calls[index].subject)
    later = (each for each in calls[index + 1 : index + 1 + _REACH] if (each.action, each.status) == ("shell", "ok"))
    worked = [each for each in later if not shell_errors.find(each.output, False)]
    if all(step.program in shell.INCIDENTAL for step in shell.steps(calls[index].subject)):  # or any look would do
        sought = re.findall(r"\w+", shell.basename(error.rpartition(": ")[2]))
        worked = [each for each in worked if all(word in each.subject for word in sought)]
    scores = {shown(each.subject): doing in activity.of_call(each) for each in worked}
    scored = [
        (likeness(failed, retry) + 0.2 * same_job, retry) for retry, same_job in scores.items() if retry != failed
    ]
    score, best = max(scored, default=(0, ""))
    return best if score >= _ALIKE else ""


def other_call(calls: Sequence[Call], index: int) -> str:
    """For a call that is no command: what the next one like it, which worked, was given besides."""
    call = calls[index]
    later = (each for each in calls[index + 1 : index + 1 + _REACH] if each.tool == call.tool and each.status == "ok")
    if call.action == "read":
        other = max((each.subject for each in later), key=lambda each: likeness(call.subject, each), default="")
        return shown(other) if other != call.subject and likeness(call.subject, other) >= _ALIKE else ""
    retry = next((each for each in later if each.subject == call.subject), None)
    if not retry:
        return ""
    before = "\n".join(map(str, call.input.values()))
    lines = (line.strip() for value in retry.input.values() if isinstance(value, str) for line in value.split("\n"))
    new = [line for line in lines if line and line not in before]
    added = [f"{key}: {value}" for key, value in retry.input.items() if key not in call.input]
    added += [line for line in new if line.startswith(("#", "<"))] or new[:2]
    return (
        "\n".join([f"{call.subject}, with this added:", *(marks.brief(line, 80) for line in added[:_MOST_ADDED])])
        if added
        else ""
    )


def likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, WORD.findall(one), WORD.findall(other)).ratio()


def shown(call: str) -> str:
    """A heredoc's text says nothing of why its command failed."""
    start, *heredoc = _HEREDOC.split(call.replace("\\\n", " ").replace("\n", " ; "), maxsplit=1)
    return marks.brief(f"{start} …" if heredoc else start, LONGEST_CALL)

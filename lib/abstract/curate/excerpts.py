"""The forms in which calls, texts, paths and times are kept: short, redacted and the same in any checkout."""

from __future__ import annotations

import functools
import posixpath
import re

from abstract import markup, redaction
from abstract.session import Call
from abstract.skill import commands
from abstract.text import shell

LONGEST_COMMAND, _PAST_THE_CUT = 240, 300
HOME = re.compile(r"/(?<![\w.]/)(?:home|Users)/[\w.-]+")  # the slash comes first, which is far quicker
_PLAIN_OPENING = re.compile(
    r"(?:cd \S+ && )?((?!for |if |while |until |timeout |env |export |sudo )"
    r"([a-z][\w-]*)(?: [\w./:-]+){0,3})(?=\s|$)"
)
_GOES_ON = re.compile(r"&&|[;\n]")


def job_of(call: Call) -> str:
    """What a call is for, such as `gh pr view`. A mere look around has its program's name."""
    return _job_of_subject(call.subject) if call.action == "shell" else call.tool


@functools.lru_cache(maxsize=1024)
def _job_of_subject(subject: str) -> str:
    # Splitting every command would take a tenth of the time, and most show their job in their first words.
    plain = _PLAIN_OPENING.match(subject)
    if plain and plain[2] not in shell.INCIDENTAL:
        return job_of_command(plain[1])
    return (
        plain[2] if plain and not _GOES_ON.search(subject, plain.end()) else job_of_command(subject[:LONGEST_COMMAND])
    )


@functools.lru_cache(maxsize=4096)
def job_of_command(command: str) -> str:
    steps = shell.steps(command)
    main = next((step for step in steps if step.program not in shell.INCIDENTAL), None)
    return " ".join(commands.job_of(main).split()[:3]) if main else steps[0].program if steps else ""


def kept(text: str, limit: int, cwd: str) -> str:
    """Redacted past the cut, so that the cut splits no secret. A skill made from it must work in any checkout."""
    text = markup.printable(redaction.redact(text[: limit + _PAST_THE_CUT]))
    text = HOME.sub("~", text.replace(f"{cwd}/", "") if len(cwd) > 1 else text)
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def relative(folder: str, path: str) -> str:
    folder, path = folder.replace("\\", "/"), path.replace("\\", "/")
    return posixpath.normpath(path[len(folder) + 1 :]) if folder and path.startswith(f"{folder}/") else path

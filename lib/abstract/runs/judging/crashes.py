"""A script that ships with a skill is part of it, so its crash is the skill's fault, at the script's own line."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from abstract.runs.judging import missing_names, retries, shell_errors
from abstract.runs.records import Trace
from abstract.text.shell import Step

_PYTHON_FRAME = re.compile(r'(?m)^ +File "(?P<path>[^"\n]+)", line (?P<line>\d+).*\n {4}(?P<source>\S.*)')
_NODE_FRAME = re.compile(r"(?m)^(?:file://)?(?P<path>\S.*\.[cm]?[jt]s):(?P<line>\d+)\n(?P<source>.*\S.*)\n\s*\^")
_START = re.compile(r'(?m)^(?:Traceback \(most|  File "|\S.*\.[cm]?[jt]s:\d+$)')
_EXCEPTION = re.compile(r"(?m)^(?:\w+\.)*(?P<type>\w*(?:Error|Exception)|StopIteration)\b(?: \[\w+\])?(?:: .*)?$")
# These tell of the machine, the network or another program, or are how a checker reports on the work.
_NOT_ITS_OWN = re.compile(
    r"OS|IO|File|Directory|Permission|Connection|Timeout|HTTP|URL|SSL|BrokenPipe|Memory|EOF|Process|Assertion|Validation"
)
_SYSTEM_CODE = re.compile(r"\[Errno |: E[A-Z]{3,}\b")


class Frame(NamedTuple):
    file: str  # from the skill's folder
    line: int
    source: str


class Crash(NamedTuple):
    error: str
    place: Frame | None = None
    traceback: str = ""


def find(trace: Trace, index: int, step: Step) -> Crash | None:
    """The project's own scripts are the work."""
    call = trace.calls[index]
    output = call.output.replace("\r\n", "\n")
    paths = [word for word in re.split(r"""[\s"'(:]""", output.replace("\\", "/")) if word.endswith(f"/{step.program}")]
    if not any(missing_names.is_bundled(trace, path) for path in (step.launcher[-1], *paths)):
        return None
    start = _START.search(output)
    traceback = output[start.start() :].strip() if start else ""
    error = shell_errors.crash(output, step.program, trace.base_dir) or _uncaught(trace, index, step, traceback)
    if error:
        return Crash(error, _place(trace, traceback), traceback)
    if call.status == "error" and retries.repaired(trace, index, step):
        return Crash(shell_errors.gist(output), _place(trace, traceback), traceback)
    return None


def _uncaught(trace: Trace, index: int, step: Step, traceback: str) -> str:
    """Such an error may also be how a script refuses bad input, which then shows in its words or in a retry."""
    raised = list(_EXCEPTION.finditer(traceback))
    if not raised or step.program not in traceback:
        return ""
    error = raised[-1][0]
    if _NOT_ITS_OWN.search(raised[-1]["type"]) or _SYSTEM_CODE.search(error):
        return ""
    supplied = set(step.arguments).difference(re.split(r"""[\s`"']""", trace.text))
    quoted = supplied.intersection(re.split(r"""[\s`"',:]+""", error))
    refused = any(not word.isdigit() for word in quoted) or retries.worked_later(trace, index, step)
    return "" if refused or shell_errors.is_circumstance(error.replace("token", "")) else error


def _place(trace: Trace, traceback: str) -> Frame | None:
    """The innermost frame that is in one of the skill's files."""
    folder = trace.base_dir.replace("\\", "/")
    for frame in [*_NODE_FRAME.finditer(traceback), *_PYTHON_FRAME.finditer(traceback)][::-1] if folder else ():
        path = frame["path"].replace("\\", "/")
        path = path if path[1:2] == ":" else posixpath.normpath(posixpath.join(trace.cwd, path))
        if missing_names.is_bundled(trace, path) and not re.search(r"/(?:site-packages|node_modules)/", path):
            return Frame(posixpath.relpath(path, folder), int(frame["line"]), frame["source"].strip())
    return None

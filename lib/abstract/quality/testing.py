"""Run the user's own test command for a skill."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from abstract import markup, redaction

_TAIL_BYTES = 4000
_TAIL_LINES = 12


class CommandResult(NamedTuple):
    passed: bool
    output: str  # the end of it, and how the command ended, if it failed


def run(command: str, folder: Path, timeout: float) -> CommandResult:
    """The command is a shell line, run in the skill's folder."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            ending = f"exit {process.wait(timeout or None)}"
        except subprocess.TimeoutExpired:
            ending = f"stopped after {timeout:g} s"
        finally:
            _stop(process)
        output.seek(max(0, output.seek(0, os.SEEK_END) - _TAIL_BYTES))
        tail = markup.printable(output.read().decode("utf-8", "replace")).strip().splitlines()[-_TAIL_LINES:]
    return (
        CommandResult(True, "")
        if process.returncode == 0
        else CommandResult(False, redaction.redact("\n".join([*tail, f"({ending})"])))
    )


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        if sys.platform == "win32":
            process.kill()
        else:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # the shell, and whatever it started
        process.wait()


Trial = CommandResult  # its name in 0.1.0

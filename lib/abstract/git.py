"""The one door to git."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from abstract import packages
from abstract.errors import AbstractError

_GIT = ("git", "--literal-pathspecs", "--no-optional-locks")


class Result(NamedTuple):
    status: int
    out: bytes
    err: str

    @property
    def text(self) -> str:
        return os.fsdecode(self.out).rstrip("\n")


def find_root(path: Path) -> Path | None:
    """The work tree that holds `path`, which need not exist. Needs neither git nor GitPython."""
    real = Path(os.path.realpath(path))
    return next((folder for folder in (real, *real.parents) if os.path.exists(folder / ".git")), None)


def attempt(root: Path, *arguments: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None) -> Result:
    """Run git in `root`, whatever comes of it. Paths among the arguments are literal, never patterns."""
    try:
        gitpython = packages.require("git")
    except ImportError:  # how GitPython reports a missing binary
        raise AbstractError("git was not found", "Install git and put it on PATH.") from None
    with contextlib.ExitStack() as stack:
        source = None
        if stdin is not None:
            import tempfile

            source = stack.enter_context(tempfile.TemporaryFile())
            source.write(stdin)
            source.seek(0)
        status, out, err = gitpython.Git(str(root)).execute(
            [*_GIT, *arguments],
            istream=source,
            env=dict(env or {}),
            with_extended_output=True,
            with_exceptions=False,
            stdout_as_string=False,
            strip_newline_in_stdout=False,
        )
    return Result(status, out, err)


def run(root: Path, *arguments: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None) -> Result:
    """As `attempt`, but a failure is an error that quotes git."""
    result = attempt(root, *arguments, stdin=stdin, env=env)
    if result.status:
        reason = " ".join((result.err or result.text).split())[:400] or f"exit code {result.status}"
        raise AbstractError(f"git {arguments[0]} failed in {root}: {reason}")
    return result


def start(root: Path, *arguments: str) -> Callable[[], Result]:
    """Begin a slow reading now, so that it works while GitPython loads. Call the result for what `run` would give."""
    import subprocess
    import threading

    done: list[Result] = []

    def read() -> None:
        with contextlib.suppress(OSError, subprocess.CalledProcessError):  # `run` tries again, and words the error
            out = subprocess.check_output(
                [*_GIT, *arguments], cwd=root, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            done.append(Result(0, out, ""))

    def result() -> Result:
        reader.join()
        return done[0] if done else run(root, *arguments)

    reader = threading.Thread(target=read)
    reader.start()
    return result

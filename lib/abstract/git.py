"""The one door to git."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from abstract import packages
from abstract._moved import keep_former_names
from abstract.errors import AbstractError

_GIT = ("git", "--literal-pathspecs", "--no-optional-locks")


class Result(NamedTuple):
    status: int
    out: bytes
    err: str

    @property
    def text(self) -> str:
        return os.fsdecode(self.out).rstrip("\n")


def attempt(
    root: Path, *arguments: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None, within: float = 0
) -> Result:
    """Run git in `root`, whatever comes of it. Paths among the arguments are literal, never patterns.

    A reading given `within` seconds does without GitPython, which a hook may not have and which takes 100 ms to load.
    """
    if within:
        import subprocess

        try:
            command = [*_GIT, *arguments]
            done = subprocess.run(command, cwd=root, input=stdin or b"", capture_output=True, timeout=within)
        except (OSError, subprocess.TimeoutExpired) as error:
            is_missing = isinstance(error, FileNotFoundError) and root.is_dir()
            return Result(1, b"", "git was not found. Install git and put it on PATH." if is_missing else str(error))
        return Result(done.returncode, done.stdout, os.fsdecode(done.stderr))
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


def run(
    root: Path, *arguments: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None, within: float = 0
) -> Result:
    """As `attempt`, but a failure is an error that quotes git."""
    result = attempt(root, *arguments, stdin=stdin, env=env, within=within)
    if result.status:
        reason = " ".join((result.err or result.text).split())[:400] or f"exit code {result.status}"
        raise AbstractError(f"git {arguments[0]} failed in {root}: {reason}")
    return result


keep_former_names(__name__)

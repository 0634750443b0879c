"""Python, git and the three packages. Nothing is installed just to look."""

from __future__ import annotations

import os
import platform
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path

from abstract import packages, paths
from abstract.doctor.check import NOTE, OK, PROBLEM, Check
from abstract.git import attempt

_OLDEST_SQLITE = (3, 24)  # the first with ON CONFLICT DO UPDATE
_USES = {"yaml": "reviews and ranking", "jsonschema": "checking what the model hands in", "git": "commits and diffs"}


def python() -> Iterator[Check]:
    yield Check(OK, f"Python {platform.python_version()} at {sys.executable}, with SQLite {sqlite3.sqlite_version}.")
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        yield Check(PROBLEM, "The store needs SQLite 3.24 or later.", "Install a newer Python.")
    if not any(map(shutil.which, (os.environ.get("ABSTRACT_PYTHON", ""), "python3", "python", "py"))):
        problem = "The commands and hooks look for `python3`, `python` or `py`, and none is on PATH."
        yield Check(PROBLEM, problem, f"Put one there, or set ABSTRACT_PYTHON to {sys.executable}.")


def git() -> Iterator[Check]:
    if version := _git_version():
        yield Check(OK, f"{version}.")
    else:
        yield Check(
            PROBLEM, "git does not run, and commits and retrospectives need it.", "Install git and put it on PATH."
        )


def libraries() -> Iterator[Check]:
    present = []
    for module, use in _USES.items():
        name, install = packages.PINS[module][0].partition("==")[0], packages.cure(module)
        if not packages.available(module):
            if os.environ.get("ABSTRACT_NO_INSTALL") == "1":
                yield Check(PROBLEM, f"{name}, for {use}, is missing, and ABSTRACT_NO_INSTALL is set.", install)
            else:
                yield Check(NOTE, f"{name}, for {use}, will be installed when it is first needed.")
        elif fault := _import_fault(module):
            private = paths.shorten(paths.state_path("packages"))
            cure = f"Delete {private}, and it is installed afresh. If it is your Python's own copy, reinstall that."
            yield Check(PROBLEM, f"{name} is there but cannot be imported ({fault}).", cure)
        else:
            present.append(name)
    if present:
        yield Check(OK, f"Ready: {', '.join(present)}.")


def _import_fault(module: str) -> str:
    if module == "git" and not _git_version():  # GitPython cannot be imported then, and the check of git says so
        return ""
    try:
        packages.require(module)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return ""


def _git_version() -> str:
    return attempt(Path(os.sep), "--version", within=10).text

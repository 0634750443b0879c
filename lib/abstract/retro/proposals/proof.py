"""Show that a new check fails on what was delivered and passes on what the user made of it."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import files, git, markup, paths, redaction
from abstract.changes.journal import Write
from abstract.errors import Refused

_SECONDS = 300
_MOST_BYTES = 2**30
_LINKED = frozenset({"node_modules", ".venv", "venv", "target", "Pods", ".build", ".gradle", ".tox"})


class CheckTrial(NamedTuple):
    """`delivered` has each cited file's text as it was delivered. `roots` hold those files and the check."""

    command: Sequence[str]
    check: Path
    writes: Sequence[Write]
    delivered: Mapping[Path, str]
    roots: Sequence[Path]


def require_wiring(check: Path, wired_in: Path, writes: Sequence[Write]) -> None:
    """Something must name the check, or the folder from which a runner collects it. A linter reads its own settings."""
    data = next((write.after for write in writes if write.path == wired_in), None)
    if data is None and not wired_in.is_file():
        raise Refused(f"{wired_in} does not exist, so it cannot run the check", "Name the file that does.")
    text = files.decode_loosely(data or files.read_bytes(wired_in))
    is_settings = wired_in == check and check.suffix not in (".sh", ".py", ".bats", ".rb") and not text.startswith("#!")
    collected = (check.suffix == ".bats" or "test" in check.name.lower()) and check.parent.name in text
    if not is_settings and (wired_in == check or not (check.name in text or collected)):
        raise Refused(f"{wired_in.name} does not run {check.name}", "Add an edit that wires the check in.")


def show(trial: CheckTrial) -> str:
    """Both runs are in a copy. Returns what the check said of the delivered text."""
    with tempfile.TemporaryDirectory() as scratch:
        copies = {root: Path(scratch, str(place), root.name) for place, root in enumerate(dict.fromkeys(trial.roots))}

        def copied(path: Path) -> Path:
            root = max((root for root in copies if path.is_relative_to(root)), key=lambda root: len(root.parts))
            return copies[root] / path.relative_to(root)

        for root, copy in copies.items():
            _copy(root, copy)
        for write in trial.writes:
            _put(scratch, copied(write.path), write.after or b"")
        home = next(copy for copy in copies.values() if copied(trial.check).is_relative_to(copy))
        blanks = {"{check}": copied(trial.check), "{file}": copied(next(iter(trial.delivered)))}
        command = [str(blanks.get(word, word)) for word in trial.command]
        code, said = _run(command, home)
        if code:
            raise Refused(f"the check fails on your corrected version too (exit {code}: {said})", "Fix the check.")
        for path, text in trial.delivered.items():
            _put(scratch, copied(path), text.encode("utf-8", "replace"))
        code, said = _run(command, home)
        if not code:
            raise Refused("the check passes on what was delivered, so it would not have caught this", "Fix the check.")
        return f"exit {code}: {said}"


def _copy(root: Path, copy: Path) -> None:
    """Dependencies are linked, since they are large and a check only reads them."""
    room = _MOST_BYTES
    for folder, names, leaves in os.walk(root):
        there = copy / os.path.relpath(folder, root)
        there.mkdir(parents=True, exist_ok=True)
        links = [name for name in names if name in _LINKED or os.path.islink(os.path.join(folder, name))]
        for name in links:
            (there / name).symlink_to(os.path.join(folder, name))
        names[:] = [name for name in names if name not in (".git", *links)]
        for path in (Path(folder, name) for name in leaves if name != ".git"):
            room -= path.stat().st_size if path.is_file() else 0
            if room < 0:
                raise Refused(f"{root} is over 1 GB, too large to try the check in a copy", "Add the check by hand.")
            if path.is_file():
                shutil.copy(path, there)
    if paths.repository_root(root):  # many checks ask git for the files
        git.run(copy, "init", "-q")
        git.attempt(copy, "add", "--intent-to-add", ".")


def _put(scratch: str, path: Path, data: bytes) -> None:
    if any(folder.is_symlink() for folder in path.parents if folder.is_relative_to(scratch)):
        raise Refused(
            f"{path.name} is below a linked folder, so the check cannot be tried in a copy", "Add it by hand."
        )
    files.write_atomic(path, data, 0o755 if data.startswith(b"#!") else None)


def _run(command: list[str], folder: Path) -> tuple[int, str]:
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", "PWD": str(folder)}
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise Refused(f"the check did not run to its end: {error}", "Fix its command.") from None
    said = redaction.redact(files.decode_loosely(done.stdout + done.stderr)).replace(f"{folder}/", "")
    return done.returncode, markup.one_line(said[-400:])

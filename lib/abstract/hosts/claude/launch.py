"""What a session was given at its launch, which no setting records: `--add-dir` and `--plugin-dir`."""

from __future__ import annotations

import contextlib
import functools
import json
import mmap
import os
import re
from pathlib import Path

from abstract import paths

_ADDED = b'"additionalWorkingDirectories":'
_LONGEST_LIST = 65_536
_RECENT_SESSIONS = 5


def added_folders(project: Path) -> list[Path]:
    """Those of the latest sessions that began in `project`, and of the one that is running this job."""
    folder = paths.config_dir() / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project))
    found = _given("--add-dir")
    with contextlib.suppress(OSError):
        for transcript in sorted(folder.glob("*.jsonl"), key=os.path.getmtime)[-_RECENT_SESSIONS:]:
            found += _recorded(transcript)
    return list(dict.fromkeys(found))


def plugin_folders() -> list[Path]:
    """No transcript lists these, so they are known only inside the session that has them."""
    return _given("--plugin-dir")


def _recorded(transcript: Path) -> list[Path]:
    """The last list counts, since `/add-dir` lengthens it. Quoted in a message, the key's quotes are escaped."""
    try:
        with open(transcript, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            start = data.rfind(_ADDED)
            rest = data[start + len(_ADDED) : start + _LONGEST_LIST] if start >= 0 else b"[]"
        listed = json.JSONDecoder().raw_decode(rest.decode("utf-8", "replace").lstrip())[0]
    except (OSError, ValueError, RecursionError):
        return []
    listed = listed if isinstance(listed, list) else []
    return [Path(each) for each in listed if isinstance(each, str) and os.path.isabs(each) and os.path.isdir(each)]


def _given(flag: str) -> list[Path]:
    """`ps` joins the arguments with spaces, so a value is the longest run of words that names a folder."""
    found = []
    for value in re.findall(rf" {flag}[ =](.+?)(?= --|$)", _command_line(os.environ.get("CLAUDE_PID", ""))):
        words = value.split(" ")[:32]
        guesses = (paths.project_dir() / " ".join(words[:count]) for count in range(len(words), 0, -1))
        found += [Path(os.path.normpath(guess)) for guess in guesses if os.path.isdir(guess)][:1]
    return found


@functools.cache
def _command_line(process: str) -> str:
    if not process.isdigit():
        return ""
    import subprocess

    try:
        listed = subprocess.run(["ps", "-ww", "-o", "args=", "-p", process], capture_output=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return os.fsdecode(listed.stdout).strip()

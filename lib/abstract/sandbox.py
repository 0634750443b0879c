"""Claude Code's Bash sandbox, in which its folder is read-only. Hooks run outside it, and keep the store current.

We never loosen it or step around it. A job that only reads works on a copy of the store, and one that must write stops.
"""

from __future__ import annotations

import errno
import os
import sys

from abstract import folders

_DENIALS = (errno.EROFS, errno.EPERM, errno.EBUSY)  # Linux, macOS, and a rename over a file that Linux has pinned
_DENIAL_WORDS = ("readonly database", "Read-only file system", "Operation not permitted")


def is_on() -> bool:
    return "SANDBOX_RUNTIME" in os.environ


def confines(path: str | os.PathLike[str] = "") -> bool:
    """Whether it keeps us from writing at `path`, which need not exist. Without one, in our state folder."""
    if not is_on():
        return False
    place = os.path.abspath(path or folders.state())
    while not os.path.exists(place) and place != os.path.dirname(place):
        place = os.path.dirname(place)
    return not os.access(place, os.W_OK)


def scratch() -> str:
    """A private folder in the sandbox's own temporary one, which lasts from one command to the next."""
    import tempfile

    folder = os.path.join(tempfile.gettempdir(), _scratch_name())
    os.makedirs(folder, 0o700, exist_ok=True)
    os.chmod(folder, 0o700)
    return folder


def scratches() -> list[str]:
    """Those that sandboxed jobs have left, as seen from either side. The host gives them `<temporary>/claude-<uid>`."""
    import tempfile

    if sys.platform == "win32":  # which has no sandbox
        return []
    bases = filter(None, (os.environ.get("CLAUDE_CODE_TMPDIR"), tempfile.gettempdir(), "/tmp"))
    inner = ("", f"claude-{os.getuid()}", "claude")
    found = {os.path.realpath(os.path.join(base, name, _scratch_name())) for base in bases for name in inner}
    ours = (each for each in found if os.path.basename(each) == _scratch_name() and os.path.isdir(each))
    return sorted(each for each in ours if os.stat(each).st_uid == os.getuid())


def caused(error: BaseException | None) -> bool:
    """Whether a failure, or one that led to it, is the sandbox's doing. SQLite and git say so only in words."""
    while error and is_on():
        if getattr(error, "errno", None) in _DENIALS or any(words in str(error) for words in _DENIAL_WORDS):
            return True
        error = error.__context__
    return False


def cure(command: str) -> str:
    """`command` starts one job. No `allowWrite` opens a folder of skills, and one on our state would open it to all."""
    import json
    import shlex

    patterns = [f"{command} *"]  # the host matches a command as it is written, so a path counts with its quotes
    if command.startswith("python3 "):
        patterns.append(f'python3 "{shlex.split(command)[1]}" *')
    file = os.path.join(folders.config(), "settings.json")
    setting = json.dumps({"sandbox": {"excludedCommands": patterns}}, ensure_ascii=False)
    return (
        "Do not retry it outside the sandbox. The user can run the same command in a terminal of their own, or let "
        f"this one job out of the sandbox by merging this into {file}: {setting}"
    )


def _scratch_name() -> str:
    import zlib

    return f"abstract-{zlib.crc32(os.fsencode(folders.config())):08x}"

"""Claude Code's Bash sandbox, in which its folder is read-only. Hooks run outside it, and keep the store current.

We never loosen it or step around it. A job that only reads works on a copy of the store, and one that must write stops.
"""

from __future__ import annotations

import errno
import os

_DENIALS = (errno.EROFS, errno.EPERM, errno.EBUSY)  # Linux, macOS, and a rename over a file that Linux has pinned
_DENIAL_WORDS = ("readonly database", "Read-only file system", "Operation not permitted")


def is_on() -> bool:
    return "SANDBOX_RUNTIME" in os.environ


def confines(path: str | os.PathLike[str] = "") -> bool:
    """Whether it keeps us from writing at `path`, which need not exist. Without one, in our state folder."""
    if not is_on():
        return False
    place = os.path.abspath(path or os.path.join(_config(), "abstract"))
    while not os.path.exists(place) and place != os.path.dirname(place):
        place = os.path.dirname(place)
    return not os.access(place, os.W_OK)


def scratch() -> str:
    """A private folder in the sandbox's own temporary one, which lasts from one command to the next."""
    import tempfile
    import zlib

    folder = os.path.join(tempfile.gettempdir(), f"abstract-{zlib.crc32(os.fsencode(_config())):08x}")
    os.makedirs(folder, 0o700, exist_ok=True)
    os.chmod(folder, 0o700)
    return folder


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
    setting = json.dumps({"sandbox": {"excludedCommands": patterns}}, ensure_ascii=False)
    return (
        "It is for the user to choose: run the command in a terminal of their own, or let this one job out of the "
        f"sandbox by adding this to {os.path.join(_config(), 'settings.json')}: {setting}"
    )


def _config() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"))

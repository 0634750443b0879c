"""What a hook needs to know of a project's deliveries. The user waits for hooks, so this imports next to nothing."""

from __future__ import annotations

import os
import stat
import zlib

from abstract import folders

WATCHED, CHECKED, WORKING = "watched.json", "checked", "working-"
_REFLOG_TAIL = 64 * 1024


def project_root(start: str) -> str:
    """The work tree around `start`, or else `start` itself."""
    return folders.repository_root(start) or os.path.realpath(start)


def folder_name(project: str) -> str:
    readable = "".join(letter if letter.isascii() and letter.isalnum() else "-" for letter in project[-40:])
    return f"{readable}-{zlib.crc32(os.fsencode(project)):08x}"


def relative(project: str, path: str) -> str:
    """The path within the project, with `/`; empty if it is outside."""
    try:
        real = os.path.realpath(os.path.join(project, path))
    except ValueError:
        return ""
    return real[len(project) + 1 :].replace(os.sep, "/") if real.startswith(project + os.sep) else ""


def state(path: str) -> list[int]:
    """Size and time of change; empty if there is no regular file."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return []
    return [status.st_size, status.st_mtime_ns] if stat.S_ISREG(status.st_mode) else []


def read(path: str, start: int = 0, limit: int = -1) -> bytes:
    try:
        with open(path, "rb") as file:
            file.seek(start)
            return file.read(limit)
    except OSError:
        return b""


def seams(data: bytes) -> list[bytes]:
    """A checksum for each pair of neighbouring lines, the two ends included."""
    lines = [b"", *data.removeprefix(b"\xef\xbb\xbf").splitlines(), b""]
    return [b"%x" % zlib.crc32(above + b"\n" + below) for above, below in zip(lines, lines[1:])]


def chain(in_order: list[bytes]) -> bytes:
    """A file's seams in order, between marks for its ends. A piece of it, a stretch, is kept among the seams.

    Text that is added or moved beside a blank or repeated line leaves every seam whole, but it parts a stretch.
    """
    return b"-".join([b"", b"^", *in_order, b"$", b""])


def wording(data: bytes) -> bytes:
    """A checksum that a formatter leaves as it is. It is kept among the seams."""
    return b"=%x" % zlib.crc32(data.translate(None, b" \t\r\n'\",;()"))


def seams_file(folder: str, path: str) -> str:
    """Holds the seams of the lines in `path` that a skill wrote."""
    return os.path.join(folder, "seams", f"{zlib.crc32(os.fsencode(path)):08x}")


def looks_edited(project: str, folder: str, path: str, data: bytes, modified: float) -> bool:
    """Whether a skill's lines have changed, and not as git moved HEAD. Only `retrospect` can say for sure."""
    delivered = set(read(seams_file(folder, path)).split())
    present = seams(data)
    whole = chain(present)
    broken = (each not in whole if each[:1] == b"-" else each[:1] != b"=" for each in delivered.difference(present))
    if not any(broken) or wording(data) in delivered or b"\n>>>>>>> " in data:
        return False
    moves = [move[0] for move in reflog(head_log(project), _REFLOG_TAIL) if move[4]]
    if not modified:
        return not moves or moves[-1] < state(seams_file(folder, path))[1] // 10**9
    return all(abs(moment + 0.5 - modified) > 1 for moment in moves)


def git_dir(project: str) -> str:
    """In a linked work tree `.git` is a file that names the folder."""
    marker = os.path.join(project, ".git")
    return os.path.join(project, os.fsdecode(read(marker, limit=4096).removeprefix(b"gitdir:").strip()) or marker)


def head_log(project: str) -> str:
    return os.path.join(git_dir(project), "logs", "HEAD")


def head_log_length(project: str) -> int:
    """Taken with each look at a file, it tells which of git's moves within that second came before."""
    return (state(head_log(project)) or [0])[0]


def reflog(path: str, tail: int = 8 * 1024 * 1024) -> list[tuple[int, int, str, str, str]]:
    """Time, offset, old commit, new commit, and the command unless it only recorded the work tree, for each entry."""
    offset = max(0, (state(path) or [0])[0] - tail)
    entries = []
    for line in read(path, offset).split(b"\n"):
        record, _, message = line.partition(b"\t")
        words = record.split(b" ")
        if len(words) > 4 and len(words[0]) == len(words[1]) >= 40 and words[-2].isdigit():
            own_work = message.startswith(b"commit") and not message.startswith(b"commit (merge)")
            command = message.partition(b":")[0].decode("latin-1") or "unknown"
            moved = command if not own_work and words[0].strip(b"0") else ""
            entries.append((int(words[-2]), offset, words[0].decode("latin-1"), words[1].decode("latin-1"), moved))
        offset += len(line) + 1
    return entries

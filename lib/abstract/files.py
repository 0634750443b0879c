"""Read text however it was saved, and write without ever leaving half a file."""

from __future__ import annotations

import codecs
import contextlib
import json
import os
import re
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from abstract import sandbox
from abstract.errors import UnreadableFile

MAX_TEXT_BYTES = 5 * 1024 * 1024  # thirty times the largest public skill

_WINDOWS_PAUSES = (0.01, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)
_BOMS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))


class Decoded(NamedTuple):
    """A file's text with its line endings untouched, and what it takes to write it back the same way."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.encoding)


def read_bytes(path: str | Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # reading a pipe or a device could hang
            what = "a folder" if stat.S_ISDIR(status.st_mode) else "not a regular file"
            raise UnreadableFile("folder", f"{path} is {what}", "Give the path of a file.")
        if status.st_size > limit:
            problem = f"{path} is {status.st_size / 2**20:.1f} MB, over the limit of {limit / 2**20:.3g} MB"
            raise UnreadableFile("too-large", problem, "Split it, or check that it is the right file.")
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except PermissionError:
        raise UnreadableFile("denied", f"{path} cannot be read: permission denied", "Check its permissions.") from None
    except OSError as error:
        if os.path.islink(path):
            raise UnreadableFile("missing", f"{path} is a link that leads nowhere", "Fix or remove it.") from None
        why = "does not exist" if isinstance(error, FileNotFoundError) else f"cannot be read: {error.strerror}"
        raise UnreadableFile("missing", f"{path} {why}", "Check the path.") from None


def decode(data: bytes, name: object = "the input") -> Decoded:
    """Decode UTF-8 or UTF-16. Other encodings cannot be told apart, so they are refused rather than guessed."""
    bom, encoding = _encoding(data)
    body = data[len(bom) :]
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8" or b"\0" not in body:
            line = body.count(b"\n", 0, error.start) + 1
            problem = f"{name} is not {encoding.upper()} text (line {line})"
            raise UnreadableFile("encoding", problem, "Save it as UTF-8.", line) from None
        text = "\0"
    if "\0" in text:
        raise UnreadableFile("binary", f"{name} is binary, not text", "Save it as UTF-8, or check the path.")
    return Decoded(text, encoding, bom)


def decode_loosely(data: bytes) -> str:
    """For text that is only read, where one bad byte must not cost the rest. Such a byte becomes U+FFFD."""
    bom, encoding = _encoding(data)
    return data[len(bom) :].decode(encoding, "replace")


def _encoding(data: bytes) -> tuple[bytes, str]:
    return next(((bom, encoding) for bom, encoding in _BOMS if data.startswith(bom)), (b"", "utf-8"))


def read_decoded(path: Path, limit: int = MAX_TEXT_BYTES) -> Decoded:
    return decode(read_bytes(path, limit), path)


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """The file's text with no BOM and `\\n` line endings."""
    return unix_newlines(read_decoded(path, limit).text)


def read_stdin(limit: int = MAX_TEXT_BYTES) -> str:
    data = sys.stdin.buffer.read(limit + 1)
    if len(data) > limit:
        raise UnreadableFile("too-large", f"standard input is over the limit of {limit / 2**20:.3g} MB", "Split it.")
    return unix_newlines(decode(data, "standard input").text)


def parse_json(text: str, name: object) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        problem = f"{name} is not valid JSON (line {error.lineno}: {error.msg})"
        raise UnreadableFile("syntax", problem, "Fix that line.", error.lineno) from None
    except (RecursionError, ValueError) as error:
        why = "is nested too deeply" if isinstance(error, RecursionError) else "holds a number of thousands of digits"
        raise UnreadableFile("syntax", f"{name} {why}", "Check that it is the right file.") from None


def read_json(path: Path, limit: int = MAX_TEXT_BYTES) -> Any:
    return parse_json(read_text(path, limit), path)


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def lines_with_endings(text: str) -> list[str]:
    """Split as an editor numbers lines; `str.splitlines` also breaks at form feeds and U+2028."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def write_atomic(path: Path, data: bytes | str, mode: int | None = None) -> None:
    """Replace the file in one step, through any symlink, keeping its mode unless one is given."""
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    os.makedirs(folder, exist_ok=True)
    if mode is None and os.path.exists(target):
        mode = stat.S_IMODE(os.stat(target).st_mode)
    temporary = os.path.join(folder, f".{name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if mode is not None:
                os.chmod(temporary, mode)
            file.write(data.encode("utf-8", "replace") if isinstance(data, str) else data)
            file.flush()
            os.fsync(file.fileno())
        replace(temporary, target)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


def replace(source: str | Path, target: str | Path) -> None:
    """`os.replace`. Windows refuses it while a scanner, an editor or a hook has either file open, so wait a little."""
    for pause in _WINDOWS_PAUSES if sys.platform == "win32" else ():
        with contextlib.suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(pause)
    return os.replace(source, target)


def write_json(path: Path, value: object, mode: int | None = None) -> None:
    write_atomic(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n", mode)


def set_aside(path: Path) -> Path:
    """Rename a damaged file out of the way, never over an earlier one."""
    aside, number = path.with_name(f"{path.name}.corrupt"), 1
    while os.path.lexists(aside):
        number += 1
        aside = path.with_name(f"{path.name}.{number}.corrupt")
    replace(path, aside)
    return aside


@contextlib.contextmanager
def locked(lock_file: Path, wait: bool = True) -> Iterator[bool]:
    """Hold an exclusive lock, which the system frees if we are killed. Yields False if busy and not waiting."""
    if sandbox.confines(lock_file):  # then what it guards cannot be written either
        yield True
        return
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    with open(lock_file, "ab") as file:
        while not (held := _try_lock(file.fileno())) and wait:
            time.sleep(0.01)
        yield held


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True

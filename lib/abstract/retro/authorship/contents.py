"""A file's content as lines, and the files that the retrospective leaves alone."""

from __future__ import annotations

import os
import re
import stat
from pathlib import Path
from typing import NamedTuple

from abstract import files

MAX_BYTES = 2 * 1024 * 1024  # nobody edits more than this by hand

_EARLY = (".context/logs/", ".context/errors/", "skills/self-improvement/", ".claude/skills/self-improvement/")
_OURS = re.compile(
    r"\.context/(?:learnings\.md$|\.gitignore$|abstract/)|\.abstract/|evals/failure-labels\.jsonl$|\.git/|\.claude/worktrees/"
)
_KEYS = re.compile(
    r"(?i)(?:^|/)(?:\.env(?:\.(?!example|sample|template)[^/]*)?|\.envrc|\.netrc|\.npmrc|\.pypirc|\.pgpass|\.htpasswd"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)|\.?(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|txt|env))?"
    r"|[^/]*\.(?:env|pem|key|p12|pfx|tfvars|tfstate))$"
)


class Content(NamedTuple):
    """`problem` is missing, binary, too-large or unreadable; there are then no lines."""

    lines: list[str]
    problem: str = ""
    modified: float = 0.0


def is_excluded(path: str) -> bool:
    return bool(_OURS.match(path)) or is_early(path)


def is_early(path: str) -> bool:
    """Whether it is the retrospective's own log or skill, which is dropped before any rule is tried."""
    return path.startswith(_EARLY)


def is_for_secrets(path: str) -> bool:
    return bool(_KEYS.search(path))


def lines_of(text: str) -> list[str]:
    """Line endings, a BOM and the final newline are an editor's doing, not an edit."""
    return files.unix_newlines(text).lstrip("\ufeff").removesuffix("\n").split("\n") if text else []


def text_of(lines: list[str]) -> str:
    return "".join(line + "\n" for line in lines)


def of_bytes(data: bytes, modified: float = 0.0) -> Content:
    text = files.decode_loosely(data)
    return Content([], "binary", modified) if "\0" in text else Content(lines_of(text), "", modified)


def read(path: Path) -> Content:
    try:
        status = os.lstat(path)
        if not stat.S_ISREG(status.st_mode):  # a link may lead anywhere
            return Content([], "unreadable", status.st_mtime)
        if status.st_size > MAX_BYTES:
            return Content([], "too-large", status.st_mtime)
        return of_bytes(path.read_bytes(), status.st_mtime)
    except (FileNotFoundError, NotADirectoryError):
        return Content([], "missing")
    except (OSError, ValueError):
        return Content([], "unreadable")

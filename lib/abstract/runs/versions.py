"""A version names a skill's text, apart from all that the host fills in.

A transcript holds the text after substitution, so the version is a hash of the text with the filled-in parts left out.
Leaving them out is a guess where an argument also occurs in the text itself, and impossible for inline shell output;
`same_text` settles those cases against a text that is already known.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from abstract import files
from abstract.runs.records import Trace
from abstract.skill import frontmatter

_ARGUMENT = r"\\?\$(?:ARGUMENTS(?:\[\d+\])?|\d+)"
_VARIABLE = r"\$\{(?:CLAUDE_\w+|user_config\.\w+)\}"
_INLINE_SHELL = r"(?<!\S)!`[^`]+`|^```!\n[^`]*(?:`(?!``)[^`]*)*```"
_ARGUMENTS = re.compile(_ARGUMENT)
_UNKNOWABLE = re.compile(f"({_VARIABLE}|{_INLINE_SHELL})", re.MULTILINE)
_VARIABLES = re.compile(_VARIABLE)
_SESSION = re.compile(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b")
_PATH = r"(?<![^\s\"'`=(\[])(?:[A-Za-z]:)?[/\\](?:[^\s\"'`=()\[\]]{0,300}?[/\\])?"
_INSTALLED = re.compile(_PATH + r"plugins[/\\](?:cache(?:[/\\][\w.@+-]+){3}|data[/\\][\w-]+)")
_MOST_WORDS = 10


class Text(NamedTuple):
    """A file's body, or a run's text without its install paths and with the arguments `inserted` in it."""

    body: str
    inserted: str = ""
    from_file: bool = False


def of_file(path: Path) -> str:
    """The version of runs of this file as it is now. A change to its frontmatter alone is no new version."""
    return of_text(read(path))


def read(path: Path) -> Text:
    header, body, _ = frontmatter.split(files.read_text(path))
    declared = re.search(r"(?m)^arguments:(.*(?:\n[ \t]*-.*)*)", header or "")
    for position, name in enumerate(re.findall(r"[A-Za-z_][\w-]*", declared[1]) if declared else ()):
        body = re.sub(rf"\${re.escape(name)}\b", f"${position}", body)
    return Text(body, from_file=True)


def seen_in(trace: Trace, project: str) -> Text:
    """A run's text with each path and id that the host filled in turned back into a variable."""
    body = files.unix_newlines(trace.text)
    plugin = trace.skill.partition(":")[0] if ":" in trace.skill else ""
    root = re.sub(r"[/\\]skills[/\\][^/\\]+$", "", trace.base_dir) if plugin else ""
    for name, path in (("SKILL_DIR", trace.base_dir), ("PLUGIN_ROOT", root)):
        body = _put_back(body, path, name)
    if plugin and "plugins" in body:
        body = _INSTALLED.sub(lambda m: "${CLAUDE_PLUGIN_%s}" % ("ROOT" if "cache" in m[0] else "DATA"), body)
    if plugin and not root and plugin in body:  # a command or an agent is given no base directory
        body = re.sub(_PATH + re.escape(plugin) + r"(?![\w.:-])", "${CLAUDE_PLUGIN_ROOT}", body)
    body = _SESSION.sub("${CLAUDE_SESSION_ID}", body) if body.count("-") >= 4 else body
    inserted = _put_back(files.unix_newlines(trace.inserted), project, "PROJECT_DIR")
    return Text(_put_back(body, project, "PROJECT_DIR"), inserted)


def of_text(text: Text) -> str:
    whole = text.inserted and text.inserted in text.body
    body = _without(text.body, [text.inserted] if whole else [], [] if whole else _words(text.inserted))
    bare = _SESSION.sub("", _VARIABLES.sub("", body)).strip().removesuffix("ARGUMENTS:").rstrip()
    return hashlib.sha256(bare.encode("utf-8", "replace")).hexdigest()[:12]


def same_text(known: Text, seen: Text) -> bool:
    """Whether `seen` is `known` with other arguments, paths and inline shell output."""
    wholes, words = [known.inserted, seen.inserted], _words(known.inserted) + _words(seen.inserted)
    body = _VARIABLES.sub("", _without(seen.body, wholes, words)).strip()
    if not known.from_file:
        return body == _VARIABLES.sub("", _without(known.body, wholes, words)).strip()
    first, *rest = _UNKNOWABLE.split(_SESSION.sub("${CLAUDE_SESSION_ID}", known.body))
    pieces = [_without(piece, wholes, words).strip() for piece in (first, *rest[1::2])]
    if not body.startswith(pieces[0]):
        return False
    position = len(pieces[0])
    for number, (hole, piece) in enumerate(zip(rest[::2], pieces[1:]), start=2):
        last = number == len(pieces)
        found = len(body) - len(piece) if last and body.endswith(piece) else -1 if last else body.find(piece, position)
        if found < position or (hole.startswith("$") and "\n" in body[position:found].strip()):
            return False
        position = found + len(piece)
    return position == len(body)


def _put_back(body: str, path: str, name: str) -> str:
    if len(path) < 2:
        return body
    return body.replace(path, f"${{CLAUDE_{name}}}").replace(path.replace("\\", "/"), f"${{CLAUDE_{name}}}")


def _words(arguments: str) -> list[str]:
    """What `$0`, `$1` and named arguments may stand for."""
    words = re.findall(r'"([^"]+)"|\'([^\']+)\'|(\S+)', arguments[:1000])
    return ["".join(word) for word in words[:_MOST_WORDS]]


def _without(body: str, wholes: Iterable[str], words: Iterable[str]) -> str:
    body = _ARGUMENTS.sub("", body)
    for whole in sorted(filter(None, wholes), key=len, reverse=True):
        body = body.replace(_ARGUMENTS.sub("", whole), "")
    for word in sorted(set(words), key=lambda word: (-len(word), word)):
        if word in body:
            body = re.sub(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", "", body)
    return body

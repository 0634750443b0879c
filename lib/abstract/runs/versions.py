"""A version names a skill's text, apart from all that the host fills in.

A transcript holds the text after substitution, so the version is a hash of the text with the filled-in parts left out.
Leaving them out is a guess where an argument also occurs in the text itself, and impossible for inline shell output;
`same_text` settles those cases against a text that is already known.
"""

from __future__ import annotations

import hashlib
import re
from itertools import compress, count, zip_longest
from operator import ne
from pathlib import Path
from typing import NamedTuple

from abstract import files
from abstract.runs.records import Trace
from abstract.skill.substitution import ARGUMENT, INLINE_SHELL, PLACEHOLDER, VARIABLE, argument_names
from abstract.text import markdown

_UNKNOWABLE = re.compile(f"({VARIABLE.pattern}|{INLINE_SHELL.pattern})", re.MULTILINE)
_SESSION = re.compile(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b")
_SESSION_TAIL = re.compile("-[0-9a-f]{12}")  # far quicker to look for
_PATH = r"(?<![^\s\"'`=(\[])(?:[A-Za-z]:)?[/\\](?:[^\s\"'`=()\[\]]{0,300}?[/\\])?"
_INSTALLED = re.compile(_PATH + r"plugins[/\\](?:cache(?:[/\\][\w.@+-]+){3}|(?P<data>data)[/\\][\w-]+)")
_MOST_WORDS, _MOST_TRIES = 10, 500


class Text(NamedTuple):
    """A file's body, or a run's text without its install paths and with the arguments `inserted` in it."""

    body: str
    inserted: str = ""
    from_file: bool = False


def of_file(path: Path) -> str:
    """The version of runs of this file as it is now. A change to its frontmatter alone is no new version."""
    return of_text(read(path))


def read(path: Path) -> Text:
    header, body, _ = markdown.split_frontmatter(files.read_text(path))
    for position, name in enumerate(argument_names(header)):
        body = re.sub(rf"\${re.escape(name)}\b", f"${position}", body)
    return Text(body, from_file=True)


def seen_in(trace: Trace, project: str) -> Text:
    """A run's text with each path and id that the host filled in turned back into a variable."""
    return Text(_with_variables(trace.text, trace, project), _with_variables(trace.inserted, trace, project))


def of_text(text: Text) -> str:
    body = text.body
    if text.inserted in body:
        body = body.replace(text.inserted, "")
    else:
        for word in _words(text.inserted):
            body = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", "", body)
    bare = _bare(body).strip().removesuffix("ARGUMENTS:").rstrip()
    return hashlib.sha256(bare.encode("utf-8", "replace")).hexdigest()[:12]


def same_text(known: Text, seen: Text) -> bool:
    """Whether `seen` is `known` with other arguments, paths and inline shell output."""
    body = _bare(seen.body)
    if known.from_file:
        words = _words(seen.inserted)
        numberings = (words, ["", *words])  # older hosts counted from $1
        return any(_fits(_filled(known.body, seen.inserted, each), body.strip()) for each in numberings)
    swaps = [(known.inserted, seen.inserted), *zip_longest(_words(known.inserted), _words(seen.inserted), fillvalue="")]
    return _differ_only_by({(_bare(old), _bare(new)) for old, new in swaps}, _bare(known.body), body)


def _with_variables(text: str, trace: Trace, project: str) -> str:
    if not text:
        return text
    text = files.unix_newlines(text)
    plugin = trace.skill.partition(":")[0] if ":" in trace.skill else ""
    root = re.sub(r"[/\\]skills[/\\][^/\\]+$", "", trace.base_dir) if plugin else ""
    text = _put_back(_put_back(text, trace.base_dir, "SKILL_DIR"), root, "PLUGIN_ROOT")
    if plugin and "plugins" in text:
        text = _INSTALLED.sub(lambda found: "${CLAUDE_PLUGIN_%s}" % ("DATA" if found["data"] else "ROOT"), text)
    if plugin and not root and plugin in text:  # a command or an agent is given no base directory
        text = re.sub(_PATH + re.escape(plugin) + r"(?![\w.:-])", "${CLAUDE_PLUGIN_ROOT}", text)
    return _without_ids(_put_back(text, project, "PROJECT_DIR"), "${CLAUDE_SESSION_ID}")


def _put_back(text: str, path: str, name: str) -> str:
    if len(path) < 2:
        return text
    text = text.replace(path, f"${{CLAUDE_{name}}}")
    return text.replace(path.replace("\\", "/"), f"${{CLAUDE_{name}}}") if "\\" in path else text


def _bare(text: str) -> str:
    """Without placeholders: the host leaves some as they are and empties others."""
    text = _without_ids(text, "")
    return PLACEHOLDER.sub("", text) if "$" in text else text


def _without_ids(text: str, instead: str) -> str:
    return _SESSION.sub(instead, text) if _SESSION_TAIL.search(text) else text


def _words(arguments: str) -> list[str]:
    """What `$0`, `$1` and named arguments stand for."""
    words = re.findall(r""""([^"]+)"|'([^']+)'|(\S+)""", arguments[:1000])
    return ["".join(word) for word in words[:_MOST_WORDS]]


def _filled(template: str, arguments: str, words: list[str]) -> str:
    def value(found: re.Match[str]) -> str:
        position = found[1] or found[2]
        return "".join(words[int(position) : int(position) + 1]) if position else arguments

    return ARGUMENT.sub(value, template)


def _fits(template: str, body: str) -> bool:
    """Whether `body` has the template's pieces in order. A variable stands for part of a line, inline shell for any."""
    first, *rest = _UNKNOWABLE.split(template)
    pieces = [_bare(piece).strip() for piece in (first, *rest[1::2])]
    if not body.startswith(pieces[0]):
        return False
    position = len(pieces[0])
    for number, (hole, piece) in enumerate(zip(rest[::2], pieces[1:]), start=2):
        found = body.rfind(piece) if number == len(pieces) else body.find(piece, position)
        if found < position or (hole.startswith("$") and "\n" in body[position:found].strip()):
            return False
        position = found + len(piece)
    return position == len(body)


def _differ_only_by(swaps: set[tuple[str, str]], one: str, other: str) -> bool:
    """Whether swapping a pair's first for its second, here and there, turns `one` into `other`."""
    untried, tried = [(0, 0)], set[tuple[int, int]]()
    while untried and len(tried) < _MOST_TRIES:
        tried.add(start := untried.pop())
        here, there = one[start[0] :], other[start[1] :]
        if here == there:
            return True
        alike = next(compress(count(), map(ne, here, there)), min(len(here), len(there)))
        for old, new in sorted(swaps):
            for at in range(max(0, alike - max(len(old), len(new))), alike + 1):
                after = start[0] + at + len(old), start[1] + at + len(new)
                if here.startswith(old, at) and there.startswith(new, at) and old != new and after not in tried:
                    untried.append(after)
    return False

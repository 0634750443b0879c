"""The files of one skill, each read once, with an overlay standing in for the disk."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from abstract import files
from abstract.errors import UnreadableFile
from abstract.review import suppression
from abstract.review.tree import Tree
from abstract.text import markdown

_MAX_FILES = 2000
_SKIPPED_FOLDERS = frozenset(("node_modules", "__pycache__", "venv", "site-packages"))


class Document:
    """One text file. `encoding` is what it was saved in, and `fault` is set when that had to be guessed."""

    def __init__(self, path: str, text: str, encoding: str = "utf-8", fault: UnreadableFile | None = None) -> None:
        self.path = path
        self.text = markdown.normalise(text)
        self.has_old_mac_newlines = "\r" in text and "\n" not in text
        self.encoding = encoding
        self.fault = fault

    @cached_property
    def data(self) -> bytes:
        """The text as UTF-8, in which some searches are much quicker."""
        return self.text.encode("utf-8", "replace")

    @cached_property
    def outline(self) -> markdown.Outline:
        return markdown.parse(self.text)

    @cached_property
    def body_offset(self) -> int:
        return len(self.text) - len(markdown.split_frontmatter(self.text)[1])

    @cached_property
    def prose(self) -> str:
        """The text with frontmatter, fences and comments blank, and every line still in its place."""
        return "\n".join(self.outline.prose)

    @cached_property
    def paragraphs(self) -> list[str]:
        """Some are empty, so that joining them again gives `prose`."""
        return self.prose.split("\n\n")

    def line(self, number: int) -> str:
        return "".join(self.text.split("\n", number)[number - 1 : number])

    @cached_property
    def silences(self) -> list[suppression.Silence]:
        return suppression.read(self.text)


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def line_around(text: str, position: int, reach: int = 500) -> str:
    """The line that holds `position`, up to `reach` characters either way."""
    before = text[max(0, position - reach) : position]
    return before.rpartition("\n")[2] + text[position : position + reach].partition("\n")[0]


class Bundle:
    def __init__(self, root: str, overlay: Mapping[Path, str], tree: Tree | None = None) -> None:
        self.root = root
        self.tree = tree or Tree()
        self._overlay = {os.path.realpath(path): text for path, text in overlay.items()}
        self.dangling: list[str] = []  # links that lead nowhere, met while listing
        self._read: dict[str, Document | UnreadableFile] = {}

    @cached_property
    def names(self) -> list[str]:
        """Each file's path from the root, with `/`. Links to folders and nested skills are not entered."""
        names: list[str] = []
        folders = [""]
        while folders and len(names) < _MAX_FILES:
            prefix = folders.pop()
            listed = self.tree.listing(f"{self.root}/{prefix}".rstrip("/"))
            if prefix and "SKILL.md" in listed.files:
                continue
            names += [prefix + name for name in listed.files if name[0] != "." or name == ".env"]
            links = [prefix + name for name in listed.links if name[0] != "."]
            self.dangling += [name for name in links if not os.path.exists(self.path(name))]
            folders += sorted(f"{prefix}{name}/" for name in listed.folders - _SKIPPED_FOLDERS if name[0] != ".")
        inside = os.path.realpath(self.root) + os.sep if self._overlay else ""
        added = (path[len(inside) :].replace(os.sep, "/") for path in self._overlay if path.startswith(inside))
        return sorted({*names, *added})

    def path(self, name: str) -> str:
        return os.path.normpath(name if name[:1] == "/" else f"{self.root}/{name}")

    def exists(self, path: str) -> bool:
        if self.tree.exists(path):
            return True
        real = os.path.realpath(path) + os.sep if self._overlay and "\0" not in path else None
        return real is not None and any((new + os.sep).startswith(real) for new in self._overlay)

    def read(self, path: str, limit: int = files.MAX_TEXT_BYTES) -> Document | UnreadableFile:
        if path not in self._read:
            text = self._overlay.get(os.path.realpath(path)) if self._overlay else None
            self._read[path] = _from_disk(path, limit) if text is None else Document(path, text)
        return self._read[path]


def _from_disk(path: str, limit: int) -> Document | UnreadableFile:
    try:
        data = files.read_bytes(path, limit)
    except UnreadableFile as error:
        return error
    try:
        text, encoding, bom = files.decode(data, path)
    except UnreadableFile as error:
        # A few stray bytes are an old code page, and the rest can still be reviewed.
        return Document(path, files.decode_loosely(data), "unknown", error) if error.cause == "encoding" else error
    document = Document(path, text, encoding)
    if encoding == "utf-8" and not bom and document.text == text:
        document.data = data  # saves encoding it again
    return document

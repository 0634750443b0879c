"""Which fence languages fit which files."""

from __future__ import annotations

import posixpath

from abstract.text.markdown import POSIX_SHELLS

_YAML = ("yaml", "yml")
_BY_SUFFIX = {
    ".py": ("python", "py", "python3"),
    ".sh": POSIX_SHELLS,
    ".bash": POSIX_SHELLS,
    ".json": ("json", "jsonc"),
    ".yaml": _YAML,
    ".yml": _YAML,
    ".toml": ("toml",),
    ".js": ("javascript", "js"),
    ".ts": ("typescript", "ts"),
}
_PLAIN = ("", "text", "txt", "plain", "plaintext")
_MARKDOWN = ("markdown", "md")


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def for_file(path: str) -> str:
    return _MARKDOWN[0] if is_markdown(path) else _BY_SUFFIX.get(_suffix(path), ("text",))[0]


def fits(language: str, path: str, whole: bool) -> bool:
    """Part of a Markdown file may be in any language, as it may lie in a code block; `whole` text may not."""
    if language in _PLAIN:
        return True
    if is_markdown(path):
        return not whole or language in (*_MARKDOWN, *_YAML)
    return language in _BY_SUFFIX.get(_suffix(path), (language,))


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()

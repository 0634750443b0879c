"""Whether a change is one of layout alone, such as a formatter makes. It is then no correction, whoever made it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from abstract.retro.authorship import layout_diff

_TOKEN = re.compile(r"\w+|[^\w\s\\]")
_OPTIONAL = re.compile(r"(?m)[,;](?=[ \t]*$|\s*[)\]}])")
_MARKDOWN = ((r"(?m)^\s*[*+](?= )", "-"), (r"(?<!\w)_+|_+(?!\w)|\*+", "*"), (r"-{3,}", "---"))
_IMPORT = re.compile(r"\s*(?:import\b|from \S+ import\b|use \S+;|#include\b|using \S+;|$)")


def is_same(path: str, old: Sequence[str], new: Sequence[str]) -> bool:
    """Apart from blanks, line breaks, the kind of quotes or bullets, and a comma or semicolon that closes nothing."""
    return _tokens(path, old) == _tokens(path, new)


def is_rewrapped(old: Sequence[str], new: Sequence[str]) -> bool:
    """A formatter that breaks or joins lines also adds or drops brackets. Within one line, those may be a real fix."""
    return len(old) != len(new) and layout_diff.bare(old) == layout_diff.bare(new)


def are_imports(lines: Sequence[str]) -> bool:
    return all(_IMPORT.match(line) for line in lines)


def _tokens(path: str, lines: Sequence[str]) -> list[str]:
    text = "\n".join(lines)
    if path.lower().endswith((".md", ".mdx", ".markdown")):
        for pattern, plain in _MARKDOWN:
            text = re.sub(pattern, plain, text)
    elif not path.lower().endswith((".txt", ".csv")):
        text = _OPTIONAL.sub("", text)
    return _TOKEN.findall(text.replace("'", '"'))

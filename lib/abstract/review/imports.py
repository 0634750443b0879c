"""The packages that a script imports and its language does not ship."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from itertools import islice

from abstract.text.vocabulary import word_set

_MAX_IMPORTS = 200
_PYTHON = re.compile(r"\n(?:import (\w[\w., ]*)(?=[\n#;])|from (\w+)[\w.]* import )")
_JAVASCRIPT = re.compile(r"""(?:require\(|\nimport |\bfrom )['"]((?:@[\w.-]+/)?\w[\w.-]*)(?:/[^'"\n]*)?['"]""")
_NODE = word_set("""
assert async_hooks buffer bun child_process cluster console constants crypto dgram dns events fs http http2 https
inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder timers tls tty
url util v8 vm worker_threads zlib
""")
# Not in every Python's own folder: added or removed lately, or for another system.
_SOME_PYTHONS = word_set("tomllib zoneinfo distutils imp cgi imghdr pipes telnetlib tkinter msvcrt winreg fcntl")
_INSTALLED_AS = {
    "PIL": "pillow",
    "bs4": "beautifulsoup",
    "cv2": "opencv",
    "fitz": "pymupdf",
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "Bio": "biopython",
}


def third_party(path: str, text: str) -> Iterator[tuple[str, int]]:
    """Each package with where it is imported. Indented Python imports are optional or guarded, and do not count."""
    if path.endswith(".py"):
        for match in islice(_PYTHON.finditer("\n" + text), _MAX_IMPORTS):
            for name in re.findall(r"(?:^|, *)(\w+)", match[1] or match[2]):
                if name not in _standard_library() and not _in_a_string(text, match.start()):
                    yield name, match.start()
    elif not path.endswith((".sh", ".bash")):
        yield from ((match[1], match.end()) for match in _JAVASCRIPT.finditer("\n" + text) if match[1] not in _NODE)


def spellings(package: str) -> set[str]:
    """How the package may be written where it is declared, in lower case."""
    return {package.lower(), package.lower().replace("_", "-"), _INSTALLED_AS.get(package, package).lower()}


def _in_a_string(text: str, position: int) -> bool:
    return any(text.count(quote * 3, 0, position) % 2 for quote in "'\"")


@cache
def _standard_library() -> frozenset[str]:
    names = getattr(sys, "stdlib_module_names", None)
    if names is None:  # before Python 3.10
        home = os.path.dirname(os.__file__)
        folders = filter(os.path.isdir, (home, os.path.join(home, "lib-dynload")))
        names = [*sys.builtin_module_names, *(name.partition(".")[0] for f in folders for name in os.listdir(f))]
    return frozenset([*names, *_SOME_PYTHONS])

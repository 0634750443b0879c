"""Follow a file that is gone to the new file that is most like it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from abstract.retro.authorship import contents

_MOST_CANDIDATES = 2000
_LEAST_SHARED = 0.5  # as git has it


def follow(root: Path, gone: Mapping[str, list[str]], candidates: Iterable[str]) -> dict[str, str]:
    """The new path for each old one that has any. `gone` gives the lines that each last had."""
    if not gone:
        return {}
    holders: dict[str, list[str]] = {}
    sizes = {}
    for path, lines in gone.items():
        sizes[path] = len(telling := _telling(lines))
        for line in telling:
            holders.setdefault(line, []).append(path)
    names = {_name(path) for path in gone}
    scored = []
    for candidate in sorted(set(candidates), key=lambda path: (_name(path) not in names, path))[:_MOST_CANDIDATES]:
        telling = _telling(contents.read(root / candidate).lines)
        shared: dict[str, int] = {}
        for path in (path for line in telling for path in holders.get(line, ())[:50]):
            shared[path] = shared.get(path, 0) + 1
        for path, count in shared.items():
            likeness = count / max(sizes[path], len(telling))
            if likeness >= _LEAST_SHARED:
                scored.append((-likeness, _name(path) != _name(candidate), path, candidate))
    found: dict[str, str] = {}
    taken = set()
    for _, _, path, candidate in sorted(scored):
        if path not in found and candidate not in taken:
            found[path] = candidate
            taken.add(candidate)
    return found


def _telling(lines: list[str]) -> set[str]:
    return {line.strip() for line in lines} - {""}


def _name(path: str) -> str:
    return path.rpartition("/")[2]

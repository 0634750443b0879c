"""What lies in a `skills` folder, is meant as a skill, and is passed over because it is no `<name>/SKILL.md`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from abstract import files, paths
from abstract.errors import UnreadableFile

LOOSE_FILE, NO_SKILL_FILE = "loose-file", "no-skill-file"

_ABOUT_THE_FOLDER = re.compile(r"(?i:(?:readme|index|license|changelog|contributing|template)\b)|[._]|[A-Z_-]+\.md$")
# Shared by the skills beside them, or written there by tools.
_NOT_A_SKILL = re.compile(
    r"[._]|(?:shared|common|lib|utils?|scripts|references?|templates?|assets|docs|examples|tests?|evals?|node_modules"
    r"|archived?|logs|observability|improvements|backup|synced|learned|.*-workspace)$"
)
_DECLARES_ITSELF = re.compile(r"(?i)\A\s*(?:---\s*\n(?:.*\n){0,30}?description:|# .*\bskill\b)")
_MAX_FOLDERS = 200  # searched within one that has no SKILL.md


def among(folder: str, listed: Sequence[os.DirEntry[str]]) -> list[str]:
    """The file that stands for each stray. What the skills beside it read by its path is theirs, and no stray."""
    skills = [path for entry in listed if os.path.lexists(path := f"{entry.path}/SKILL.md")]
    above = os.path.dirname(folder)
    loads = os.path.basename(above) == ".claude" or above == str(paths.config_dir())
    loads = loads or os.path.isdir(f"{above}/.claude-plugin")
    whole = set(map(os.path.dirname, skills))
    found, texts = [], ""
    for entry in listed:
        if entry.path in whole or not (path := _stand_in(entry)):
            continue
        if _DECLARES_ITSELF.match(_text(path)[:5000]):
            found += [path] * (loads or bool(skills) or "docs" not in Path(folder).parts)
        elif loads:
            texts = texts or "\n".join(map(_text, [*skills, *map(str, Path(above).glob("[ac]*s/**/*.md"))]))
            found += [path] * (f"/{entry.name}{'/' * (path != entry.path)}" not in texts)
    return found


def kind_of(path: str) -> str:
    """For a file that is taken as a skill and is not called SKILL.md: which kind of stray it is, or ""."""
    folder = os.path.dirname(path)
    if os.path.basename(folder) == "skills":
        return LOOSE_FILE if path.endswith(".md") else ""
    is_in_skills = os.path.basename(os.path.dirname(folder)) == "skills"
    return NO_SKILL_FILE if is_in_skills and not os.path.lexists(f"{folder}/SKILL.md") else ""


def name_of(path: str) -> str:
    folder, file = os.path.split(path)
    return file.removesuffix(".md") if os.path.basename(folder) == "skills" else os.path.basename(folder)


def _stand_in(entry: os.DirEntry[str]) -> str:
    """A loose file itself; for a folder, its likeliest instructions, or the file that it lacks."""
    if not os.path.isdir(entry.path):
        return entry.path if entry.name.endswith(".md") and not _ABOUT_THE_FOLDER.match(entry.name) else ""
    if _NOT_A_SKILL.match(entry.name) or os.path.isdir(f"{entry.path}/.claude-plugin"):
        return ""
    below = list(_files_below(entry.path))
    if not below or any(os.path.basename(path).lower() == "skill.md" for path in below):
        return ""
    own = sorted(path for path in below if os.path.dirname(path) == entry.path and path.endswith(".md"))
    declared = [path for path in own if _DECLARES_ITSELF.match(_text(path)[:5000])]
    return next(iter(declared or own), f"{entry.path}/{entry.name}.md")


def _files_below(top: str) -> Iterator[str]:
    for folder, inner, names in islice(os.walk(top), _MAX_FOLDERS):
        inner[:] = [name for name in inner if name not in ("__pycache__", "node_modules")]
        yield from (f"{folder}/{name}" for name in names if name[0] != ".")
        yield from (path for name in inner if os.path.lexists(path := f"{folder}/{name}/SKILL.md"))


def _text(path: str) -> str:
    try:
        return files.read_text(Path(path))
    except UnreadableFile:
        return ""

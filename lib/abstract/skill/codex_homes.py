"""The folders from which Codex loads skills, apart from its plugins and its bundled ones."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from abstract import paths, settings
from abstract.skill import homes, walk


def skill_files(project: Path) -> Iterator[str]:
    """The project's first. Unlike Claude Code, Codex also loads a skill that lies in a subfolder."""
    places = [level / name / "skills" for level in homes.levels(project) for name in (".agents", ".codex")]
    places += [Path(os.path.expanduser("~/.agents/skills")), paths.codex_dir() / "skills"]
    present = [place for place in places if os.path.isdir(place)]
    for place in present if present and settings.uses_codex(project) else ():
        found = walk.find(place, skip=[os.path.realpath(place / ".system")])
        yield from sorted(path for _, path in found if os.path.basename(path) == walk.SKILL_FILE)

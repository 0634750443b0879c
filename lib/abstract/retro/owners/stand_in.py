"""Where a lesson can act when whoever did the work has no file: the reviewer, or else a skill of project standards."""

from __future__ import annotations

import re

from abstract.retro.owners.participants import Finder, Participant

CONVERSATION = "the main conversation"
STANDARDS = ".claude/skills/project-standards/SKILL.md"
STANDARDS_OPENING = """---
name: project-standards
description: Holds this project's own rules for code and documents. Use when writing, changing or reviewing its files.
---

# Project standards

Each rule comes from a correction that was made to delivered work. Follow them as you write, and check the result
against them before you hand it over.

## Rules

"""

_REVIEWER = re.compile(r"technical-lead|(?<!security-)reviewer$|code-review$")


def is_reviewer(name: str) -> bool:
    return bool(_REVIEWER.search(name))


def choose(finder: Finder) -> Participant:
    """A reviewer that took part, or the project's own. The skill of standards is made by its first proposal."""
    reviewers = (
        each for each in (*finder.found.values(), *finder.in_project()) if each.file and is_reviewer(each.name)
    )
    return next(reviewers, Participant(STANDARDS, "project-standards", "skill", str(finder.project / STANDARDS)))

"""Skills and plans to try the applier on."""

import signal
import subprocess
import sys

from abstract.changes import applier
from abstract.plan import writer
from abstract.plan.model import Item, Location, Plan
from support import ROOT
from support.repos import write

SKILL = """---
name: jam  # as the folder
description: "Makes jam from fruit. Use when the user asks to preserve fruit."
---

# Jam

## Steps

1. You should rinse the jar.
2. Boil the fruit with sugar.
3. Seal the jar while it is hot.

## Storing

Keep it in a dark cupboard.
"""
SKILL_PATH = ".claude/skills/jam/SKILL.md"
RINSE = ("1. You should rinse the jar.", "1. Rinse the jar.")
STORE = ("Keep it in a dark cupboard.", "Keep it somewhere cool for up to a year.")


def make_skill(project, text=SKILL, name="jam"):
    return write(project / ".claude/skills" / name / "SKILL.md", text)


def item(current="", suggested="", path="SKILL.md", line=None, **fields):
    defaults = {"title": "Improve it", "priority": "high", "dimension": "Writing Style", "impact": 1}
    return Item(file=Location(path, line, line), current=current, suggested=suggested, **{**defaults, **fields})


def plan_file(folder, *items, name="plan.md", skill="jam", **fields):
    return write(folder / name, writer.render(Plan(skill, items, **fields)))


def prepare(target, *items, **options):
    return applier.prepare(Plan("jam", items), target, **options)


def apply(target, *items, commit=False, **options):
    return applier.apply(prepare(target, *items, **options), commit=commit)


def edit(path, old, new):
    """The user's own edit."""
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def git_hook(project, body, stage="pre-commit"):
    path = write(project / ".git/hooks" / stage, f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def run_apart(job, *arguments, **options):
    """In a process group of its own, so that a git hook can interrupt it as Ctrl-C does."""
    command = [sys.executable, ROOT / f"scripts/{job}.py", *arguments]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 - a background shell ignores it
    return subprocess.run(command, text=True, start_new_session=True, preexec_fn=heed, **streams)

"""Parsing time against plan size, and an edit and undo of every skill in a folder of libraries.

python benchmarks/plans.py [FOLDER]
"""

from __future__ import annotations

import os
import random
import re
import shutil
import statistics
import sys
import time
from collections import Counter
from pathlib import Path
from unittest import mock

from timing import ROOT, Ratio, scratch_home

sys.path.insert(0, str(ROOT / "lib"))

from abstract import files
from abstract.changes import applier, bumping, undo
from abstract.errors import AbstractError, Refused
from abstract.plan import reader, writer
from abstract.plan.model import Item, Location, Plan
from abstract.text import diff, markdown

_HEAD = "# Skill Improvement Plan: a\n## High Priority Improvements\n### 1. T\n**File**: SKILL.md\n"
_SHAPES = {
    "items": "### 1. T\n**File**: SKILL.md:1\n**Current**:\n```\na\n```\n\n**Suggested**:\n```\nb\n```\n\n",
    "unclosed fences": "**Current**:\n```text\n",
    "bare fences": "```\na\n",
    "nested fences": "```text\n",
    "one long line": "**a (` ",
}
_SMALL, _LARGE = 125_000, 1_000_000
_VERSION_LINE = re.compile("version|^metadata:|^---")
_MARK = "Checked once more."


def measure(folder: Path | None) -> list[Ratio]:
    ratios = []
    for name, shape in _SHAPES.items():
        turns = [(_per_mb(shape, _LARGE), _per_mb(shape, _SMALL)) for _ in range(5)]  # so that noise hits both alike
        large, small = map(statistics.median, zip(*turns))
        ratios.append(Ratio(f"parse 1 MB of {name}", large, "8 × the time for ⅛ MB", small, 1.5))
    with scratch_home() as (home, env), mock.patch.dict(os.environ, env):
        empty = _seconds_for_our_own(home / "first")
        outcomes = sweep(folder or ROOT / "skills", home / "copies")
        full = _seconds_for_our_own(home / "last")
    ratios.append(Ratio(f"an edit and undo after {sum(outcomes.values()):,} changes", full, "before them", empty, 2))
    exact = sum(count for outcome, count in outcomes.items() if outcome.startswith("exact"))
    return [*ratios, Ratio("skills edited and undone", sum(outcomes.values()), "byte for byte", exact, 1.0, "skills")]


def sweep(folder: Path, scratch: Path) -> Counter[str]:
    """How a generated edit and its undo went, on a copy of each SKILL.md."""
    outcomes: Counter[str] = Counter()
    for number, source in enumerate(sorted(folder.rglob("SKILL.md"))):
        if not source.is_file():
            continue
        copy = scratch / str(number) / source.parent.name / source.name
        copy.parent.mkdir(parents=True)
        shutil.copy(source, copy)
        try:
            outcome = _edit_and_undo(copy, random.Random(number))
        except AbstractError as error:
            outcome = f"refused: {error}"
        if outcome != "exact":
            print(f"{source}: {outcome}", file=sys.stderr)
        outcomes[outcome.partition(":")[0]] += 1
    return outcomes


def _seconds_for_our_own(scratch: Path) -> float:
    """The CPU time for one of this plugin's skills. It must not grow much with the number of earlier changes."""
    costs = []
    for turn in range(3):
        started = time.process_time()
        count = sum(sweep(ROOT / "skills", scratch / str(turn)).values())
        costs.append((time.process_time() - started) / count)
    return min(costs)


def _per_mb(shape: str, size: int) -> float:
    text = _HEAD + shape * (size // len(shape))
    started = time.process_time()
    reader.parse(text)
    return (time.process_time() - started) / size * 1e6


def _edit_and_undo(path: Path, rng: random.Random) -> str:
    """Add words to a random line, quoted with up to six others, and hold the result to a plain splice of the bytes."""
    original, mode = path.read_bytes(), path.stat().st_mode
    decoded = files.decode(original)
    lines = files.lines_with_endings(decoded.text)
    body = markdown.split_frontmatter(decoded.text)[2] - 1
    prose = [row for row in range(body, len(lines)) if re.match(r"[-*>\d. ]{0,9}[^\W\d]", lines[row])]
    rows = prose or [row for row in range(body, len(lines)) if lines[row].startswith("#")]
    if not rows:
        return "no prose to edit"
    row = rng.choice(rows)
    first, last = max(row - rng.randint(0, 3), 0), min(row + rng.randint(0, 3), len(lines) - 1)
    expected = [*lines[:row], re.sub(r"(?=[\r\n]|\Z)", f" {_MARK}", lines[row], count=1), *lines[row + 1 :]]
    current, suggested = ("\n".join(s.rstrip("\r\n") for s in side[first : last + 1]) for side in (lines, expected))
    edit = Item("Edit", "high", Location(path.name, first + 1, last + 1), current=current, suggested=suggested)
    creation = Item("Create", "low", Location("references/made/new.md"), suggested=_MARK)
    plan = reader.parse(writer.render(Plan(path.parent.name, (edit, creation))))
    change = applier.apply(applier.prepare(plan, path))
    if path.read_bytes() != decoded.encode("".join(expected)):
        return "wrong edit"
    again = applier.prepare(plan, path)
    if again.writes or again.skipped:
        return "wrong second application"
    undo.revert(change.id)
    restored = (path.read_bytes(), path.stat().st_mode, os.listdir(path.parent)) == (original, mode, [path.name])
    return _bump(decoded.text) if restored else "wrong undo"


def _bump(text: str) -> str:
    try:
        bumped = bumping.bumped(text, "patch")
    except Refused as refusal:
        return f"exact, with no bump: {refusal.problem}"
    hunks = diff.hunks(files.lines_with_endings(text), files.lines_with_endings(bumped))
    lines = [line for hunk in hunks for line in hunk.lines]
    tidy = len(hunks) == 1 and hunks[0].end - hunks[0].start <= 1 and all(map(_VERSION_LINE.search, lines))
    return "exact" if tidy else "wrong bump"


if __name__ == "__main__":
    for ratio in measure(Path(sys.argv[1]) if sys.argv[1:] else None):
        print(f"{ratio.what}: {ratio.ours:.4g} {ratio.unit}; {ratio.peer}: {ratio.theirs:.4g}")

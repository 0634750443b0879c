"""What `apply_plan --commit` adds in a repository of 20,000 files, against `git commit`.

python benchmarks/commits.py
"""

from __future__ import annotations

import itertools
import os
import subprocess
from pathlib import Path

from timing import Command, Ratio, compare, scratch_home, script

_FILES = 20_000
_SKILL = "---\nname: jam\ndescription: Makes jam. Use when asked to preserve fruit.\n---\n\n# Jam\n\nBoil the fruit.\n"
_PLAN = "# Skill Improvement Plan: jam\n## High Priority Improvements\n### 1. T\n**File**: SKILL.md\n"


def measure(folder: Path | None) -> list[Ratio]:
    with scratch_home() as (home, env):
        (home / ".gitconfig").write_text("[user]\nname = A\nemail = a@example.com\n[gc]\nauto = 0\n")
        large, small, turn = home / "large", home / "small", itertools.count()
        for project, count in ((large, _FILES), (small, 0)):
            _make_repository(project, count, env)

        def new_plan() -> None:
            (home / "plan.md").write_text(f"{_PLAN}**Suggested**:\n```\nStir {next(turn)} times.\n```\n")

        def ours(project: Path) -> Command:
            return Command(script("apply_plan", home / "plan.md", "--yes", "--commit"), env, project, before=new_plan)

        commit = ["git", "commit", "-qam", "Edit"]
        peer = Command(commit, env, large, before=lambda: (large / "0/0").write_text(f"{next(turn)} more"))
        in_large, in_small, plain = compare(ours(large), ours(small), peer)
    added = in_large.seconds - in_small.seconds
    return [Ratio(f"what {_FILES:,} files add to --commit", added, "git commit -a there", plain.seconds, 3)]


def _make_repository(project: Path, count: int, env: dict[str, str]) -> None:
    texts = {".claude/skills/jam/SKILL.md": _SKILL, **{f"{n % 200}/{n}": f"{n}\n" * 200 for n in range(count)}}
    for name, text in texts.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
        os.utime(project / name, (1, 1))  # git reads again any file that is as new as its index
    for command in ("init -q", "add -A", "commit -qm Start"):
        subprocess.run(["git", *command.split()], cwd=project, env=env, check=True)


if __name__ == "__main__":
    print(*measure(None), sep="\n")

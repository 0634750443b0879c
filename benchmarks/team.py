"""`export_data` and `import_data` on 100,000 runs, against a tenth of that."""

from __future__ import annotations

import shutil
from pathlib import Path

import scale
from timing import Command, Ratio, compare, scratch_home, script


def measure(folder: Path | None) -> list[Ratio]:
    """The data is always made up, since no real history is this large."""
    with scratch_home() as large, scratch_home() as small:
        exports, imports = zip(_commands(*large, scale.SKILLS), _commands(*small, scale.SKILLS // 10))
        ratios = []
        for job, commands in (("export_data", exports), ("import_data", imports)):
            whole, tenth = compare(*commands, repeats=1)
            ratios.append(Ratio(f"{job}, 100,000 runs", whole.seconds, "a tenth of that", tenth.seconds, 12))
    return ratios


def _commands(home: Path, env: dict[str, str], skills: int) -> tuple[Command, Command]:
    scale.make(home, skills)
    teammate = home / "teammate"
    export = Command(script("export_data", "--out", "bundle.jsonl"), env, home)
    take = Command(script("import_data", "bundle.jsonl"), {**env, "CLAUDE_CONFIG_DIR": str(teammate)}, home)
    return export, take._replace(before=lambda: shutil.rmtree(teammate, ignore_errors=True))

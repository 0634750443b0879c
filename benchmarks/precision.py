"""Print the top five entries of a history, each with the transcripts behind it, for a reader to judge.

    python3 benchmarks/precision.py PROJECTS [FOLDER]

PROJECTS is laid out as `<config>/projects`, and FOLDER is a project with the skills' files, if there is one. The reader
is asked of each entry: would the skill's author change the skill for this?
"""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from timing import scratch_home, script

_TOP, _TRANSCRIPTS = 5, 6


def main(projects: Path, folder: Path | None) -> None:
    with scratch_home() as (home, env):
        (home / ".claude/projects").symlink_to(projects)

        def job(name: str, *arguments: str) -> Any:
            command = [str(part) for part in script(name, "--days", 0, "--json", *arguments)]
            return json.loads(subprocess.run(command, cwd=folder or home, env=env, capture_output=True).stdout)

        entries = job("improve_skills", "--dry-run", "--top", str(_TOP))["opportunities"]
        sessions = {run["id"]: run["session"] for run in job("runs")["runs"]}
    files = {path.stem: path for path in projects.glob("*/*.jsonl")}
    for number, entry in enumerate(entries, 1):
        print(f"## {number}. {entry['skill']}: {entry['type']}, {entry['metric']} ({entry['action']})")
        for evidence in entry["evidence"]:
            print(
                *(f"{key}: {evidence[key]}" for key in ("summary", "quote", "call", "fix") if evidence[key]), sep="\n"
            )
        shown = dict.fromkeys(sessions[run] for evidence in entry["evidence"] for run in evidence["runs"])
        print("transcripts:", *(files.get(each, each) for each in list(shown)[-_TRANSCRIPTS:]), "", sep="\n  ")


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve() if sys.argv[2:] else None)

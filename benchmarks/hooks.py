"""How long each hook holds the user up, beside an idle Python."""

from __future__ import annotations

import json
import sqlite3
import subprocess
import time
from functools import partial
from pathlib import Path

from timing import IDLE_PYTHON, ROOT, Command, Ratio, compare, scratch_home, script

_PEER = "python3 -c pass"
_REPEATS = 21
_SETTLE_SECONDS = 0.5  # for the detached work of the repeat before
_STORE_PADDING = 200 * 2**20


def measure(folder: Path | None) -> list[Ratio]:
    """`folder` is not used. The store is padded to 200 MB, to show that a hook never opens it."""
    with scratch_home() as (home, env):
        sessions, project = home / ".claude" / "projects" / "shop", home / "shop"
        sessions.mkdir(parents=True)
        project.mkdir()
        for recorded in (ROOT / "evals" / "example" / "history").iterdir():
            transcript = sessions / recorded.name
            transcript.write_text(recorded.read_text("utf-8").replace("/home/dev", str(home)), "utf-8")
        subprocess.run([str(part) for part in script("runs")], env=env, check=True, capture_output=True)
        _pad(home / ".claude" / "abstract" / "store.db")
        env = {**env, "CLAUDE_PROJECT_DIR": str(project), "CLAUDE_CODE_SESSION_ATTENDED": "1"}

        def hook(name: str) -> Command:
            event = {
                "hook_event_name": name,
                "session_id": "s",
                "cwd": str(project),
                "transcript_path": str(transcript),
            }
            return Command(["sh", ROOT / "hooks" / "launch.sh"], env, project, json.dumps(event).encode())

        found = []
        for state, target, names, pause in (
            ("starting work", 3, ("SessionStart", "SessionEnd"), _SETTLE_SECONDS),
            ("idle", 2, ("UserPromptSubmit", "Stop"), 0.0),
        ):
            commands = [Command(IDLE_PYTHON, env), *map(hook, names)]
            rested = [command._replace(before=partial(time.sleep, pause)) for command in commands]
            idle, *costs = compare(*rested, repeats=_REPEATS)
            found += [Ratio(f"{n} hook, {state}", c.seconds, _PEER, idle.seconds, target) for n, c in zip(names, costs)]
            time.sleep(_SETTLE_SECONDS)
    return found


def _pad(store: Path) -> None:
    db = sqlite3.connect(store)
    db.execute(f"CREATE TABLE padding AS SELECT zeroblob({_STORE_PADDING})")
    db.close()

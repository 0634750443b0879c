#!/usr/bin/env python3
"""Run the main job on a copy of the example: rank its skills, then apply and commit the first plan."""

from __future__ import annotations

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parent
SCRIPTS = EXAMPLE.parents[1] / "scripts"
RECORDED_HOME = "/home/dev"


def set_up(home: Path) -> dict[str, str]:
    """Lay out the project and its history, and return an environment that knows only them."""
    shutil.copytree(EXAMPLE / "project", home / "shop")
    sessions = home / ".claude" / "projects" / "shop"
    sessions.mkdir(parents=True)
    for recorded in (EXAMPLE / "history").glob("*.jsonl"):
        moved = recorded.read_text("utf-8").replace(RECORDED_HOME, home.as_posix())
        (sessions / recorded.name).write_text(moved, "utf-8")
    env = {name: value for name, value in os.environ.items() if not name.startswith(("CLAUDE", "GIT_"))}
    env.update(CLAUDE_CONFIG_DIR=str(home / ".claude"), CODEX_HOME=str(home / ".codex"))
    settings = {"user.name": "Example", "user.email": "example@example.com", "commit.gpgsign": "false"}
    configure = [["config", *setting] for setting in {**settings, "core.hooksPath": ".git/hooks"}.items()]
    for arguments in (["init", "-q"], *configure, ["add", "-f", "."], ["commit", "-qm", "Open the shop"]):
        subprocess.run(["git", *arguments], cwd=home / "shop", env=env, check=True, stdout=subprocess.DEVNULL)
    return env


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    if not shutil.which("git"):
        print("abstract: git was not found. Install git and put it on PATH.", file=sys.stderr)
        return 2
    home = Path(tempfile.mkdtemp(prefix="abstract-example-")).resolve()
    env = set_up(home)

    def job(name: str, *arguments: str) -> int:
        print(f"\n$ {name}.py {shlex.join(arguments)}\n", flush=True)
        return subprocess.call([sys.executable, SCRIPTS / f"{name}.py", *arguments], cwd=home / "shop", env=env)

    print(f"The example is copied to {home}. Your own skills and history are not read.")
    status = job("improve_skills", "--days", "0")
    if status:
        return status
    plan = next(home.glob(".claude/abstract/plans/*/improvement-plan-release-notes.md"))
    status = job("apply_plan", str(plan), "--bump", "patch", "--commit", "--yes")
    homes = " ".join(f"{name}={shlex.quote(env[name])}" for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"))
    here = f"export {homes}; cd {shlex.quote(str(home / 'shop'))}"
    print(f"\nTo try the undo, or any other job, on this copy, in another terminal:\n  {here}")
    print(f"When you are done, delete {home}.")
    return status


if __name__ == "__main__":
    sys.exit(main())

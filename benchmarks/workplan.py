"""What checking a plan, and the idle hooks of a project that has one, cost beside an idle Python."""

from __future__ import annotations

import json
from pathlib import Path

from timing import IDLE_PYTHON, ROOT, Command, Ratio, compare, scratch_home, script

_PEER = "python3 -c pass"
_REPEATS = 31


def _plan(issue: int, link: str) -> str:
    """Twelve items, the size of the largest public plan that was tried."""
    fields = "**Issue:** #42.\n**What:** {0}\n**Why here:** {0}\n**Done when:** {0}\n".format("Some plain words. " * 8)
    items = "".join(
        f"### {n}. Step {n}{' — now' * (n == 1)}\n\n{fields}**Needs:** {f'item {n - 1}' if n > 1 else 'nothing'}.\n\n"
        for n in range(1, 13)
    )
    return (
        f'---\nplan_for: {issue}\nkind: story\nserves: "#{issue} — a goal"\nstatus: active\nupdated: 2030-01-02\n'
        f"now: 1\n{link}---\n\n## What we are trying to reach\n\nA goal.\n\n## When this plan is done\n\n- It is.\n\n"
        f"## Where we are now\n\nAt the start.\n\n## The plan, in order\n\n{items}## Log\n\n- 2030-01-02 — Created.\n"
    )


def measure(folder: Path | None) -> list[Ratio]:
    """`folder` is not used: the cost is start-up, whichever plan is read."""
    with scratch_home() as (home, env):
        project = home / "project"
        for issue, link in ((40, ""), (42, "serves_plan: 40\nserves_item: 3\n")):
            plan = project / ".abstract" / "issues" / str(issue) / "specs" / "plan.md"
            plan.parent.mkdir(parents=True)
            plan.write_text(_plan(issue, link), encoding="utf-8")
        (project / ".abstract" / "settings.json").write_text('{"collect": false}', encoding="utf-8")
        env = {**env, "CLAUDE_PROJECT_DIR": str(project), "CLAUDE_CODE_SESSION_ATTENDED": "1"}
        stop = json.dumps({"hook_event_name": "Stop", "session_id": "s", "cwd": str(project)}).encode()
        idle, check, hook = compare(
            Command(IDLE_PYTHON, env),
            Command(script("check_plan", "--plan", plan, "--out", home / "report.json"), env, codes=(1,)),
            Command(["sh", ROOT / "hooks" / "launch.sh"], env, project, stop),
            repeats=_REPEATS,
        )
    return [
        Ratio("check_plan, following a link to its parent", check.seconds, _PEER, idle.seconds, 4),
        Ratio("Stop hook, with two unchanged active plans", hook.seconds, _PEER, idle.seconds, 2),
    ]

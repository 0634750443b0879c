"""Who a staged worktask says took part: its ledger, its reports, its commit trailers and its audit log."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from abstract import files, terminal
from abstract.errors import UnreadableFile
from abstract.loose_json import mapping, number, string
from abstract.retro.authorship.repository import Commit
from abstract.retro.datasets import storage
from abstract.workplan import worktasks

_DECLARED = re.compile(r"(?im)^[ \t]*(?:- )?(?:agent|embedded_commands):(.*)$")
_HOOK = re.compile(r"(?:([^:]+):)?hook:(.+)")
_LONGEST_PAUSE = 7 * 86400  # between two stage commits of one worktask


class Ledger(NamedTuple):
    id: str = ""
    run_index: int = 0
    refs: Sequence[str] = ()
    dv_agent: str = ""
    active: bool = False


class Helper(NamedTuple):
    """A hook or script that the audit log names. `plugin` is empty unless the log gives one."""

    plugin: str
    name: str
    is_hook: bool


def read_ledger(path: Path) -> Ledger:
    """A ledger that cannot be read is one source fewer, not the end of the run."""
    try:
        state = files.read_json(path) if os.path.lexists(path) else {}
    except UnreadableFile as error:
        terminal.notice(f"the ledger is left out: {error}")
        state = {}
    top = mapping(state)
    listed = top.get("tasks", top.get("stages", state))
    pairs: Iterable[tuple[object, Any]] = enumerate(listed) if isinstance(listed, list) else mapping(listed).items()
    refs, dv_agent, active = [], "", False
    for key, task in ((str(key), mapping(value)) for key, value in pairs):
        metadata = mapping(task.get("metadata"))
        stage = string(metadata.get("stage")) or key[:2]
        active = active or (task.get("status") == "in_progress" and stage != "ST")
        if task.get("status") == "completed":
            agent = _split(metadata.get("agent"))
            refs += agent + _split(metadata.get("embedded_commands"))
            dv_agent = agent[0] if agent and stage == "DV" else dv_agent
    active = active and not worktasks.is_idle(path)
    return Ledger(str(top.get("worktask_id") or ""), number(top.get("run_index")), refs, dv_agent, active)


def refs_in_reports(context: Path) -> list[str]:
    refs = []
    for path in sorted(context.rglob("*.md")):
        if path.relative_to(context).parts[0] in ("logs", "learnings.md", "abstract"):  # ours
            continue
        try:
            refs += [ref for value in _DECLARED.findall(files.read_text(path)) for ref in _split(value)]
        except UnreadableFile as error:
            terminal.notice(f"a report is left out: {error}")
    return refs


def stage_commits(history: Sequence[Commit], baseline: Commit | None) -> list[Commit]:
    """The agents' commits after the baseline, and the run of them that ends at it. Newest first."""
    if not baseline:
        return []
    ids = [commit.id for commit in history]
    place = ids.index(baseline.id) if baseline.id in ids else sum(c.time >= baseline.time for c in history)
    found = [commit for commit in history[:place] if commit.is_delivery]
    later = baseline
    for commit in history[place:]:
        if not commit.is_delivery or later.time - commit.time > _LONGEST_PAUSE:
            break
        found.append(later := commit)
    return found


def refs_in_commits(commits: Iterable[Commit]) -> list[str]:
    return [ref for commit in commits for value in commit.agents for ref in _split(value)]


def helpers(audit_log: Path) -> list[Helper]:
    found = []
    for row in storage.read(audit_log):
        metadata = mapping(row.get("metadata"))
        if hook := _HOOK.fullmatch(string(row.get("actor"))):
            found.append(Helper(hook[1] or "", _basename(hook[2]), True))
        named = [name for key in ("tool", "via") if (name := string(metadata.get(key))).endswith((".sh", ".py"))]
        named += [string(row.get("subject"))] if metadata.get("kind") == "tool" else []
        found += [Helper("", _basename(name), False) for name in named if name]
    return list(dict.fromkeys(found))


def _basename(name: str) -> str:
    return re.split(r"[/\\]", name)[-1]


def _split(value: object) -> list[str]:
    text = ",".join(map(str, value)) if isinstance(value, list) else string(value)
    words = (part.strip(" \t\"'`[]").partition(" ")[0].strip("\"'`").lstrip("/") for part in text.split(","))
    return [word for word in words if word]

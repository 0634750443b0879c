"""Whether the hooks have been firing, and whether anything has crashed."""

from __future__ import annotations

import time
from collections.abc import Iterator

from abstract import __version__, files, paths
from abstract.doctor.check import DAY, HOUR, NOTE, OK, PROBLEM, Check, ago
from abstract.hosts import registry
from abstract.skill import own_plugin, plugins

_EVENTS = ("SessionStart", "Stop", "SessionEnd")
_LONGEST_TURN = 12 * HOUR  # a turn writes to its transcript all along, and fires a hook only at its end
_RECENT_CRASH = 7 * DAY
_AT_STAKE = "Without them your edits go unseen, and a run is lost if its transcript expires before a job reads it."


def firing() -> Iterator[Check]:
    folder = paths.state_path("hooks")
    fired = {event: (folder / event).stat().st_mtime for event in _EVENTS if (folder / event).exists()}
    active = max((source.modified / 1e9 for source in registry.CLAUDE_CODE.find() if not source.is_log), default=0.0)
    installs = [each for each in plugins.installs() if each.plugin.name == own_plugin.NAME and each.cache.exists()]
    installed = min((each.cache.stat().st_mtime for each in installs), default=0.0)
    if fired and active - max(fired.values()) <= _LONGEST_TURN:
        yield Check(OK, f"Last fired: {', '.join(f'{event} {ago(moment)}' for event, moment in fired.items())}.")
    elif fired:
        since = f"The hooks last fired {ago(max(fired.values()))}, but a session was active {ago(active)}."
        yield Check(PROBLEM, f"{since} {_AT_STAKE}", _cure(bool(installs)))
    elif not installs:
        yield Check(NOTE, f"The hooks have never fired, as the plugin is not installed. {_AT_STAKE}", _cure(False))
    elif active > installed:
        yield Check(PROBLEM, f"The hooks have never fired, though a session was active {ago(active)}.", _cure(True))
    else:
        yield Check(NOTE, "The hooks have not fired yet. They start with the next session.")


def crashes() -> Iterator[Check]:
    log = paths.state_path("crash.log")
    if not log.exists():
        yield Check(OK, "None on record.")
        return
    moment, text = log.stat().st_mtime, files.read_bytes(log).decode("utf-8", "replace").strip()
    where, last_line = text.partition("\n")[0].partition(" ")[2], text.rpartition("\n")[2][:200]
    current = time.time() - moment < _RECENT_CRASH and f"abstract {__version__}," in text
    cure = f"Please report it with {paths.shorten(log)}, then delete that file."
    yield Check(PROBLEM if current else NOTE, f"A bug in {where or 'abstract'}, {ago(moment)}: {last_line}", cure)


def _cure(installed: bool) -> str:
    project = paths.project_dir()
    for path in (paths.config_dir() / "settings.json", *sorted(project.glob(".claude/settings*.json"))):
        if plugins.read_object(path).get("disableAllHooks") is True:
            return f"Remove disableAllHooks from {paths.shorten(path)}."
    if not installed:
        return "Install abstract with `claude plugin install`, as the README shows."
    if not any(plugin.name == own_plugin.NAME for plugin in plugins.enabled(project)):
        return "Run: claude plugin enable abstract"
    return "Start a new session. If they stay silent, look at /hooks, and check that Claude Code's PATH has Python."

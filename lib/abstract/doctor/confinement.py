"""What Claude Code's sandbox lets the jobs do."""

from __future__ import annotations

from collections.abc import Iterator

from abstract import paths, sandbox, terminal
from abstract.doctor.check import NOTE, OK, Check
from abstract.skill import plugins


def limits() -> Iterator[Check]:
    if not sandbox.is_on() and plugins.host_setting("sandbox", paths.project_dir()).get("enabled") is not True:
        yield Check(OK, "Claude Code's sandbox is off here.")
        return
    stopped = "changes a skill" if sandbox.is_on() and not sandbox.confines() else "changes a skill or stores an answer"
    message = f"Claude Code's sandbox is on. Jobs that read work in it. One that {stopped} stops, and says so."
    job = terminal.command("apply_proposals")
    excluded = plugins.host_setting("sandbox", paths.project_dir()).get("excludedCommands")
    if isinstance(excluded, list) and f"{job} *" in excluded:
        yield Check(NOTE, f"{message} Your settings let apply_proposals out of it.")
    else:
        yield Check(NOTE, message, f"If apply_proposals stops, for example: {sandbox.cure(job)}")

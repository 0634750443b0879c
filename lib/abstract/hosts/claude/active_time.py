"""Active time: what passes between records, less the waits for the person."""

from __future__ import annotations

from collections.abc import Mapping

from abstract.hosts.claude import messages
from abstract.hosts.claude.lines import Record

# Longer than one reply or one shell command may take, so the machine slept or a question went unanswered.
LONGEST_STEP = 600.0

_INSTANT = frozenset({"Edit", "MultiEdit", "NotebookEdit", "Read", "Skill", "Write"})
_INSTANT_LIMIT = 2.0
_SHELL_TIMEOUT_MS = 120_000


class Stopwatch:
    def __init__(self, agent_seconds: Mapping[str, float]) -> None:
        self.now = 0.0
        self._agent_seconds = agent_seconds  # an agent's own file shows the waits within it
        self._approved: dict[str, float] = {}

    def advance(self, record: Record) -> float:
        """Seconds since the latest record. Timestamps are not in order, and time never runs backwards."""
        moment = messages.seconds(record)
        if moment is None or moment <= self.now:
            return 0.0
        step, self.now = moment - self.now if self.now else 0.0, moment
        return step

    def restart(self, record: Record) -> None:
        self.now = messages.seconds(record) or self.now

    def call_started(self, record: Record) -> None:
        """Newer hosts note when a call begins, which is after the person approved it."""
        if (moment := messages.seconds(record)) is not None:
            self._approved[messages.string(record.get("toolUseId"))] = moment

    def timed(self, call: Record) -> bool:
        return call["id"] in self._approved

    def working_time(self, call: Record, asked: float, status: str, result: Record) -> float:
        """How long a call that ends now was at work. Where the host does not say, at most what its tool can take."""
        tool, approved = call["name"], self._approved.get(call["id"])
        if tool in messages.QUESTION_TOOLS or status in ("rejected", "denied"):
            return 0.0
        elapsed = max(0.0, self.now - (approved or asked))
        if tool in messages.AGENT_TOOLS or result.get("status") == "forked":
            reported = messages.number(result.get("totalDurationMs")) / 1000 or elapsed
            return min(elapsed, self._agent_seconds.get(messages.string(result.get("agentId")), reported))
        if approved is None and tool in _INSTANT:
            return min(elapsed, _INSTANT_LIMIT)
        if approved is None and tool == "Bash":
            return min(elapsed, (messages.number(call["input"].get("timeout")) or _SHELL_TIMEOUT_MS) / 1000)
        return min(elapsed, LONGEST_STEP)

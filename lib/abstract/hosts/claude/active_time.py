"""Active time: what passes between records, less the waits for the person."""

from __future__ import annotations

from collections.abc import Mapping

from abstract.hosts.claude import tools
from abstract.hosts.fields import LONGEST_STEP
from abstract.loose_json import Record, number, string
from abstract.session import Call, Status

_INSTANT = frozenset({"Edit", "MultiEdit", "NotebookEdit", "Read", "Skill", "Write"})
_INSTANT_LIMIT = 2.0
_SHELL_TIMEOUT_MS = 120_000


class Stopwatch:
    def __init__(self, agent_seconds: Mapping[str, float]) -> None:
        self.now = 0.0
        self.approved: dict[str, float] = {}  # newer hosts note when a call begins, which is after its approval
        self.notes_approvals = True  # not so in a subagent's file
        self._agent_seconds = agent_seconds  # an agent's own file shows the waits within it

    def advance(self, moment: float) -> float:
        """Seconds since the latest record. Timestamps are not in order, and time never runs backwards."""
        if moment <= self.now:
            return 0.0
        step, self.now = moment - self.now if self.now else 0.0, moment
        return step

    def restart(self, moment: float) -> None:
        self.now = moment or self.now

    def working_time(
        self, call: Call, call_id: str, asked: float, status: Status, result: Record, waited: bool = False
    ) -> float:
        """How long a call that ends now was at work. Where the host does not say, at most what its tool can take."""
        approved = self.approved.get(call_id)
        if call.action == "ask" or status in ("rejected", "denied"):
            return 0.0
        elapsed = max(0.0, self.now - (approved or asked))
        if call.action == "agent" or result.get("status") == "forked":
            reported = number(result.get("totalDurationMs")) / 1000 or elapsed
            return min(elapsed, self._agent_seconds.get(string(result.get("agentId")), reported))
        if waited and (approved is None or not self.notes_approvals):  # the wait cannot be told from the work
            return min(elapsed, _INSTANT_LIMIT)
        if approved is None and call.tool in _INSTANT:
            return min(elapsed, _INSTANT_LIMIT)
        if approved is None and call.tool == tools.SHELL:
            return min(elapsed, (number(call.input.get("timeout")) or _SHELL_TIMEOUT_MS) / 1000)
        return min(elapsed, LONGEST_STEP)

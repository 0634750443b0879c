"""What happened in one session, in no host's words. It is not redacted, so it is never stored.

Times are seconds since 1970, and 0 where the host gave none. An event's `id` is the same in a fork of the session.
"""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, Union

# How much to read. "runs" may leave out the replies and calls that no run is at work on, and has no `FileEdit`.
# "requests" has every prompt, load and call, but may lack a turn's earlier replies and, for a call that worked, its
# time, input and output.
Detail = Literal["runs", "requests", "all"]
Action = Literal["shell", "read", "search", "write", "edit", "skill", "agent", "ask", "other"]
Status = Literal["ok", "error", "denied", "rejected", "interrupted", "pending"]  # denied: nobody was asked
Kind = Literal["skill", "command", "agent"]
Route = Literal["model", "typed", "preloaded", "read", "imported"]
# "host" opens a turn with news such as an agent's end, and "parent" speaks to its subagent.
# "terminal" is what the person did without addressing the model, such as a built-in command.
Speaker = Literal["person", "host", "parent", "terminal"]


class Prompt(NamedTuple):
    id: str
    time: float
    text: str
    speaker: Speaker = "person"
    is_command: bool = False  # it opens with the name of a skill or command
    mid_turn: bool = False
    composed: bool = False  # the host wrote it for the person, who pressed a key or started a loop


class Reply(NamedTuple):
    """One part of a reply. Its calls follow it. Each part repeats the reply's `tokens` so far."""

    id: str
    time: float
    reply: str  # the same in all its parts
    text: str
    source: Literal["model", "host", "api-error"] = "model"
    model: str = ""
    tokens: int = 0
    final: bool = False
    seconds: float = 0.0  # the active time that it adds


class PatchHunk(NamedTuple):
    """`rows` open with a space, `-` or `+`, and may show a leading tab as two spaces."""

    old_start: int
    new_start: int
    rows: list[str]


class FileEdit(NamedTuple):
    """The whole texts are None where the host did not record them."""

    path: str
    before: str | None
    after: str | None
    replacements: list[tuple[str, str, bool]]  # the old text, the new, and whether it was replaced everywhere
    patch: list[PatchHunk]


class Call(NamedTuple):
    """One tool call, with its result."""

    id: str
    time: float
    action: Action
    tool: str  # the host's own name, which is only shown
    input: Mapping[str, Any]  # in the host's own keys, so only its values mean anything elsewhere
    subject: str  # the call on one line, or a shell command as it was given
    path: str  # the file, folder or address that it names
    status: Status = "pending"
    output: str = ""  # the error text, the start and end of what a shell command printed, or a skill's own file
    ended: float = 0.0
    duration_ms: int = 0
    timed: bool = False  # the host noted when it began, so `duration_ms` holds no wait for approval
    seconds: float = 0.0  # the active time that it adds, which is less where calls overlap
    feedback: str = ""  # the words given with a rejection
    behind: str = ""  # the skill that the host credits it to; in a subagent, the one that launched it
    edit: FileEdit | None = None
    answers: tuple[tuple[str, str], ...] = ()  # each question that it asked, with the answer


class SkillLoaded(NamedTuple):
    """A skill, command or agent was given to the model, or failed to be. `id` is that of its run."""

    id: str
    time: float
    name: str
    kind: Kind
    route: Route
    text: str = ""  # as the model saw it: no frontmatter, arguments substituted; empty if not recorded
    base_dir: str = ""
    arguments: str = ""
    inserted: str = ""  # the arguments that stand inside `text`; empty where the host only appended them
    request: str = ""  # the prompt that led to it
    cwd: str = ""
    error: str = ""
    forked: bool = False  # its work is in the thread that it began


class TurnEnded(NamedTuple):
    """A prompt ends the turn before it too. "cut" is for a session that was resumed or taken over mid-turn."""

    id: str
    time: float
    how: Literal["finished", "interrupted", "cut"]


class HookRan(NamedTuple):
    """Another program's hook ran at the end of a turn, and may have changed files until `time`."""

    id: str
    time: float


Event = Union[Prompt, Reply, Call, SkillLoaded, TurnEnded, HookRan]


class Totals(NamedTuple):
    calls: int
    tokens: int
    milliseconds: int


class Thread(NamedTuple):
    """The main conversation or a subagent's. One whose file is gone has no events, and at best its `totals`."""

    events: list[Event]
    opening: SkillLoaded | None = None  # the agent or forked skill that it runs
    began_by: str = ""  # the id of the event that started it
    totals: Totals | None = None


class Session(NamedTuple):
    host: str
    host_version: str  # of the last to write to it
    id: str
    cwd: str  # where it began
    threads: list[Thread]  # the main one first
    skipped: Counter[str]  # lines, by cause
    # The calls that were left out and that hold this word, without their results. They are parsed only on request.
    calls_left_out: Callable[[str], list[Call]] = lambda word: []
    listed: frozenset[str] = frozenset()  # the skills that the model was offered, where the host recorded them
    arrivals: Mapping[str, float] = MappingProxyType({})  # when it or a subagent first worked in each folder

    def until_it_enters(self, folders: Collection[str]) -> Session:
        """Without what began or ended once it was in any of them: even after it has left, it may speak of them."""
        if not folders:
            return self
        moment = min(self.arrivals[folder] for folder in folders)

        def is_earlier(event: Event) -> bool:
            return max(event.time, event.ended if isinstance(event, Call) else 0) < moment

        begun = (thread for thread in self.threads if not thread.opening or is_earlier(thread.opening))
        return self._replace(threads=[each._replace(events=list(filter(is_earlier, each.events))) for each in begun])


class SessionFile(NamedTuple):
    """A session with its subagents' files, or one old log. `state` changes whenever one of its files does."""

    modified: int
    path: str
    size: int
    state: str
    is_log: bool = False


# Given the model's last words and the person's next, whether a run at work may go on. It only saves a reader work.
Follows = Callable[[str, str], bool]


def always(reply: str, said: str) -> bool:
    return True


def run_id(*parts: object) -> str:
    """From what the host repeats in a fork, and from nothing that is particular to one machine."""
    return hashlib.sha256("\n".join(map(str, parts)).encode("utf-8", "replace")).hexdigest()[:16]

"""What is known of a run: as read from a transcript, and as judged and stored."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from abstract import session
from abstract._moved import keep_former_names
from abstract.session import Kind, Route

Ending = Literal["finished", "interrupted", "api-error", "load-error", "no-reply", "open"]
Outcome = Literal["success", "partial", "failure", "unknown"]


class Words(NamedTuple):
    """Something that the person typed."""

    when: Literal["next-prompt", "answer", "mid-turn", "rejection"]  # after an answer, the run went on
    text: str
    reply: str = ""  # what the model had last said


class Trace(NamedTuple):
    """All that a transcript says of how one run went. It is not redacted, so it is never stored."""

    skill: str
    kind: Kind
    route: Route
    text: str  # as the model saw it: no frontmatter, arguments substituted; empty if not recorded
    base_dir: str
    cwd: str
    prompt: str
    arguments: str
    calls: list[session.Call]
    words: list[Words]
    last_reply: str
    ending: Ending
    error: str = ""  # the load error or API error
    earlier_prompt: str = ""  # the person's prompt before this one, if it was prose and did not load this skill
    inserted: str = ""  # the arguments that stand inside `text`; empty where the host only appended them
    id: str = ""
    started: str = ""
    duration_ms: int = 0
    tool_calls: int = 0  # more than len(calls) for an agent whose own transcript is gone
    tool_errors: int = 0
    tokens: int = 0
    model: str = ""
    extent: int = 0  # how much of the run was seen, which decides between a session and its fork
    turns: int = 1
    parent: str = ""  # the run that called it
    delegated: frozenset[str] = frozenset()  # the ids of its calls from when it had called another skill


class Mark(NamedTuple):
    """One reason behind a run's outcome, redacted. Only a mark that `counts` is held against the skill."""

    kind: str
    counts: bool
    signature: str  # the same for the same fault in any run
    summary: str  # quotes the error or the words; it is only shown
    quote: str = ""  # the skill's own lines that are at fault
    line: int | None = None  # where `quote` starts in the recorded text, which has no frontmatter
    call: str = ""  # the call that failed
    fix: str = ""  # a later call that did the same job and worked
    context: str = ""  # for bundle 1 and for programs written against 0.1.0; only `marks.upgraded` reads it
    file: str = ""  # the reference file or script that `quote` is from, as a path from the skill's folder
    error: str = ""  # the line that the failed call printed
    words: str = ""  # what the person said
    reply: str = ""  # what those words answered
    culprit: str = ""  # the word, path or name in the text that is at fault
    cause: str = ""  # of a fault in the text: absent, refused or malformed, where the error tells
    line_digests: Sequence[str] = ()  # of the lines at fault, where a teammate did not share them
    withheld: bool = False  # a teammate's mark that came without its text
    judged_by: Literal["rule", "model"] = "rule"
    traceback: str = ""  # of a script that ships with the skill; `file` and `line` are then the script's


class Run(NamedTuple):
    id: str
    skill: str
    kind: Kind
    route: Route
    version: str  # empty when the text was not recorded
    started: str
    duration_ms: int
    tool_calls: int
    tool_errors: int
    tokens: int
    outcome: Outcome
    marks: tuple[Mark, ...] = ()
    prescribed_ms: int = 0  # time in the commands that the skill's own text gives
    model: str = ""
    session: str = ""
    project: str = ""
    base_dir: str = ""
    prompt: str = ""
    origin: Literal["transcript", "logs", "team"] = "transcript"
    host: str = "claude-code"
    turns: int = 1
    parent: str = ""  # the run that called it


class Rating(NamedTuple):
    run: str
    rating: int
    friction: tuple[str, ...]
    suggestions: tuple[str, ...]
    rated: str


keep_former_names(__name__)

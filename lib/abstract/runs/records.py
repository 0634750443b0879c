"""What is known of a run: as read from a transcript, and as judged and stored."""

from __future__ import annotations

from typing import Any, NamedTuple


class Call(NamedTuple):
    """One tool call. `status` is ok, error, denied (nobody was asked), rejected, interrupted or pending."""

    tool: str
    input: dict[str, Any]
    status: str
    output: str  # the error text, the start and end of what a shell command printed, or a reference file
    duration_ms: int = 0
    started: str = ""  # the timestamp of the record that holds it, as written
    timed: bool = False  # the host noted when it began, so `duration_ms` holds no wait for approval


class Words(NamedTuple):
    """Something that the person typed. `when` is next-prompt, mid-turn or rejection."""

    when: str
    text: str


class Trace(NamedTuple):
    """All that a transcript says of how one run went. It is not redacted, so it is never stored."""

    skill: str
    kind: str
    route: str
    text: str  # as the model saw it: no frontmatter, arguments substituted; empty if not recorded
    base_dir: str
    cwd: str
    prompt: str
    arguments: str
    calls: list[Call]
    words: list[Words]
    last_reply: str
    ending: str  # finished, interrupted, api-error, load-error, no-reply or open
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


class Mark(NamedTuple):
    """One reason behind a run's outcome, redacted. Only a mark that `counts` is held against the skill."""

    kind: str
    counts: bool
    signature: str  # the same for the same fault in any run
    summary: str  # quotes the error or the words
    quote: str = ""  # the skill's own lines that are at fault
    line: int | None = None  # where `quote` starts in the recorded text, which has no frontmatter
    call: str = ""  # the call that failed
    fix: str = ""  # a later call that did the same job and worked
    context: str = ""  # the word at fault, the reply that a doubtful correction answered, or a missed request
    file: str = ""  # the reference file that `quote` is from, within the skill's folder


class Run(NamedTuple):
    id: str
    skill: str
    kind: str
    route: str
    version: str  # empty when the text was not recorded
    started: str
    duration_ms: int
    tool_calls: int
    tool_errors: int
    tokens: int
    outcome: str
    marks: tuple[Mark, ...] = ()
    prescribed_ms: int = 0  # time in the commands that the skill's own text gives
    model: str = ""
    session: str = ""
    project: str = ""
    base_dir: str = ""
    prompt: str = ""
    origin: str = "transcript"  # or logs, or team


class Rating(NamedTuple):
    run: str
    rating: int
    friction: tuple[str, ...]
    suggestions: tuple[str, ...]
    rated: str

"""The kinds of mark, and the one place where a mark is made, so that none is stored unredacted."""

from __future__ import annotations

import re
from collections.abc import Sequence

from abstract.markup import one_line, printable
from abstract.redaction import redact
from abstract.runs.records import Mark, Outcome

VERSION = 2  # raise it when judging changes: sessions that are still on disk are then judged again

# Something that the skill's own text gives was wrong.
LOAD_ERROR = "load-error"
BROKEN_COMMAND = "broken-command"
MISSING_FILE = "missing-file"
UNKNOWN_TOOL = "unknown-tool"
UNKNOWN_AGENT = "unknown-agent"
UNKNOWN_SKILL = "unknown-skill"
IN_THE_TEXT = frozenset({LOAD_ERROR, BROKEN_COMMAND, MISSING_FILE, UNKNOWN_TOOL, UNKNOWN_AGENT, UNKNOWN_SKILL})

# The person was not content.
INTERRUPTED = "interrupted"
REJECTED = "rejected"
CORRECTION = "correction"
LOW_RATING = "low-rating"
FROM_THE_PERSON = frozenset({INTERRUPTED, REJECTED, CORRECTION, LOW_RATING})

# The run had no fair chance, so it stays out of rates.
API_ERROR = "api-error"
DENIED = "denied"
UNFINISHED = "unfinished"
UNDECIDED = frozenset({API_ERROR, DENIED, UNFINISHED})

# Worth showing, and not held against the skill.
TOOL_ERROR = "tool-error"
DOUBTFUL = "doubtful-correction"
SLOW_COMMAND = "slow-command"
TYPED_AFTER = "typed-after"

SLOW_MS = 10_000  # in the commands that the text itself gives

WITHHELD = " (in a teammate's run; the text was not shared)"
WORDS_LIMIT = 300

_SUMMARY_LIMIT, _TEXT_LIMIT = 400, 2000
_HOME = re.compile(r"(?<![\w.~/-])(?:/home/[\w.-]+|(?:[A-Z]:|/c)?[/\\]Users[/\\][\w.-]+|/root(?=/))")
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?])\s|(?<=[。！？])")


def make(
    kind: str,
    key: str,
    summary: str,
    *,
    quote: str = "",
    line: int | None = None,
    call: str = "",
    fix: str = "",
    error: str = "",
    words: str = "",
    reply: str = "",
    culprit: str = "",
    cause: str = "",
    context: str = "",
    traceback: str = "",
) -> Mark:
    """`key` tells this fault from others of its kind. `context` is for callers written against 0.1.0."""
    words, reply, culprit = excerpt(words, WORDS_LIMIT) if words else "", _kept(reply), _kept(culprit)
    mark = Mark(
        kind=kind,
        counts=kind in IN_THE_TEXT or kind in FROM_THE_PERSON,
        signature=f"{kind}:{excerpt(key, 200)}" if key else kind,
        summary=brief(summary, _SUMMARY_LIMIT),
        quote=_kept(quote),
        line=line,
        call=_kept(call),
        fix=_kept(fix),
        context=culprit or reply or (words if kind == TYPED_AFTER else ""),
        error=excerpt(error, _SUMMARY_LIMIT) if error else "",
        words=words,
        reply=reply,
        culprit=culprit,
        cause=cause,
        traceback=redact(printable(traceback))[-_TEXT_LIMIT:] if traceback else "",
    )
    return upgraded(mark._replace(context=_kept(context))) if context else mark


def upgraded(mark: Mark) -> Mark:
    """A mark from store 1 or bundle 1, with the fields that those formats held in `context` and in sentences."""
    if mark.summary.endswith(WITHHELD):
        return mark._replace(withheld=True, line_digests=tuple(mark.context.split()))
    if mark.kind in IN_THE_TEXT or mark.kind == SLOW_COMMAND:
        cause = re.search(r":(absent|refused|malformed) ", mark.signature)
        return mark._replace(error=mark.summary, culprit=mark.context, cause=cause[1] if cause else "")
    said = re.search(r'(?:^The person|, and) said "(.*?)"?$|^Rated \d of 5: (.*)', mark.summary)
    words = mark.context if mark.kind == TYPED_AFTER else said[1] or said[2] or "" if said else ""
    return mark._replace(words=words, reply=mark.context if mark.kind == DOUBTFUL else "")


def outcome(found: Sequence[Mark]) -> Outcome:
    """A fault that the run got past makes it partial. What counts is not undone by a later API error or denial."""
    against = [mark for mark in found if mark.counts]
    if against:
        return "partial" if all(mark.fix or mark.kind == MISSING_FILE for mark in against) else "failure"
    return "unknown" if any(mark.kind in UNDECIDED for mark in found) else "success"


def excerpt(text: str, limit: int) -> str:
    """The start of the text on one line. It is redacted well past the cut, so that the cut splits no secret."""
    return one_line(redact(printable(text[: limit + _TEXT_LIMIT])), limit)


def brief(text: str, limit: int) -> str:
    """A line for people: with no home folder, and ending with a sentence or at least a word."""
    line = without_home(excerpt(text, 2 * limit))
    if len(line) <= limit:
        return line
    ends = [match.start() for match in _SENTENCE_END.finditer(line, limit // 4, limit + 1)]
    return line[: ends[-1]] if ends else f"{line[: limit - 1].rsplit(' ', 1)[0].rstrip(',;:')}…"


def without_home(text: str) -> str:
    """With `~` for anybody's home folder."""
    return _HOME.sub("~", text)


def _kept(text: str) -> str:
    return redact(printable(text[: 2 * _TEXT_LIMIT]))[:_TEXT_LIMIT] if text else ""

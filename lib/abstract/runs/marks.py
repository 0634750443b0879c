"""The kinds of mark, and the one place where a mark is made, so that none is stored unredacted."""

from __future__ import annotations

from abstract.markup import one_line, printable
from abstract.redaction import redact
from abstract.runs.records import Mark

VERSION = 1  # raise it when judging changes: sessions that are still on disk are then judged again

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

_SUMMARY_LIMIT, _TEXT_LIMIT = 400, 2000


def make(
    kind: str,
    key: str,
    summary: str,
    *,
    quote: str = "",
    line: int | None = None,
    call: str = "",
    fix: str = "",
    context: str = "",
) -> Mark:
    """`key` tells this fault from others of its kind."""
    return Mark(
        kind=kind,
        counts=kind in IN_THE_TEXT or kind in FROM_THE_PERSON,
        signature=f"{kind}:{excerpt(key, 200)}" if key else kind,
        summary=excerpt(summary, _SUMMARY_LIMIT),
        quote=_kept(quote),
        line=line,
        call=_kept(call),
        fix=_kept(fix),
        context=_kept(context),
    )


def excerpt(text: str, limit: int) -> str:
    """The start of the text on one line. It is redacted well past the cut, so that the cut splits no secret."""
    return one_line(redact(printable(text[: limit + _TEXT_LIMIT])), limit)


def _kept(text: str) -> str:
    return redact(printable(text[: 2 * _TEXT_LIMIT]))[:_TEXT_LIMIT] if text else ""

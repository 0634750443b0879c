"""The kinds of mark, and the one place where a mark is made, so that none is stored unredacted."""

from __future__ import annotations

from abstract.markup import one_line, printable
from abstract.redaction import redact
from abstract.runs.records import Mark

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

_SUMMARY_LIMIT, _TEXT_LIMIT = 400, 2000


def make(
    kind: str, key: str, summary: str, *, quote: str = "", line: int | None = None, call: str = "", fix: str = ""
) -> Mark:
    """`key` tells this fault from others of its kind. Text is redacted before it is cut, so no cut splits a secret."""
    return Mark(
        kind=kind,
        counts=kind in IN_THE_TEXT or kind in FROM_THE_PERSON,
        signature=f"{kind}:{one_line(redact(key), 200)}" if key else kind,
        summary=one_line(redact(summary), _SUMMARY_LIMIT),
        quote=_kept(quote),
        line=line,
        call=_kept(call),
        fix=_kept(fix),
    )


def _kept(text: str) -> str:
    return printable(redact(text))[:_TEXT_LIMIT] if text else ""

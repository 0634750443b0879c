"""The marks that come from the person: an interruption, a rejection, a correction."""

from __future__ import annotations

import re
from collections.abc import Iterator

from abstract import evidence
from abstract.redaction import redact
from abstract.runs import marks
from abstract.runs.judging import correction_phrases
from abstract.runs.records import Mark, Trace, Words
from abstract.session import Call

_GO_ON = re.compile(
    r"(?i)\W*(?:(?:ok|okay|please|yes|let['’]?s)\W+){0,2}"
    r"(?:continue|go on|go ahead|carry on|proceed|keep going|resume)(?:\W+(?:please|now))?\W*$"
)
_MISHAP = re.compile(r"(?i)\b(?:had to (?:restart|reboot)|(?:terminal|laptop|connection) (?:crashed|froze|dropped))")
_CONTEXT = 600


def find(trace: Trace) -> Iterator[Mark]:
    stops = [call for call in trace.calls if call.status in ("rejected", "interrupted")]
    ended = trace.ending == "interrupted"
    answered = bool(stops) and all(call.action == "ask" for call in stops)  # to decline one is to answer it
    stop = _stop(trace, stops, answered) if stops or ended else None
    if stop:
        yield stop
    for words in trace.words:
        broke_in = not answered and (ended or words.when != "next-prompt")
        verdict = correction_phrases.classify(words.text, "?" if answered else trace.last_reply, broke_in)
        if verdict == correction_phrases.PLAIN:
            yield marks.make(marks.CORRECTION, "", f"The person said {_quoted(words)}", words=words.text)
        elif verdict == correction_phrases.DOUBTFUL and not (stop and stop.counts) and not _is_resent(trace, words):
            yield _doubtful(trace, words)


def _stop(trace: Trace, stops: list[Call], answered: bool) -> Mark | None:
    said = [words for words in trace.words if words.when == "rejection"]
    if trace.ending == "interrupted":
        said += [words for words in trace.words if words.when == "next-prompt"]
    then = f", and said {_quoted(said[0])}" if said else ""
    if answered or (said and all(_own_reasons(trace, words) for words in said)):
        summary = f"The person stopped it for reasons of their own{then}"
        return marks.make(marks.UNFINISHED, "", summary) if trace.ending == "interrupted" else None
    call = next((call for call in stops if call.action != "ask"), None)
    described = call.subject if call else ""
    what = f"`{marks.excerpt(described, 120)}`" if call else "the run"
    kind = marks.REJECTED if call and call.status == "rejected" else marks.INTERRUPTED
    return marks.make(kind, "", f"The person {kind} {what}{then}", call=described, words=said[0].text if said else "")


def _own_reasons(trace: Trace, words: Words) -> bool:
    if correction_phrases.classify(words.text, stopped=True) == correction_phrases.PLAIN:
        return False
    unrelated = _GO_ON.match(words.text[:80]) or _MISHAP.search(words.text[:200])
    return bool(unrelated) or correction_phrases.is_own_slip(words.text) or _is_resent(trace, words)


def _is_resent(trace: Trace, words: Words) -> bool:
    """Esc puts the request back in the prompt, and people use that to amend it."""
    request = (trace.prompt or trace.arguments).strip()[:80]
    return trace.ending == "interrupted" and len(request) >= 20 and words.text.strip().startswith(request)


def _doubtful(trace: Trace, words: Words) -> Mark:
    key = evidence.digest(_quoted(words))
    reply = redact(trace.last_reply)[-_CONTEXT:] if words.when == "next-prompt" else f"({words.when})"
    return marks.make(marks.DOUBTFUL, key, f"The person said {_quoted(words)}", words=words.text, reply=reply)


def _quoted(words: Words) -> str:
    return f'"{marks.excerpt(words.text, marks.WORDS_LIMIT)}"'

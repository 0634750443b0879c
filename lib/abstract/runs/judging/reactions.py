"""The marks that come from the person. A stop counts only if their words plainly object; the model reads the rest."""

from __future__ import annotations

from collections.abc import Iterator

from abstract import evidence
from abstract.redaction import redact
from abstract.runs import marks
from abstract.runs.judging import correction_phrases, shown
from abstract.runs.records import Mark, Trace, Words
from abstract.session import Call

_CONTEXT, _REDACTED_BEFORE = 600, 4000  # characters of the reply
_MOST_ANSWERS = 3  # for the model to read; a long interview would crowd out all other runs
_AT_ONCE = 5  # calls; a stop further back than this is an earlier one, which the run got past


def find(trace: Trace) -> Iterator[Mark]:
    stops = [call for call in trace.calls if call.status in ("rejected", "interrupted")]
    objected, answers = False, 0
    for words in trace.words:
        call = _stopped_call(trace, stops, words)
        if _is_resent(trace, words) or (words.when == "rejection" and call and call.id in trace.delegated):
            continue
        asked = bool(call and call.action == "ask")  # to decline a question is to answer it
        stopped = not asked and (words.when == "rejection" or _follows_a_stop(trace, words))
        reply = "?" if asked else words.reply or trace.last_reply
        broke_in = stopped or words.when == "mid-turn"
        verdict = correction_phrases.classify(words.text, reply, broke_in)
        if verdict == correction_phrases.PLAIN and broke_in and _is_not_about_the_skill(trace, words, call):
            verdict = correction_phrases.DOUBTFUL
        if verdict == correction_phrases.PLAIN:
            objected = objected or stopped
            yield _objection(trace, words, call, stopped)
        elif verdict == correction_phrases.DOUBTFUL and words.when != "answer":
            yield _doubtful(trace, words, call, stopped)
        elif verdict == correction_phrases.DOUBTFUL and not correction_phrases.is_choice(words.text, reply):
            answers += 1
            if answers <= _MOST_ANSWERS:
                yield _doubtful(trace, words, call, stopped)
    refused = [call for call in stops if call.action != "ask" and call.id not in trace.delegated]
    if not objected and (trace.ending == "interrupted" or refused):
        yield marks.make(marks.UNFINISHED, "", _stop(trace, refused[-1] if refused else None))


def _objection(trace: Trace, words: Words, call: Call | None, stopped: bool) -> Mark:
    if not stopped:
        return marks.make(marks.CORRECTION, "", f"The person said {shown.words(words.text)}", words=words.text)
    kind = marks.REJECTED if call and call.status == "rejected" else marks.INTERRUPTED
    summary = f"{_stop(trace, call)}, and said {shown.words(words.text)}"
    return marks.make(kind, "", summary, call=call.subject if call else "", words=words.text)


def _is_not_about_the_skill(trace: Trace, words: Words, call: Call | None) -> bool:
    delegated = call is not None and call.id in trace.delegated
    return delegated or correction_phrases.forbids_something_else(words.text, trace.text)


def _follows_a_stop(trace: Trace, words: Words) -> bool:
    return words.when == "next-prompt" and trace.ending == "interrupted"


def _stopped_call(trace: Trace, stops: list[Call], words: Words) -> Call | None:
    if words.when == "rejection":
        return next((call for call in stops if call.feedback == words.text), stops[-1] if stops else None)
    return stops[-1] if _follows_a_stop(trace, words) and stops and stops[-1] in trace.calls[-_AT_ONCE:] else None


def _stop(trace: Trace, call: Call | None) -> str:
    return f"The person {call.status} {shown.call(trace, call)}" if call else "The person interrupted the run"


def _is_resent(trace: Trace, words: Words) -> bool:
    """Esc puts the request back in the prompt, and people use that to amend it."""
    request = (trace.prompt or trace.arguments).strip()[:80]
    return trace.ending == "interrupted" and len(request) >= 20 and words.text.strip().startswith(request)


def _doubtful(trace: Trace, words: Words, call: Call | None, stopped: bool) -> Mark:
    key = evidence.digest(f'"{marks.excerpt(words.text, marks.WORDS_LIMIT)}"')
    if stopped:
        opening, reply = f"{_stop(trace, call)}, and said", f"({_stop(trace, call)}.)"
    elif words.when == "mid-turn":
        opening, reply = "The person said", "(The run was at work.)"
    else:
        opening, reply = "The person said", redact((words.reply or trace.last_reply)[-_REDACTED_BEFORE:])[-_CONTEXT:]
    return marks.make(marks.DOUBTFUL, key, f"{opening} {shown.words(words.text)}", words=words.text, reply=reply)

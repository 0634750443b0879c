"""The five signals, together."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from abstract.evidence import Evidence, Signature
from abstract.runs.facts import Facts
from abstract.runs.patterns import (
    activity,
    altered_command,
    counting,
    following,
    met_errors,
    recurring_error,
    repeated_instruction,
    same_answer,
    skipped_step,
)
from abstract.runs.patterns.counting import Seen, SkillText
from abstract.runs.records import Mark, Trace
from abstract.session import Session

_MODULES = (recurring_error, repeated_instruction, same_answer, altered_command, skipped_step)
KINDS = tuple(module.KIND for module in _MODULES)
_MOST_DOINGS = 60


def observe(trace: Trace, marks: Sequence[Mark], session: Session) -> Facts | None:
    """None for a run with no text or no events, such as a built-in agent's, which nobody can change."""
    if not trace.text or not (trace.calls or trace.words or trace.last_reply or trace.arguments):
        return None
    did = list(dict.fromkeys(each for call in trace.calls for each in activity.of_call(call)))
    return Facts(
        did[:_MOST_DOINGS],
        met_errors.observe(trace, marks),
        repeated_instruction.observe(trace),
        same_answer.observe(trace),
        *following.observe(trace, session),
    )


def find(seen: Sequence[Seen], text: SkillText, kinds: Collection[str] = KINDS) -> list[Evidence]:
    """From one skill's runs, oldest first."""
    if counting.sessions(seen) < counting.FEWEST_SESSIONS:
        return []
    found: list[Evidence] = [
        evidence for module in _MODULES if module.KIND in kinds for evidence in module.find(seen, text)
    ]
    return [each for each in found if not any(_repeats(each, other) for other in found)]


def shown_in(signature: str, facts: Sequence[Facts]) -> list[bool | None]:
    """For each run, whether it showed this signal; None if it could not have. The signature may be an address."""
    kind, _, key = Signature(signature).address.partition(":")
    shown: list[bool | None] = _MODULES[KINDS.index(kind)].shown_in(key, facts)
    return shown


def _repeats(one: Evidence, other: Evidence) -> bool:
    """One cause can show as two signals. The more telling one stays."""
    weaker = {
        (altered_command.KIND, recurring_error.KIND): one.quote == other.quote,
        (repeated_instruction.KIND, same_answer.KIND): _shares_words(one, other),
    }
    return weaker.get((one.kind, other.kind), False) and 2 * len(set(one.runs) & set(other.runs)) > len(one.runs)


def _shares_words(instruction: Evidence, answer: Evidence) -> bool:
    terms, answered = (each.signature.partition(":")[2] for each in (instruction, answer))
    return all(term in answered for term in terms.split())

"""Opportunities in the signals: what recurs across one skill's runs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from abstract.evidence import Evidence
from abstract.improve.opportunity import Opportunity
from abstract.improve.ranking.sources import fixed
from abstract.improve.skill_runs import SkillRuns
from abstract.runs.patterns import altered_command, met_errors, signals
from abstract.runs.patterns.counting import Seen, SkillText
from abstract.terminal import plural

# Impact, and ease with and without a plain edit or a known fix.
_FACTORS = {
    "recurring-error": (7, 1.5, 3),
    "repeated-instruction": (6, 2, 2),
    "altered-command": (6, 1.5, 2),
    "skipped-step": (6, 3, 3),
    "same-answer": (4, 1.5, 2),
}
# Which runs a signal is counted among, where that is not all of them.
_COULD_SHOW = {
    "recurring-error": " with such a call",
    "altered-command": " that ran it",
    "skipped-step": " that reached it",
    "same-answer": " that asked it",
}


def opportunities(
    subject: SkillRuns, runs: Sequence[Seen], text: SkillText, answered: Mapping[str, str]
) -> list[Opportunity]:
    """A signal that a change was made for counts again only in the runs since."""
    found = []
    for evidence in signals.find(runs, text):
        if since := answered.get(evidence.id):
            later = signals.find([each for each in runs if each.run.started > since], text)
            found += [each for each in later if each.signature == evidence.signature]
        else:
            found.append(evidence)
    return [_opportunity(subject, evidence, runs) for evidence in found]


def without_repeats(signalled: Sequence[Opportunity], faults: Sequence[Opportunity]) -> list[Opportunity]:
    """What is already held against a line of the text, as its error or its repair, is one cause with one entry."""
    broken = [each for fault in faults if fault.broken for each in fault.evidence]
    causes = {met_errors.cause_of(each.error) for each in broken}

    def is_repeat(signal: Evidence) -> bool:
        if signal.kind == altered_command.KIND:
            return any(each.quote == signal.quote and set(each.runs) >= set(signal.runs) for each in broken)
        return bool(signal.error) and met_errors.cause_of(signal.error) in causes

    return [each for each in signalled if not is_repeat(each.evidence[0])]


def _opportunity(subject: SkillRuns, evidence: Evidence, runs: Sequence[Seen]) -> Opportunity:
    impact, easy, hard = _FACTORS[evidence.kind]
    states = zip(runs, signals.shown_in(evidence.signature, [each.facts for each in runs]))
    clean = [each.run for each, shown in states if shown is False and each.run.started > evidence.seen]
    where = _COULD_SHOW.get(evidence.kind, "") if evidence.of < len(subject.runs) else ""
    return Opportunity(
        skill=subject.name,
        type=evidence.kind.replace("-", "_"),
        metric=f"in {len(evidence.runs)} of {plural(evidence.of, 'run')}{where}",
        frequency=len(evidence.runs),
        impact=impact,
        ease=easy if evidence.suggested or evidence.fix else hard,
        evidence=(evidence,),
        held=fixed.why(subject, [evidence], clean),
    )

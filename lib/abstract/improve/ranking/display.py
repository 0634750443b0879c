"""A ranking as a person reads it."""

from __future__ import annotations

from collections.abc import Sequence

from abstract import paths, terminal
from abstract.evidence import Evidence
from abstract.improve import rates
from abstract.improve.opportunity import ACT, DISCUSS, Opportunity
from abstract.improve.ranking.rank import Ranking
from abstract.markup import one_line
from abstract.runs import marks
from abstract.terminal import paint, plural

_COLOURS = {ACT: "red", DISCUSS: "yellow"}
_MOST_EVIDENCE, _MOST_QUOTED_LINES, _MOST_DEFERRED = 3, 4, 8
_LINE_LIMIT = 300
_WORKED = "  then worked: "


def scope(ranking: Ranking, period: str) -> str:
    subjects = ranking.worth_showing or ranking.subjects
    runs = sum(len(subject.runs) for subject in subjects)
    source = f", and {paths.shorten(ranking.learnings)}" if ranking.learnings else ""
    return f"Looked at {plural(len(subjects), 'skill')} and {plural(runs, 'run')} {period}{source}."


def opportunities(found: Sequence[Opportunity]) -> str:
    """What holds for several entries of a skill is said once, after the last of them."""
    last = {(each.skill, each.path, line): each for each in found for line in _closing(each)}
    return "\n\n".join(
        _opportunity(number, each, [line for line in _closing(each) if last[each.skill, each.path, line] is each])
        for number, each in enumerate(found, 1)
    )


def deferred(ranking: Ranking) -> str:
    # What the user might expect to see above comes first.
    shown = sorted(ranking.deferred, key=lambda each: each.priority < ranking.threshold)[:_MOST_DEFERRED]
    rows = [(f"{each.priority:.1f}", each.skill, each.label, _why_deferred(each, ranking.threshold)) for each in shown]
    more = len(ranking.deferred) - len(shown)
    table = terminal.table(("Priority", "Deferred", "Type", "Why"), rows, right=("Priority",))
    return table + (f"\n… and {more:,} more, which --json lists." if more else "")


def evidence_lines(evidence: Evidence, most_quoted: int | None = _MOST_QUOTED_LINES) -> list[str]:
    in_the_title = evidence.of or evidence.kind in (rates.HIGH_FAILURE_RATE, rates.EXCESSIVE_FAILURES)
    runs = f" ({plural(len(evidence.runs), 'run')})" if evidence.runs and not in_the_title else ""
    lines = [f"- {one_line(evidence.summary, 2 * _LINE_LIMIT)}{runs}"]
    lines += [f'  seen: "{one_line(excerpt, _LINE_LIMIT)}"' for excerpt in evidence.excerpts]
    if evidence.general:
        lines += [f"  {paint(one_line(paths.shorten(evidence.file)), 'cyan')}"] if evidence.file else []
    elif evidence.quote:
        place = (
            f"{paths.shorten(evidence.file)}:{evidence.line}"
            if evidence.file and evidence.line
            else "in the text that ran:"
        )
        quoted = evidence.quote.split("\n")[:most_quoted]
        lines += [f"  {paint(one_line(place), 'cyan')}", *(f"  | {one_line(line, _LINE_LIMIT)}" for line in quoted)]
    if evidence.call and evidence.call not in f"{evidence.summary} {evidence.quote}":
        label = f"  {fate_of_call(evidence).lower()}:"
        lines.append(label.ljust(len(_WORKED)) + one_line(evidence.call, _LINE_LIMIT))
    if evidence.fix:  # joined on one line, two commands would read as one
        first, *rest = (one_line(line, _LINE_LIMIT) for line in evidence.fix.strip().split("\n"))
        rest = rest if most_quoted is None or len(rest) < most_quoted else [*rest[: most_quoted - 1], "…"]
        lines += [_WORKED + first, *(" " * len(_WORKED) + line for line in rest)]
    return lines + ([f"  cure: {one_line(evidence.cure, _LINE_LIMIT)}"] if evidence.cure else [])


def fate_of_call(evidence: Evidence) -> str:
    """A call that the person would not have did not fail."""
    return "Stopped" if evidence.kind in marks.FROM_THE_PERSON else "Failed"


def _opportunity(number: int, found: Opportunity, closing: Sequence[str]) -> str:
    title = f"{number}. {one_line(found.skill)}: {found.label}, {found.metric}"
    body = [
        f"{paint(found.action, _COLOURS.get(found.action, 'dim'))}: priority {found.priority:.1f} = {found.formula}"
    ]
    lead, *rest = found.evidence[:_MOST_EVIDENCE]
    rest = [each._replace(quote=None, cure=None) if lead.excerpts and each.line == lead.line else each for each in rest]
    body += [line for evidence in (lead, *rest) for line in evidence_lines(evidence)]
    if len(found.evidence) > _MOST_EVIDENCE:
        body.append(f"- … and {len(found.evidence) - _MOST_EVIDENCE:,} more")
    return "\n".join([paint(title, "bold"), *(f"   {line}" for line in (*body, *closing))])


def _closing(found: Opportunity) -> list[str]:
    return [*map(one_line, found.notes), *([f"plan: {paths.shorten(found.plan)}"] if found.plan else [])]


def _why_deferred(found: Opportunity, threshold: float) -> str:
    return found.held or (found.metric if found.priority < threshold else f"{found.metric}; past --top")

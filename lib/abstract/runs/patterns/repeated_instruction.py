"""The same words from the person in run after run: in the arguments, in an answer, or just afterwards."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from abstract.evidence import Evidence
from abstract.markup import one_line, printable
from abstract.redaction import MASK, redact
from abstract.runs import gates, marks
from abstract.runs.facts import Facts
from abstract.runs.patterns import counting
from abstract.runs.patterns.counting import Seen, SkillText
from abstract.runs.records import Trace
from abstract.skill import steps
from abstract.text import phrases, words
from abstract.text.phrases import Phrase

KIND = "repeated-instruction"
_SHARE = 0.15
_SHARE_AFTERWARDS = 0.3  # what follows a run now and then is the next job
_SHARE_OF_FEW = 0.5  # three sessions on one subject may be one long task
_MOST, _LONGEST = 6, 1200
_TOGETHER = 0.6  # phrases that share so many of their runs were pasted together
_KEY_TERMS, _EXCERPTS = 3, 2
_LONGEST_RULE = 160
_REMARK = re.compile(r"(?i)(?:there|it|this|that|the|i|we|you|what|why|how|is|are|can|could)\b")
_WRAPPED = re.compile(r"<([\w-]+)>.*?</\1>", re.DOTALL)  # what an editor or a front end put around the request
_IS_MISSING = "Make it a standing rule, so that the person need not say it."
_IS_PASTED = "Put this brief in the text or, if it is another job, in a command of its own (see /abstract:curate)."
_IS_THERE = "This line says much the same. Make it a rule, or move it to where runs will heed it."
_WHEN = {"request": "with the request", "next-prompt": "after the run"}


def observe(trace: Trace) -> list[tuple[str, str]]:
    """Only the person's words. The arguments of a skill that the model loaded are the model's."""
    request = trace.arguments if trace.route == "typed" else ""
    if trace.route == "model" and trace.kind != "agent" and not trace.parent:
        prompt = _WRAPPED.sub("", trace.prompt[-20_000:])
        request = prompt.replace(f"/{trace.skill}", "\n") if f"/{trace.skill}" in prompt else ""
    said = [("request", request), *((each.when, each.text) for each in trace.words)]
    said = [(when, text) for when, text in said if text.strip() and not gates.is_go_ahead(text)]
    return [(when, _kept(text)) for when, text in (said if len(said) <= _MOST else [*said[: _MOST - 1], said[-1]])]


def find(seen: Sequence[Seen], text: SkillText) -> Iterator[Evidence]:
    found = [c for index, each in enumerate(seen) for _, said in each.facts.said for c in phrases.clauses(said, index)]
    recurring = phrases.recurring(found, [each.run.session or each.run.id for each in seen], counting.ENOUGH_SESSIONS)
    name = words.stems(seen[0].run.skill) if seen else set()
    telling = [each for each in recurring if _tells(each, name) and _is_usual(each, seen)]
    for group in _pasted_together(telling):
        lead, shown = group[0], [seen[index] for index in sorted(_sources(group[0]))]
        wordings, message = _in_order(group, shown)
        times = [when for each in shown for when, said in each.facts.said if wordings[0] in said]
        when = _WHEN.get(max(times, key=times.count, default=""), "during the run")
        like = "" if _is_word_for_word(wordings, shown) else ", things like"
        summary = f'The person keeps saying, {when}{like}: "{marks.brief(_as_said(wordings, message), 400)}"'
        key = " ".join(sorted(lead.terms[:_KEY_TERMS]))
        line = text.line_saying(lead.terms)
        result = counting.evidence(KIND, key, summary, shown, len(seen), text, line)
        result = result._replace(cure=_IS_PASTED if len(wordings) > 2 else _IS_THERE if line else _IS_MISSING)
        if len(group) == 1:
            result = result._replace(excerpts=_fuller_wordings(lead))
        yield _drafted(result, wordings[0], text) if len(group) == 1 and not line else result


def shown_in(address: str, runs: Sequence[Facts]) -> list[bool | None]:
    terms = set(address.split("_"))
    return [any(terms.issubset(c.terms) for _, said in facts.said for c in phrases.clauses(said, 0)) for facts in runs]


def _kept(text: str) -> str:
    kept = redact(printable(_WRAPPED.sub("", text[: 4 * _LONGEST]))).strip()
    return kept if len(kept) <= _LONGEST else kept[:_LONGEST].rpartition(" ")[0] or kept[:_LONGEST]


def _tells(phrase: Phrase, name: set[str]) -> bool:
    """Not a habit of the person's, nor the skill's own job said again."""
    particular = set(phrase.terms) - counting.HOUSEKEEPING - name
    return len(particular) >= 2 or (len(particular) == 1 and len(phrase.terms) == 2 and not name & set(phrase.terms))


def _is_usual(phrase: Phrase, seen: Sequence[Seen]) -> bool:
    shown = [seen[index] for index in _sources(phrase)]
    times = [w for c in phrase.clauses for w, said in seen[c.source].facts.said if c.text in said]
    afterwards = 2 * times.count("next-prompt") > len(times)
    few = counting.sessions(shown) == counting.ENOUGH_SESSIONS
    return len(shown) >= len(seen) * (_SHARE_OF_FEW if few else _SHARE_AFTERWARDS if afterwards else _SHARE)


def _sources(phrase: Phrase) -> set[int]:
    return {clause.source for clause in phrase.clauses}


def _pasted_together(found: Sequence[Phrase]) -> list[list[Phrase]]:
    groups: list[list[Phrase]] = []
    for phrase in sorted(found, key=lambda each: (-len(_sources(each)), each.terms)):
        own = _sources(phrase)
        alike = (
            group
            for group in groups
            if any(len(own & _sources(other)) >= _TOGETHER * len(own) for other in group)
            or len(set(phrase.terms) & set(group[0].terms)) >= 2
        )
        if group := next(alike, None):
            group.append(phrase)
        else:
            groups.append([phrase])
    return groups


def _in_order(group: Sequence[Phrase], shown: Sequence[Seen]) -> tuple[list[str], str]:
    """Their wordings as they stand in the message that has most of them, and that message."""
    wordings = list(dict.fromkeys(phrase.wording for phrase in group))
    messages = (said for each in shown for _, said in each.facts.said)
    fullest = max(messages, key=lambda said: sum(wording in said for wording in wordings))
    return sorted((each for each in wordings if each in fullest), key=fullest.find) or wordings[:1], fullest


def _as_said(wordings: Sequence[str], message: str) -> str:
    """With the message's own punctuation between them, and … for words that are left out."""
    quote, end = wordings[0], message.find(wordings[0]) + len(wordings[0])
    for wording in wordings[1:]:
        if (start := message.find(wording, end)) >= 0:
            between = message[end:start]
            quote += (" … " if re.search(r"\w", between) else between if between.strip() else ". ") + wording
            end = start + len(wording)
    return quote


def _is_word_for_word(wordings: Sequence[str], shown: Sequence[Seen]) -> bool:
    """In most of the runs that are counted."""
    messages = ("\n".join(said for _, said in each.facts.said).casefold() for each in shown)
    return 2 * sum(all(each.casefold() in message for each in wordings) for message in messages) > len(shown)


def _fuller_wordings(phrase: Phrase) -> tuple[str, ...]:
    """The commonest wording is often the barest, and others say what is wanted."""
    known = words.stems(phrase.wording)
    fuller = {each.text: each.terms for each in phrase.clauses if len(set(each.terms) - known) > 1}
    counts = Counter(term for terms in fuller.values() for term in terms)
    usual_first = sorted(fuller, key=lambda text: -fmean(counts[term] for term in fuller[text]))
    return tuple(marks.brief(text, _LONGEST_RULE) for text in usual_first[:_EXCERPTS])


def _drafted(found: Evidence, wording: str, text: SkillText) -> Evidence:
    """With the words as a rule after the last step, if they read as one."""
    rule, all_steps = re.sub(r"(?i)^(?:(?:and|also|please)\W+)+", "", wording), steps.extract(text.text)
    place = all_steps[-1].end if all_steps else text.opening()
    if not place or not _reads_as_a_rule(rule):
        return found
    quote = text.line(place)
    suggested = f"{quote}\n\n{rule[:1].upper()}{rule[1:]}."
    return found._replace(line=place if text.file else None, quote=quote, suggested=suggested)


def _reads_as_a_rule(wording: str) -> bool:
    """No remark or question, nothing that the host would fill in or run, and nothing of one day's work."""
    return (
        len(wording) <= _LONGEST_RULE
        and wording == one_line(wording)
        and not _REMARK.match(wording)
        and not re.search(rf"[`$!@<>#\d]|://|{re.escape(MASK)}", wording)
    )

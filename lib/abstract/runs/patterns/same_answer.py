"""A question of the skill's that always gets the same answer."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from abstract.evidence import Evidence, Signature
from abstract.runs import gates, marks
from abstract.runs.facts import Facts
from abstract.runs.patterns import counting
from abstract.runs.patterns.counting import Seen, SkillText
from abstract.runs.records import Trace
from abstract.text import words

KIND = "same-answer"
_SHARE = 0.8
_MOST, _QUESTION, _ANSWER = 6, 200, 80
_ALIKE = 0.5
_CURE = "Make that answer the default, and ask only when in doubt."
_ELSEWHERE = " No line here plainly asks it, so look also in the files that this one leads to."


def observe(trace: Trace) -> list[tuple[str, str]]:
    """Long answers are kept too, cut short, since they count against a usual one."""
    asked = [pair for call in trace.calls if call.id not in trace.delegated for pair in call.answers]
    asked += [
        (gates.question(each.reply), _chosen(each.reply, each.text)) for each in trace.words if each.when == "answer"
    ]
    return [
        (marks.brief(question, _QUESTION), marks.excerpt(_head(answer), _ANSWER)) for question, answer in asked[:_MOST]
    ]


def find(seen: Sequence[Seen], text: SkillText) -> Iterator[Evidence]:
    by_answer: dict[str, list[tuple[Seen, str, str]]] = {}
    for each in seen:
        for key, (question, answer) in {_bare(a): (q, a) for q, a in reversed(each.facts.answers)}.items():
            if _is_a_choice(answer):
                by_answer.setdefault(key, []).append((each, question, answer))
    for key, sightings in by_answer.items():
        if len(sightings) < counting.ENOUGH_SESSIONS:
            continue
        counts = Counter(term for _, question, _ in sightings for term in words.stems(question))
        terms = {term for term, count in counts.items() if 2 * count > len(sightings)}
        given = [(each, _answer_to(terms, each.facts)) for each in seen]
        shown = [each for each, answer in given if answer is not None and _bare(answer) == key]
        could = sum(answer is not None for _, answer in given)
        if counting.recurs(shown, could, _SHARE):
            question = max((q for _, q, _ in sightings), key=lambda q: (len(terms & words.stems(q)), -len(q)))
            answer = Counter(answer for _, _, answer in sightings).most_common(1)[0][0]
            line, summary = text.line_asking(terms), f'It asks "{question}", and the answer is "{answer}"'
            found = counting.evidence(KIND, key, summary, shown, could, text, line)
            suggested = _with_default(text.line(line), answer) if line else ""
            yield found._replace(cure=_CURE if line else _CURE + _ELSEWHERE, suggested=suggested)


def shown_in(address: str, runs: Sequence[Facts]) -> list[bool | None]:
    """Every run could have asked."""
    return [any(Signature(_bare(answer)).address == address for _, answer in facts.answers) for facts in runs]


def _with_default(line: str, answer: str) -> str:
    """Nothing for a heading or a table's row, or for an answer that the host would fill in or run."""
    if re.search(r"[`$!\[]", answer) or line.lstrip().startswith(("#", "|")):
        return ""
    return f"{line} Do not ask unless the request points elsewhere: the default is `{answer}`."


def _chosen(reply: str, answer: str) -> str:
    """A number or a letter stands for that entry of the menu, whose order may change."""
    label = re.escape(answer.strip(" .)"))
    entries = re.findall(rf"(?mi)^\W{{0,6}}{label}[.)\]:]\W*([^\n*(:—]+)", reply) if len(answer) <= 3 else []
    return str(entries[-1]) if entries and len(entries[-1]) > 8 else answer


def _head(answer: str) -> str:
    """People answer, and then go on to what they want: the first sentence, or the one path in it."""
    first = re.split(r"\.\s|[\n。]", answer.strip()[:1000], maxsplit=1)[0].strip()
    paths = [word for word in first.split() if word.startswith("@") or word.endswith("/")]
    return paths[0] if len(paths) == 1 and (first.startswith(paths[0]) or first.endswith(paths[0])) else first


def _answer_to(terms: set[str], facts: Facts) -> str | None:
    alike = (answer for q, answer in facts.answers if terms and len(terms & words.stems(q)) >= _ALIKE * len(terms))
    return next(alike, None)


def _is_a_choice(answer: str) -> bool:
    """A yes is consent, which a skill is right to ask for every time."""
    habit = words.stems(answer) and words.stems(answer) <= counting.HOUSEKEEPING - words.stems("main master all new")
    return len(answer) < _ANSWER and bool(_bare(answer)) and not gates.opens_with_a_go_ahead(answer) and not habit


def _bare(answer: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub(r"\(recommended\)|\bplease\b|^(?:the|use|in) ", "", answer.lower())))

"""Put a new description into a skill, and try it against the requests that it should catch and those it should not."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from abstract import files, markup, skill_names
from abstract.curate import shelf
from abstract.curate.records import SeenRequest
from abstract.curate.shelf import Shelved
from abstract.plan.model import Item, Location
from abstract.quality import scalars
from abstract.runs import calling
from abstract.skill import frontmatter
from abstract.skill.discovery import Component
from abstract.terminal import plural
from abstract.text import markdown, words
from abstract.verify import harvest
from abstract.verify.cases import NEAR_MISS, TRIGGER, Case

_MOST_CASES, _LONGEST_CASE = 5, 500


class WordTrial(NamedTuple):
    """By shared words alone. Only the exported cases can show what a model does."""

    refusals: list[str]
    notes: list[str]
    neighbours: list[SeenRequest]  # the nearest first


def item(component: Component, description: str, title: str, evidence: tuple[str, ...]) -> Item:
    text = markdown.normalise(files.read_text(component.path))
    parsed, lines = frontmatter.parse(text), text.split("\n")
    new = "\n".join(scalars.written("description", markup.one_line(description)))
    if start := parsed.key_lines.get("description", 0):
        end = start
        while end < len(lines) and not re.match(r"[\w\"'-]+:|---|#", lines[end]):
            end += 1
        current = "\n".join(lines[start - 1 : end]).rstrip()
    elif parsed.body_line > 1:
        start, end, current, new = 1, 2, "\n".join(lines[:2]), f"{lines[0]}\n{new}\n{lines[1]}"
    else:
        start, end, current, new = 1, 1, lines[0], f"---\n{new}\n---\n\n{lines[0]}"
    place = Location(component.path.name, start, end)
    return Item(title, file=place, current=current, suggested=new, evidence=evidence)


def tried(
    name: str, description: str, own: Sequence[SeenRequest], requests: Sequence[SeenRequest], skills: Sequence[Shelved]
) -> WordTrial:
    """`own` are the requests that it is written for. A sentence that points to another skill claims nothing."""
    others = {each.name: each for each in skills if each.name != name}
    old = next((each.terms for each in skills if each.name == name), set())
    sentences = re.split(r"(?<=[.;])\s+|(?<=。)", description)
    pointers = [each.bare_name for each in others.values() if not each.bare_name.isalpha()]
    claims = (part for part in sentences if not any(calling.mention(part, other) for other in pointers))
    new = shelf.terms_of(" ".join([skill_names.bare(name), *claims]))
    caught = sum(_has_its_words(shelf.terms_of(each.text), new) for each in own)
    notes = [f"It has the words of {caught} of the {plural(len(own), 'request')} that it is for."] if own else []
    refusals = ["its description lacks the words of most of the requests. Use their own."] * (2 * caught < len(own))
    ids = {each.id for each in own}
    near = [each for each in requests if each.skills and each.skills[0] in others and name not in each.skills]
    near = [each for each in near if each.id not in ids and each.length <= _LONGEST_CASE and not each.answers]
    asked = {each.id: shelf.terms_of(each.text) for each in near}

    def is_taken(request: SeenRequest) -> bool:
        ours, before, theirs = (len(asked[request.id] & terms) for terms in (new, old, others[request.skills[0]].terms))
        return ours >= max(2, theirs, before + 1, len(asked[request.id]) / 2)

    taken, served = list(filter(is_taken, near)), Counter(each.skills[0] for each in near)
    for other, count in Counter(each.skills[0] for each in taken).items():
        example = markup.one_line(next(each.text for each in taken if each.skills[0] == other), 160)
        said = f'it could take {plural(count, "request")} from {other}, such as "{example}". Leave those words to it.'
        (refusals if count >= 2 or 2 * count > served[other] else notes).append(said)
    if near and not taken:
        notes.append(f"It takes none of the {plural(len(near), 'request')} that went to other skills.")
    return WordTrial(refusals, notes, sorted(near, key=lambda each: -len(asked[each.id] & new)))


def cases(component: Component, own: Sequence[SeenRequest], neighbours: Sequence[SeenRequest]) -> list[Case]:
    found = []
    for kind, requests in ((TRIGGER, own[::-1]), (NEAR_MISS, neighbours)):
        made = {}
        for each in (each for each in requests if each.length <= _LONGEST_CASE and harvest.is_request(each.text)):
            elsewhere = f"The skill is not loaded: this was a request for {''.join(each.skills[:1])}."
            case = harvest.choice(component, kind, each.text, "The skill is loaded." if kind == TRIGGER else elsewhere)
            made[case.name] = case
        found += list(made.values())[:_MOST_CASES]
    return found


def _has_its_words(asked: set[str], terms: set[str]) -> bool:
    return words.weight(asked & terms) >= min(2, words.weight(asked))

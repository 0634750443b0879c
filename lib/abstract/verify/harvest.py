"""Make cases from what real runs show."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from abstract import files, markup, redaction
from abstract.evidence import Signature
from abstract.hosts.claude import tools
from abstract.runs import marks, usage
from abstract.runs.records import Mark, Run
from abstract.skill import frontmatter, listing
from abstract.skill.discovery import Component
from abstract.text import words
from abstract.text.markdown import POSIX_SHELLS
from abstract.verify import cases, graders, places
from abstract.verify.cases import NEAR_MISS, REGRESSION, TRIGGER, Case

_SHELL = re.compile(
    rf"(?m)^\s*(?:```|~~~)+\s*(?:{'|'.join(POSIX_SHELLS)}|console)\b|!`|^allowed-tools:.*\b{tools.SHELL}\b"
)
# A reply meant something only in its conversation, and a prompt that names a /skill puts no description to the test.
_NO_REQUEST = re.compile(
    r"(?i)^(?:[!<]|(?:yes|yeah|yep|no|ok|okay|cool|great|thanks|and|also)\b)"
    r"|(?<!\S)/[\w:-]+(?![\w:/-]|\.\w)"
)
_FEWEST_WORDS = 2
_FAR_MISSES = 2


def gather(component: Component, own: Sequence[Run], others: Sequence[Run], most: int) -> list[Case]:
    """At most `most` cases of each kind, newest first. Both lists of runs are oldest first."""
    found = _first(_regressions(component, own), most)
    if listing.entry(component):
        found += _first(_triggers(component, own), most)
        found += _first(_near_misses(component, own, others), most)
    return found


def invocation(component: Component, request: str) -> str:
    """A prompt that runs the component whatever its description says."""
    name = places.name_in_a_run(component)
    hidden = frontmatter.parse(files.read_text(component.path)).text("user-invocable").lower() == "false"
    if component.kind == "agent" or hidden:
        return _plainly(name, component, request)
    return f"/{name} {request}".strip()


def _plainly(name: str, component: Component, request: str) -> str:
    return f"Use the {name} {component.kind}" + (f" for this: {request}" if request else ".")


def _regressions(component: Component, runs: Sequence[Run]) -> Iterator[Case]:
    """One run for each fault in the text, but every objection, since each says something of its own."""
    uses_shell, seen = bool(_SHELL.search(files.read_text(component.path))), set()
    for run in (run for run in reversed(runs) if run.marks and run.prompt):
        request = _clean(run.prompt.partition(" ")[2] if run.prompt.startswith("/") else run.prompt)
        by_name = run.route != "model" or component.kind == "agent" or not is_request(run.prompt)
        for mark in map(_cleaned, filter(_is_testable, run.marks)):
            fault = mark.summary if mark.kind in marks.FROM_THE_PERSON else mark.signature
            if fault in seen:
                continue
            seen.add(fault)
            prompt = invocation(component, request) if by_name else request
            case = Case(
                name=f"{mark.kind}-{cases.checksum(fault)}",
                kind=REGRESSION,
                prompt=prompt,
                request=_plainly(places.short_name(component), component, request) if by_name else request,
                expected=graders.expectation(mark),
                graders=(*([] if prompt.startswith("/") else [graders.loaded(component)]), *graders.against(mark)),
                tags=(cases.run_tag(run.id), Signature(mark.signature).tag),
            )
            yield (
                case._replace(tools=(*case.tools, tools.SHELL))
                if uses_shell or mark.kind == marks.BROKEN_COMMAND
                else case
            )


def _is_testable(mark: Mark) -> bool:
    """A stop or a low rating with no words gives a judge nothing to look for."""
    return mark.counts and (bool(mark.words) or mark.kind not in (marks.INTERRUPTED, marks.LOW_RATING))


def _triggers(component: Component, runs: Sequence[Run]) -> Iterator[Case]:
    """Requests that it missed come first. One that ended in an objection may have been a wrong pick."""
    for miss in usage.missed([run._replace(skill=component.name) for run in runs], [component]):
        for prompt in filter(is_request, miss.prompts):
            expected = "The skill is loaded. Once it was not, and the person typed its name."
            yield choice(component, TRIGGER, prompt, expected, Signature(usage.MISSED).tag)
    for run in _picked(runs):
        yield choice(component, TRIGGER, run.prompt, "The skill is loaded and does the work.")


def _near_misses(component: Component, own: Sequence[Run], others: Sequence[Run]) -> Iterator[Case]:
    """Requests that another skill served, those that share most words with this one's description first."""
    described = words.stems(f"{places.short_name(component)} {listing.description(component)}")
    ours = {run.prompt for run in own} | {m.words for run in own for m in run.marks if m.kind == marks.TYPED_AFTER}
    served = {run.prompt: run for run in _picked(others) if run.prompt not in ours}
    shared = {prompt: len(described & words.stems(prompt)) for prompt in served}
    for place, prompt in enumerate(sorted(served, key=lambda prompt: -shared[prompt])):
        if shared[prompt] or place < _FAR_MISSES:
            expected = f"The skill is not loaded: this was a request for {_clean(served[prompt].skill)}."
            yield choice(component, NEAR_MISS, prompt, expected)


def _picked(runs: Sequence[Run]) -> Iterator[Run]:
    for run in reversed(runs):
        chosen = run.route == "model" and run.kind != "agent" and is_request(run.prompt)
        if chosen and not any(mark.kind in marks.FROM_THE_PERSON for mark in run.marks):
            yield run


def choice(component: Component, kind: str, prompt: str, expected: str, *tags: str) -> Case:
    prompt = _clean(prompt)
    check = graders.loaded(component, wanted=kind == TRIGGER)
    return Case(f"{kind}-{cases.checksum(prompt.lower())}", kind, prompt, prompt, expected, (check,), tags)


def is_request(prompt: str) -> bool:
    return not _NO_REQUEST.search(prompt) and len(words.stems(prompt)) >= _FEWEST_WORDS


def _first(found: Iterable[Case], most: int) -> list[Case]:
    kept: dict[str, Case] = {}
    for case in found:
        if len(kept) == most:
            break
        kept.setdefault(case.name, case)
    return list(kept.values())


def _cleaned(mark: Mark) -> Mark:
    return mark._replace(summary=_clean(mark.summary), culprit=_clean(mark.culprit))


def _clean(text: str) -> str:
    """Cases get committed, so a home folder's name goes too. Imported runs were redacted by somebody else."""
    home = re.escape(os.path.expanduser("~").rstrip("/") or "/root")
    text = re.sub(rf"(?<![\w.])(?:{home}(?![\w.-])|/(?:home|Users)/[\w.-]+)", "~", redaction.redact(text))
    return markup.one_line(text)

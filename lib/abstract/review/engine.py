"""Run the rules over one component or a whole library, and score what they find."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path

from abstract import markup, packages, terminal, workers
from abstract.errors import AbstractError
from abstract.review import score
from abstract.review.bundle import Document
from abstract.review.finding import SEVERITIES, Finding, Review
from abstract.review.library import Library, ListedSkill
from abstract.review.rule import Check, Hit, Rule
from abstract.review.rules import BLOCKING, CLAUDE_CODE_ONLY, COMPONENT_RULES, LIBRARY_RULES, RULES
from abstract.review.rules.loading import is_stray
from abstract.review.rules.safety import masked
from abstract.review.subject import Subject
from abstract.review.workspace import Workspace, project_of
from abstract.skill import strays
from abstract.skill.discovery import Component

PROFILES = ("claude-code", "portable")

_CANNOT_LOAD = BLOCKING - {"description-cut"}
_MAX_HITS = 100  # of one rule in one component
_MAX_QUOTE = 1000
_BATCH = 16  # components that each rule checks in a row, which keeps its code in the processor's cache
_WORTH_A_PROCESS = 150  # components; fewer are done before another process has started


def review(
    component: Component,
    *,
    profile: str = "claude-code",
    overlay: Mapping[Path, str] | None = None,
    rules: Mapping[str, str] | None = None,
) -> Review:
    """`overlay` holds file contents to use instead of the disk's; `rules` maps a rule's name to `off` or a severity."""
    _check_options(profile, rules or {})
    return _review([Subject(component, profile, overlay or {})], rules or {})[0]


def review_all(
    components: Sequence[Component],
    *,
    profile: str = "claude-code",
    rules: Mapping[str, str] | None = None,
    listing_budget: int = 0,
    is_installed: bool = True,
) -> tuple[list[Review], list[Finding]]:
    """Each component's review, in order, and the findings about them as a library. A budget of 0 is the host's own."""
    chosen = rules or {}
    _check_options(profile, chosen)
    if len(components) > 1:
        packages.require("yaml")  # here, so that two processes do not both install it
    count = min(workers.available(), len(components) // _WORTH_A_PROCESS) or 1
    workspace = Workspace()
    each = partial(_review_with_entries, profile=profile, chosen=chosen, workspace=workspace)
    batches = [components[at : at + _BATCH] for at in range(0, len(components), _BATCH)]
    work = chain.from_iterable(workers.mapped(each, batches, count))
    results = list(terminal.progress(work, "Reviewing", len(components)))
    limits = workspace.listing_rules(next(filter(None, map(project_of, components)), ""))
    if listing_budget:
        limits = limits._replace(room=listing_budget, set_by="")
    library = Library([entry for _, entry in results if entry], limits.room, is_installed, limits.set_by)
    silences = {entry.path: entry.silences for entry in library.entries}
    findings = [
        Finding(
            rule.name,
            fixed or hit.severity or rule.severity,
            hit.file,
            hit.line,
            _shown(hit.message),
            hit.cure or rule.cure,
        )
        for rule in LIBRARY_RULES
        if (fixed := chosen.get(rule.name)) != "off"
        for hit in rule.check(library)
        if not any(silence.covers(rule.name, hit.line) for silence in silences[hit.file])
    ]
    return [result for result, _ in results], findings


def _check_options(profile: str, chosen: Mapping[str, str]) -> None:
    if profile not in PROFILES:
        raise AbstractError(f"there is no review profile called {profile!r}", f"Choose {' or '.join(PROFILES)}.")
    for name, level in chosen.items():
        if name not in RULES:
            raise AbstractError(f"the setting review.rules names {name!r}, which is not a rule", "See docs/rules.md.")
        if level not in ("off", *SEVERITIES):
            raise AbstractError(f"the setting review.rules.{name} is {level!r}", "Use off, note, warning or error.")


def _review_with_entries(
    components: Sequence[Component], profile: str, chosen: Mapping[str, str], workspace: Workspace
) -> list[tuple[Review, ListedSkill | None]]:
    subjects = [Subject(component, profile, {}, workspace) for component in components]
    reviews = _review(subjects, chosen)
    return list(
        zip(reviews, [None if each.unreadable or is_stray(each) else ListedSkill.of(each) for each in subjects])
    )


def _review(subjects: list[Subject], chosen: Mapping[str, str]) -> list[Review]:
    hits: dict[Subject, list[tuple[Rule, str, Hit]]] = {subject: [] for subject in subjects}
    alike = defaultdict(list)
    for subject in subjects:
        only = "unreadable-file" if subject.unreadable else ""
        if subject.component.misplaced == strays.NO_SKILL_FILE:
            only = "misplaced-skill"
        alike[subject.kind, subject.portable, subject.is_another_hosts, only].append(subject)
    for sort, group in alike.items():
        for rule, check, fixed in _active(*sort, tuple(chosen.items())):
            for subject in group:
                count = 0
                for hit in check(subject):
                    hits[subject].append((rule, fixed or hit.severity or rule.severity, hit))
                    if (count := count + 1) == _MAX_HITS:
                        break
    return [_scored(subject, found) for subject, found in hits.items()]


def _scored(subject: Subject, hits: list[tuple[Rule, str, Hit]]) -> Review:
    tally, findings, suppressed, errors = score.Tally(), [], 0, 0
    repeats: dict[str, int] = {}
    for rule, severity, hit in hits:
        path = hit.file or subject.path
        line = hit.line or (subject.body_start if path == subject.path else 1)
        document, quote = subject.bundle.read(path), ""
        if isinstance(document, Document):
            if document.silences and any(silence.covers(rule.name, line) for silence in document.silences):
                suppressed += 1
                continue
            quote = masked(document.line(line)[:_MAX_QUOTE]) if hit.line else ""
        # Each repeat costs less than the last, so that points remain for one more fault to take.
        repeats[rule.name] = repeats.get(rule.name, 0) + 1
        overall = 0.0
        if (hit.severity or rule.severity) == "error":  # as the rule has it: settings change no score
            errors += 1
            overall = score.CANNOT_LOAD_SHARE if rule.name in _CANNOT_LOAD else score.ERROR_SHARE / errors
        costs = tally.charge(rule.costs, hit.scale / repeats[rule.name], overall)
        edit = hit.edit if hit.edit and masked(hit.edit[0]) == hit.edit[0] != hit.edit[1] else None
        message, cure = _shown(hit.message), masked(hit.cure) if hit.cure else rule.cure
        findings.append(Finding(rule.name, severity, path, line, message, cure, quote, costs, edit))
    findings.sort(key=lambda found: (SEVERITIES.index(found.severity), found.file, found.line))
    criteria, dimensions = tally.points(score.CRITERIA), tally.points(score.DIMENSIONS)
    total = score.out_of_hundred(dimensions)
    scores = score.out_of_ten(criteria), criteria, total, score.grade(total), dimensions
    return Review(subject.path, subject.component.name, subject.kind, *scores, findings, suppressed)


@cache
def _active(
    kind: str, portable: bool, is_another_hosts: bool, only: str, chosen: tuple[tuple[str, str], ...]
) -> list[tuple[Rule, Check, str]]:
    """The rules to run, each with the severity that the settings or the profile fix for it, if they do."""
    rules = [RULES[only]] if only else COMPONENT_RULES
    rules = [rule for rule in rules if not (is_another_hosts and rule.name in CLAUDE_CODE_ONLY)]
    levels = ((rule, dict(chosen).get(rule.name) or (rule.portable if portable else "")) for rule in rules)
    return [
        (rule, rule.check, level) for rule, level in levels if kind in rule.kinds and (level or rule.severity) != "off"
    ]


@lru_cache(maxsize=1000)
def _shown(message: str) -> str:
    return masked(markup.one_line(message, 400))

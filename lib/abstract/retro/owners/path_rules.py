"""Who owns a path, for when nobody knows who wrote the lines."""

from __future__ import annotations

import fnmatch
import functools
import re
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from abstract.errors import AbstractError
from abstract.retro.authorship import contents

ITSELF, DV_AGENT, DISCARD = "self", "dv-agent", "discard"
NO_MATCH = 17
DEFAULT_DV_AGENT = "agents/developer.md"
EARLY_FILTER = "early-filter (logs/errors/self-improvement)"


class PathRule(NamedTuple):
    """In a pattern `*` crosses `/`. One with no `/` is held to the file's name; a leading `/` means the top level."""

    number: int
    patterns: Sequence[str]
    owner: str
    unless: Sequence[str] = ()


class Owner(NamedTuple):
    """`target` is empty where the change is discarded, and `reason` then says why."""

    rule: int
    target: str
    reason: str = ""


_COMPONENTS = "agents/*.md commands/*.md skills/*/SKILL.md hooks/*.sh scripts/*.sh skills/*/scripts/*.sh"
_TESTS = """tests/* test/* spec/* */tests/* */test/* */spec/* */__tests__/* Tests/* test_*.py *_test.py *_test.go
    *_test.rs *_test.sh *Test.swift *Tests.swift *Test.kt *Tests.kt *Test.java *Tests.java *Spec.kt *.test.[tj]s
    *.test.[tj]sx *.spec.[tj]s *.spec.[tj]sx *.bats"""
_BUILD = """*.json *.toml *.yml *.yaml *.ini *.cfg *.properties *.cmake *.podspec *.gradle *.gradle.kts Makefile
    CMakeLists.txt Dockerfile Package.swift Package.resolved Podfile go.mod go.sum Cargo.lock pom.xml Gemfile
    Gemfile.lock setup.py requirements.txt requirements-*.txt"""
_CODE = "py ts tsx js jsx mjs go rs rb java kt swift c h cc cpp hpp cs m php scala ex dart vue svelte sql sh"
_ARTIFACTS = (
    ("planning", "product-manager"),
    ("architecture analyzing", "software-architector"),
    ("coordination", "team-lead"),
    ("development", DV_AGENT),
    ("developer-review", "technical-lead"),
    ("security-review", "security-reviewer"),
    ("testing", "qa-engineer"),
    ("documentation", "technical-writer"),
    ("release", "release-engineer"),
    ("complete-summary", "project-manager"),
    ("retrospective", "stakeholder"),
)
DEFAULTS = (
    PathRule(
        1, [f"{folder}{each}" for each in _COMPONENTS.split() for folder in ("", ".claude/")], ITSELF, ["*_test.sh"]
    ),
    *(
        PathRule(number, [f".context/{stem}-*.md" for stem in stems.split()], owner)
        for number, (stems, owner) in enumerate(_ARTIFACTS, 2)
    ),
    PathRule(13, ["src/*", "app/*", "lib/*", "Sources/*"], DV_AGENT, _TESTS.split()),
    PathRule(14, ["docs/*"], "technical-writer"),
    PathRule(14, ["/*.md"], "technical-writer", ["*/*"]),
    PathRule(15, _TESTS.split(), "qa-engineer"),
    PathRule(16, ["plugin.json"], "workflow-engineer"),
    PathRule(16, _BUILD.split(), DV_AGENT),
    PathRule(13, [f"*.{extension}" for extension in _CODE.split()], DV_AGENT),  # code in any other folder
)


def table(overrides: Sequence[Any]) -> list[PathRule]:
    """A project's own rules, from the `retro.rules` setting, ahead of the defaults."""
    rules = []
    for place, entry in enumerate(overrides, 1):
        fields = entry if isinstance(entry, dict) else {}
        patterns, owner, number = fields.get("paths"), fields.get("owner"), fields.get("rule", 100 + place)
        patterns = [patterns] if isinstance(patterns, str) else patterns
        texts: list[Any] = [*patterns, owner] if isinstance(patterns, list) and patterns else [None]
        if not all(text and isinstance(text, str) for text in texts) or type(number) is not int:
            example = '{"paths": ["api/*"], "owner": "agents/backend.md"}'
            raise AbstractError(f"entry {place} of the setting retro.rules is not a rule", f"Write it as {example}.")
        rules.append(PathRule(number, texts[:-1], texts[-1]))
    return [*rules, *DEFAULTS]


def owner_of(
    path: str, rules: Sequence[PathRule], context: Collection[str] | None, dv_agent: str = DEFAULT_DV_AGENT
) -> Owner:
    """The first rule's owner, if it is in `context`. With no context, anything that has an owner is kept."""
    path = path.removeprefix("./")
    if contents.is_early(path):
        return Owner(NO_MATCH, "", EARLY_FILTER)
    rule = next((rule for rule in rules if _matches(path, rule.patterns) and not _matches(path, rule.unless)), None)
    if rule and rule not in DEFAULTS and rule.owner == DISCARD:
        return Owner(rule.number, "", f"rule-{rule.number}-discard")
    if (not rule or rule in DEFAULTS) and (itself := _participant_holding(path, context or ())):
        return Owner(1, itself)
    if not rule:
        return Owner(NO_MATCH, "", "rule-17-no-match")
    target = {ITSELF: path, DV_AGENT: dv_agent}.get(rule.owner, rule.owner)
    target = target if "/" in target or rule.owner == ITSELF else f"agents/{target}.md"
    if context is None or target in context:
        return Owner(rule.number, target)
    # An agent of that name may live in the project's folder, the user's or another plugin.
    namesakes = [other for other in context if other.endswith(f"/{target}")] if rule.owner != ITSELF else []
    if len(namesakes) == 1:
        return Owner(rule.number, namesakes[0])
    return Owner(rule.number, "", f"out-of-context-target:{target}")


def _participant_holding(path: str, context: Collection[str]) -> str:
    """The path itself if it took part, else the skill whose folder it is in."""
    folders = path.split("/")[:-1]
    skills = ("/".join([*folders[:depth], "SKILL.md"]) for depth in range(len(folders), 0, -1))
    return next((candidate for candidate in (path, *skills) if candidate in context), "")


def _matches(path: str, patterns: Sequence[str]) -> bool:
    on_path, on_name = _compiled(tuple(patterns))
    return bool(on_path(path) or on_name(path.rpartition("/")[2]))


@functools.cache
def _compiled(patterns: tuple[str, ...]) -> list[Callable[[str], object]]:
    groups = [[each.lstrip("/") for each in patterns if ("/" in each) == rooted] for rooted in (True, False)]
    return [re.compile("|".join(map(fnmatch.translate, group)) or "(?!)").match for group in groups]

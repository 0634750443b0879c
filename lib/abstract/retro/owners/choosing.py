"""Choose one hunk's owner: whoever wrote the lines, else whom the path rules name, else a stand-in."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from abstract.retro.authorship.job_authors import Authors
from abstract.retro.owners import path_rules, stand_in
from abstract.retro.owners.participants import Finder, Participant

OTHER_WORK = "not-of-this-worktask"


class Scope(NamedTuple):
    """`worktask` is a plan's number, and `members` are a staged worktask's targets, where only that work counts."""

    rules: list[path_rules.PathRule]
    dv_agent: str
    filtered: bool
    kinds: Collection[str]
    learned: Collection[str]
    worktask: str = ""
    members: Collection[str] | None = None
    agents_committed: Collection[str] = ()  # paths


class Choice(NamedTuple):
    """With no `owner`, `reason` says why. `stands_in_for` is whoever did the work, where that one has no file."""

    owner: Participant | None
    rule: int = 0
    run: str = ""
    reason: str = ""
    stands_in_for: str = ""


def owner_of(path: str, authors: Authors, finder: Finder, scope: Scope) -> Choice:
    if scope.worktask and authors and authors[-1].worktask != scope.worktask:
        return Choice(None, reason=OTHER_WORK)
    writers = [(found, author.run) for author in authors if (found := finder.of_author(author))]
    if writers and scope.members is not None and all(found.target not in scope.members for found, _ in writers):
        return Choice(None, reason=OTHER_WORK)
    choice = Choice(writers[0][0], 0, writers[0][1]) if writers else _by_path(path, authors, finder, scope)
    if choice.owner and not choice.owner.file:
        lacking = choice.owner.target if choice.rule else choice.owner.name
        choice = choice._replace(owner=stand_in.choose(finder), stands_in_for=lacking)
    if choice.owner and f"{choice.owner.kind}s" not in scope.kinds:
        return Choice(None, reason=f"not-a-chosen-kind:{choice.owner.target}")
    return choice


def _by_path(path: str, authors: Authors, finder: Finder, scope: Scope) -> Choice:
    took_part = finder.found if scope.members is None else scope.members
    rule, target, reason = path_rules.owner_of(path, scope.rules, took_part, scope.dv_agent)
    named = path_rules.owner_of(path, scope.rules, None, scope.dv_agent).target
    # A transcript that shows the main conversation at work outweighs a guess, but not a ledger or the project's rule.
    is_guess = 1 < rule <= path_rules.NO_MATCH and target not in finder.declared
    if authors and is_guess and reason != path_rules.EARLY_FILTER and (named or authors[-1].worktask):
        return Choice(stand_in.choose(finder), stands_in_for=stand_in.CONVERSATION)
    if scope.worktask and not authors and rule != 1:
        return Choice(None, reason=OTHER_WORK)
    if target or (named and not scope.filtered):
        return Choice(finder.of_target(target or named), rule)
    by_an_agent = authors or (named == scope.dv_agent and path in scope.agents_committed)
    if named and by_an_agent and not finder.of_target(named).file:
        return Choice(finder.of_target(named), rule)
    return Choice(None, rule, reason=reason)

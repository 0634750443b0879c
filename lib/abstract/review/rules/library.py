"""Faults of a library as a whole. They take no points, so a skill scores the same alone as in company."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator

from abstract import terminal
from abstract.review.library import Library, ListedSkill, alike
from abstract.review.rule import HOST, INVOKED, PRACTICES, Hit, header, rule
from abstract.skill import discovery

_SHORT_ENTRY = 150  # characters: room for a name, a task and a trigger
_MAX_NAMED = 5
_MERGE = header("description: Merges PDF files and keeps their bookmarks. Use when asked to combine PDFs.")
_SPLIT = header("description: Splits a PDF into chapters. Use when asked to extract pages.")
_LONG = header("description: >", "  Merges PDF files, part {n}. ×60")


@rule(
    "listing-budget",
    "warning",
    summary="Together, the descriptions do not fit in the model's listing, so some skills are listed by name only.",
    cure="Shorten the longest, or set `disable-model-invocation: true` on those that you only type and nothing calls.",
    source=HOST,
    costs={},
    failing={"../../settings.json": '{"model": "claude-sonnet-4-5"}', "SKILL.md": _LONG, "../pdf/SKILL.md": _LONG},
    passing={"SKILL.md": _MERGE, "../split-pdf/SKILL.md": _SPLIT},
    kinds=INVOKED,
)
def listing_budget(library: Library) -> Iterator[Hit]:
    listed = sorted({e.name: e for e in library.entries if e.listed}.values(), key=lambda entry: -entry.listed)
    total = sum(entry.listed + 1 for entry in listed)
    over = total - library.listing_budget
    if over <= 0 or not listed:
        return
    longest: list[ListedSkill] = []
    for entry in listed:
        if over > 0 and entry.listed > _SHORT_ENTRY:
            longest.append(entry)
            over -= entry.listed - _SHORT_ENTRY
    named = ", ".join(f"{entry.name} ({entry.listed:,})" for entry in (longest or listed)[:_MAX_NAMED])
    more = f" and {len(longest) - _MAX_NAMED:,} more" if len(longest) > _MAX_NAMED else ""
    if over > 0:
        called = {name for entry in library.entries for name in entry.calls - {entry.stem}}
        free = [entry for entry in listed if called.isdisjoint((entry.stem, entry.alias))][:_MAX_NAMED]
        cure = "Shortening is not enough: raise `skillListingBudgetFraction`"
        if free:
            named = ", ".join(f"{entry.name} ({entry.listed:,})" for entry in free)
            cure += f", or set `disable-model-invocation` on those that you only type. No other calls these: {named}"
        cure += "."
    else:
        cure = f"Shorten these to {_SHORT_ENTRY} characters: {named}{more}."
    count = terminal.plural(len(listed), "description")
    room = f"{library.listing_budget:,}" + f" with {library.budget_set_by}" * bool(library.budget_set_by)
    message = f"loaded together, {count} take {total:,} characters of a listing that holds {room}"
    is_certain = library.is_installed or _largest_install(listed) > library.listing_budget
    yield Hit(listed[0].description_line, message, listed[0].path, "" if is_certain else "note", cure)


def _largest_install(listed: list[ListedSkill]) -> int:
    """The characters of the largest plugin, with all that is in no plugin."""
    sizes = Counter[str]()
    for entry in listed:
        sizes[entry.name.partition(":")[0] if entry.scope == "plugin" else ""] += entry.listed + 1
    return sizes.pop("", 0) + max(sizes.values(), default=0)


@rule(
    "competing-descriptions",
    "warning",
    summary="Two descriptions are so alike that the model has nothing to choose by. Shared boilerplate counts little.",
    cure="Merge the two, or say in each description when to use the other.",
    source=PRACTICES,
    costs={},
    failing={"SKILL.md": _MERGE, "../join-pdf/SKILL.md": _MERGE},
    passing={"SKILL.md": _MERGE, "../split-pdf/SKILL.md": _SPLIT},
)
def competing_descriptions(library: Library) -> Iterator[Hit]:
    users = {name: entry.name for entry in library.entries for name in entry.names - {entry.stem}}
    for agents in (False, True):
        rivals = [entry for entry in library.entries if entry.terms and (entry.kind == "agent") == agents]
        for entry, other, likeness in alike(rivals):
            how = "the same terms" if likeness > 0.99 else f"{likeness:.0%} the same terms"
            message = f"`{entry.name}` competes with `{other.name}`: their descriptions have {how}"
            user = users.get(entry.stem) or users.get(other.stem)
            cure = (
                f"Say in each description when to use the other. If you merge them, correct `{user}`, a caller."
                if user
                else ""
            )
            yield Hit(entry.description_line, message, entry.path, cure=cure)


@rule(
    "shadowed-name",
    "warning",
    summary="Two skills that load together have the same name, so that name reaches only one of them.",
    cure="Rename or remove the one that is hidden, since every call by that name reaches the other.",
    source=HOST,
    costs={},
    failing={"SKILL.md": _MERGE, "../../commands/merge-pdf.md": _SPLIT},
    passing={"SKILL.md": _MERGE, "../../commands/split-pdf.md": _SPLIT},
)
def shadowed_name(library: Library) -> Iterator[Hit]:
    holders: dict[tuple[bool, str], dict[str, ListedSkill]] = {}
    for entry in sorted(library.entries, key=_precedence):
        is_agent, loser = entry.kind == "agent", None
        # An agent is always called by its full name; a skill also answers to its `name`.
        names = {entry.name} if is_agent else {entry.name, entry.alias} - {""}
        for name in sorted(names):
            homes = holders.setdefault((is_agent, name), {})
            winner = (
                homes.get("personal") or homes.get(entry.home) or (entry.scope == "plugin" and homes.get("project"))
            )
            if winner and not loser and os.path.realpath(winner.path) != os.path.realpath(entry.path):
                loser, where = entry, f"{winner.scope} " if winner.scope != "path" else ""
                message = (
                    f"`{name}` is also the name of the {where}{winner.kind} `{_tail(winner)}`, so one hides the other"
                )
                yield Hit(entry.name_line, message, entry.path)
            homes.setdefault(entry.home, entry)
            homes.setdefault(entry.scope, entry)


def _precedence(entry: ListedSkill) -> tuple[int, bool, bool]:
    return *discovery.precedence(entry.scope, entry.kind), entry.alias not in ("", entry.bare_name)


def _tail(entry: ListedSkill) -> str:
    return "/".join(entry.path.replace("\\", "/").split("/")[-2:])


RULES = (listing_budget, competing_descriptions, shadowed_name)

"""The skills that a request could have gone to, and whether one fits it."""

from __future__ import annotations

import contextlib
import functools
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from abstract import files, skill_names
from abstract.curate import procedures
from abstract.curate.excerpts import HOME
from abstract.curate.records import SeenRequest, SeenSession
from abstract.errors import AbstractError
from abstract.hosts.claude import built_ins
from abstract.skill import arrival, commands, discovery, frontmatter, listing, own_plugin
from abstract.skill.discovery import Component
from abstract.text import shell, words

_MUCH = 0.25
_STOCK = words.stems("use used using user users skill ask asks asked want wants need needs please help request")


class Shelved:
    """A skill or command. One that only transcripts name has no `component`."""

    def __init__(
        self, name: str, component: Component | None = None, given: listing.ListingRules | None = None
    ) -> None:
        self.name, self.component = name, component
        self.body = self.description = self.project = ""
        if component:
            parsed = frontmatter.parse(files.read_text(component.path))
            self.body = parsed.body
            self.description = listing.description(component, parsed, given)
            self.project = arrival.project_of(component)
        self.first_seen = ""  # in a transcript
        self.homes: set[str] = set()  # of the people whose sessions had it
        self.bare_name = skill_names.bare(name)
        self.name_terms = words.stems(self.bare_name)
        self.terms = terms_of(f"{self.bare_name} {self.description}")

    @functools.cached_property
    def jobs(self) -> set[str]:
        """What its own commands are for, without those that any work ends with."""
        given = (each for each in commands.in_text(self.body) if each.step.program not in shell.INCIDENTAL)
        found = (" ".join(commands.job_of(each.step).split()[:3]) for each in given)
        return {job for job in found if not procedures.is_routine(job)}

    @functools.cached_property
    def arrived(self) -> str:
        """The earliest sign of it."""
        if not self.component:
            return self.first_seen
        on_disk = arrival.of(self.component)
        return min(on_disk, self.first_seen or on_disk)

    def serves(self, project: str) -> bool:
        return not self.project or Path(project).is_relative_to(self.project)

    def was_listed(self, request: SeenRequest, session: SeenSession | None) -> bool:
        if not self.serves(request.project) or (self.component and not self.description):
            return False
        if session and session.listed:
            return self.name in session.listed
        return self.arrived <= request.time

    def is_beyond(self, project: str) -> bool:
        """Whether it is one person's own, and the work in this folder was another's."""
        is_own = self.component.scope == "personal" if self.component else ":" not in self.name
        return is_own and len(self.homes) == 1 and "" not in self.homes and _home(project) not in {"", *self.homes}

    def is_called(self, name: str) -> bool:
        return name in (self.name, self.bare_name)


def load(project: Path, others: Iterable[str], sessions: Sequence[SeenSession]) -> list[Shelved]:
    """Those installed here, those of the `others` projects, and those that sessions elsewhere had."""
    found: dict[Path, Shelved] = {}
    for folder in (project, *(Path(each) for each in others if os.path.isabs(each) and os.path.isdir(each))):
        given = listing.rules(folder)
        for each in discovery.installed(folder):
            if (
                each.kind != "agent"
                and not each.misplaced
                and each.plugin != own_plugin.NAME
                and each.path not in found
            ):
                with contextlib.suppress(AbstractError):  # the review reports a file that cannot be read
                    found[each.path] = Shelved(each.name, each, given)
    newest_first = sorted(sessions, key=lambda session: session.started, reverse=True)
    first_seen = {name: session.started for session in newest_first for name in (*session.listed, *session.used)}
    gone = first_seen.keys() - {each.name for each in found.values()} - built_ins.SKILLS - built_ins.AGENTS
    skills = [*found.values(), *(Shelved(name) for name in sorted(gone) if not own_plugin.has(name))]
    homes = defaultdict(set)
    for session in sessions:
        for name in (*session.listed, *session.used):
            homes[name].add(_home(session.project))
    for skill in skills:
        skill.first_seen, skill.homes = first_seen.get(skill.name, ""), homes[skill.name]
    return skills


def terms_of(text: str) -> set[str]:
    return words.stems(text) - _STOCK


def fit(skill: Shelved, asked: set[str], jobs: Iterable[str]) -> float:
    """How surely a request with these terms, served by these commands, is the skill's job. 0 if it is not."""
    shared = asked & skill.terms
    if not shared:
        return 0
    share, weight = len(shared) / len(asked), words.weight(shared)
    named = len(skill.name_terms & asked) / max(len(skill.name_terms), 1)
    by_name = named == 1 and weight >= 2 and share >= 0.3
    # A long description has two words of any request, so they must be in its name too, or be much of what it says.
    is_its_subject = named > 0.5 or len(shared) >= _MUCH * len(skill.terms) or weight >= 4 - 2 * named
    by_description = weight >= 2 and share >= 0.6 and is_its_subject
    ran = skill.jobs.intersection(jobs) if skill.body else set()
    by_its_commands = bool(ran) and 2 * len(ran) >= len(skill.jobs) and (len(ran) >= 2 or weight >= 2 or named >= 0.5)
    return share + len(ran) + by_name if by_name or by_description or by_its_commands else 0


@functools.cache
def _home(project: str) -> str:
    found = HOME.search(project.replace("\\", "/"))
    return found[0] if found else ""

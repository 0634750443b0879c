"""Give each run to the file that it was a run of."""

from __future__ import annotations

import difflib
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import files, folders, skill_names
from abstract.errors import AbstractError, UnreadableFile
from abstract.runs.records import Run
from abstract.runs.stored import history
from abstract.skill import discovery, homes
from abstract.skill.discovery import Component


class SkillRuns(NamedTuple):
    """A skill, command or agent with its runs, oldest first. It has no component if it is built in or gone."""

    name: str
    kind: str
    component: Component | None
    runs: list[Run]

    @property
    def path(self) -> Path | None:
        return self.component.path if self.component else None

    @property
    def last_version(self) -> str:
        return next((run.version for run in reversed(self.runs) if run.version), "")

    def versions_of(self, runs: Collection[str]) -> set[str]:
        """The texts that these runs may have had, which includes an unknown one."""
        return {"", *(run.version for run in self.runs if run.id in runs)}


def gather(components: Sequence[Component], runs: Iterable[Run], only_these: bool = False) -> list[SkillRuns]:
    """Runs also lead to files that `components` lacks, such as another project's, unless `only_these` are wanted."""
    subjects: dict[object, SkillRuns] = {c.path: SkillRuns(c.name, c.kind, c, []) for c in components}
    by_name = defaultdict(list)
    for component in components:
        by_name[skill_names.bare(component.name)].append(component)
    owners: dict[tuple[str, ...], Component | None] = {}
    for run in runs:
        origin = (run.skill, run.kind, run.base_dir, run.project)
        if origin not in owners:
            owners[origin] = _owner(run, by_name[skill_names.bare(run.skill)])
        owner = owners[origin]
        key = owner.path if owner else run.skill
        if key not in subjects:
            if only_these:
                continue
            subjects[key] = SkillRuns(run.skill, run.kind, owner, [])
        subjects[key].runs.append(run)
    return list(subjects.values())


def named(name: str, components: Sequence[Component]) -> Component | None:
    """A folder given by path is in no plugin, so it answers to its name under any prefix."""
    loose = (c for c in components if c.scope == "path" and c.name == skill_names.bare(name))
    return discovery.find(name, components) or next(loose, None)


def resolve(given: str, names: Collection[str]) -> str:
    """The name that a person means."""
    name = history.meant_name(given, sorted(names))
    if name not in names:
        close = difflib.get_close_matches(name, names, 1)
        cure = f"Did you mean {close[0]}?" if close else "Leave out --skill to see them all."
        raise AbstractError(f"no skill, command or agent called {given!r} is installed or has run", cure)
    return name


def _owner(run: Run, candidates: list[Component]) -> Component | None:
    """Two projects may each have their own `deploy`; a worktree's or a cache's copy is not another skill."""
    candidates = [c for c in candidates if (c.kind == "agent") == (run.kind == "agent")]
    file = _file_that_ran(run)
    exact = next((c for c in candidates if file and os.path.realpath(c.path) == os.path.realpath(file)), None)
    namesake = named(run.skill, candidates)
    if exact or not file:
        return exact or namesake
    in_main = folders.in_main_tree(str(file))
    if twin := next((c for c in candidates if folders.in_main_tree(str(c.path)) == in_main), None):
        return twin
    if namesake and (":" in run.skill or _same_text(namesake.path, file)):
        return namesake
    return discovery.at(in_main if os.path.isfile(in_main) else file)._replace(name=run.skill)


def _file_that_ran(run: Run) -> Path | None:
    if run.base_dir:
        places = [Path(each, "SKILL.md") for each in (run.base_dir, folders.in_main_tree(run.base_dir))]
    elif run.project and run.kind != "skill":
        name = run.skill.replace(":", "/") + ".md"
        places = [Path(level, ".claude", f"{run.kind}s", name) for level in homes.levels(Path(run.project))]
    else:
        return None
    return next((file for file in places if file.is_absolute() and os.path.isfile(file)), None)


def _same_text(one: Path, other: Path) -> bool:
    try:
        return files.read_bytes(one) == files.read_bytes(other)
    except UnreadableFile:
        return False

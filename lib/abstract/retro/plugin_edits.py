"""Edits to a participant that lives outside the project, such as a hook in an installed plugin."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from abstract.changes.ledger import Change
from abstract.retro.authorship import contents, repository, who_changed
from abstract.retro.authorship.detection import FileChange
from abstract.retro.authorship.git_changes import GitChanges
from abstract.retro.authorship.sights import Sight, World
from abstract.retro.inputs import Survey
from abstract.retro.owners.participants import Participant
from abstract.skill import plugins


def changes(survey: Survey, participants: Iterable[Participant], applied: Sequence[Change]) -> list[FileChange]:
    """Against its own repository as that was when the work was delivered, or else against the plugin's other copy."""
    commit, runs = survey.baseline.commit, survey.activity.runs
    delivered = commit.time if commit and survey.baseline.binds else max(runs.values(), default=math.inf)
    by_root: dict[Path, dict[str, Participant]] = {}
    found = []
    for participant in participants:
        file = Path(os.path.realpath(participant.file))
        if participant.file and not file.is_relative_to(survey.project):
            repo = repository.at(file)
            root = repo.root if repo else Path(file.anchor)
            by_root.setdefault(root, {})[file.relative_to(root).as_posix()] = participant
    for root, members in by_root.items():
        repo = repository.at(root)
        then = repo.head_at(delivered) or next(iter(repo.history), None) if repo else None
        committed = repo.read(then.id, members) if repo and then else {}
        world = World(survey.activity, GitChanges(root, repo, members, applied))
        for path, participant in members.items():
            now, before = contents.read(root / path), committed.get(path, contents.Content([], "missing"))
            first = Sight(then.time, before.lines) if then and not before.problem else _other_copy(root / path, now)
            if first and not now.problem and first.lines != now.lines:
                history = who_changed.replay([path], [first, Sight(math.inf, now.lines, now.modified)], world)
                lines = [line.text for line in history.delivered()]
                found += [FileChange(participant.target, lines, now.lines, hunks)] if (hunks := history.hunks()) else []
    return found


def _other_copy(file: Path, now: contents.Content) -> Sight | None:
    """An install leaves two copies, one in the cache and one in the marketplace. The older is as it was delivered."""
    known = plugins.marketplaces()
    for install in plugins.installs():
        marketplace = known.get(install.marketplace)
        source = plugins.folder_of(install.plugin.entry, marketplace.folder) if marketplace else None
        for here, there in ((source, install.cache), (install.cache, source)):
            if here and there and file.is_relative_to(os.path.realpath(here)):
                twin = contents.read(there / file.relative_to(os.path.realpath(here)))
                if not twin.problem and twin.modified <= now.modified:
                    return Sight(twin.modified, twin.lines)
    return None

"""Find the user's edits: against what was delivered where that is known, and against a commit elsewhere."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

from abstract import terminal
from abstract.changes.ledger import Change
from abstract.retro.authorship import contents
from abstract.retro.authorship.activity import Activity
from abstract.retro.authorship.file_search import Baseline, Detected, FileChange, FileSearch
from abstract.retro.authorship.git_changes import GitChanges
from abstract.retro.authorship.repository import Repository
from abstract.retro.authorship.sights import World
from abstract.retro.authorship.who_changed import time_of
from abstract.skill import plugins

__all__ = ["Baseline", "Detected", "FileChange", "choose_baseline", "detect"]


def choose_baseline(repository: Repository | None, since: str | None, done: Activity) -> Baseline:
    """The given ref; else the newest agent's commit; else HEAD as it was when the last run ended."""
    if not repository:
        return Baseline(None)
    if since:
        return Baseline(repository.resolve(since), True)
    if delivery := next((commit for commit in repository.history if commit.is_delivery), None):
        return Baseline(delivery, True)
    last_run = max(done.runs.values(), default=math.inf)
    return Baseline(repository.head_at(last_run) or next(iter(repository.history), None))


def detect(
    root: Path, repository: Repository | None, baseline: Baseline | None, done: Activity, applied: Sequence[Change]
) -> Detected:
    """With no `baseline`, only delivered files are looked at, as they always are in the project's other work trees."""
    found = _detect_in(root, repository, baseline, done, applied)
    for tree, there in done.linked:
        for change in _detect_in(tree, Repository(tree), None, there, applied, root).changes:
            found.changes.append(change._replace(here=contents.read(root / change.path).lines))
    return found


def _detect_in(
    root: Path,
    repository: Repository | None,
    baseline: Baseline | None,
    done: Activity,
    applied: Sequence[Change],
    asker: Path | None = None,
) -> Detected:
    search = FileSearch(root, repository, baseline, done)
    if asker:  # a file that is the same there has nothing new to tell
        differing = [path for path, now in search.now.items() if now.lines != contents.read(asker / path).lines]
        search.events = {path: search.events[path] for path in differing if not search.now[path].problem}
    foreign = GitChanges(root, repository, search.events.keys(), applied)
    for path, moment in search.begun_elsewhere().items():
        search.events[path].append(foreign.at_first(path, moment))
    began = {path: min(map(time_of, events)) for path, events in search.events.items() if path in search.delivered}
    for path, sight in (*foreign.committed(began), *foreign.merged(began)):
        search.events[path].append(sight)
    world = World(done, foreign, _formats_on_write(root))
    moved = {} if asker else search.follow_renames()
    found = Detected([], search.discards, {}, search.overwritten)
    paths = sorted(search.events.keys() - moved.values())
    for path in terminal.progress(paths, "Comparing files", len(paths)):
        search.compare(path, moved.get(path, ""), world, found)
    return found


def _formats_on_write(project: Path) -> bool:
    """Whether any hook runs after a tool call. The transcript does not show one that prints nothing."""
    declared = [
        plugins.read_object(plugin.root / "hooks/hooks.json").get("hooks") for plugin in plugins.enabled(project)
    ]
    return any(
        isinstance(hooks, dict) and "PostToolUse" in hooks
        for hooks in (plugins.host_setting("hooks", project), *declared)
    )

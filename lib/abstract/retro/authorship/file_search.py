"""Gather all that is known of each file in one work tree, and compare it with the file as it is now."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from abstract.retro.authorship import contents, renames, shell_effects, snapshots, tool_edits, who_changed
from abstract.retro.authorship.activity import Activity, ToolWrite
from abstract.retro.authorship.contents import Content
from abstract.retro.authorship.job_authors import Author
from abstract.retro.authorship.line_history import Hunk
from abstract.retro.authorship.repository import Commit, Repository
from abstract.retro.authorship.sights import END_OF_SECOND, Event, Sight, World
from abstract.retro.authorship.who_changed import time_of
from abstract.retro.datasets.run_log import Discard

_MOST_NEW_FILES = 1000


class Baseline(NamedTuple):
    """One that `binds` was named, or is an agent's commit: then no edit from before it counts, delivered or not."""

    commit: Commit | None
    binds: bool = False


class FileChange(NamedTuple):
    """`delivered` is the file without the user's edits. A rename that changed nothing else has one empty hunk."""

    path: str
    delivered: list[str]
    now: list[str]
    hunks: list[Hunk]
    old_path: str = ""
    deleted: bool = False
    here: list[str] | None = None  # the asker's file, where the edit is in another work tree

    @property
    def counts(self) -> tuple[int, int]:
        return sum(len(hunk.new) for hunk in self.hunks), sum(len(hunk.old) for hunk in self.hunks)


class Detected(NamedTuple):
    changes: list[FileChange]
    discards: list[Discard]
    authors: dict[str, set[Author]]  # of each delivered file
    overwritten: Sequence[FileChange] = ()  # edits that a later run wrote over

    @property
    def paths(self) -> set[str]:
        """Of every file with an edit, under each name that it has had."""
        return {
            path for change in (*self.changes, *self.overwritten) for path in (change.path, change.old_path) if path
        }


class FileSearch:
    def __init__(self, root: Path, repository: Repository | None, baseline: Baseline | None, done: Activity) -> None:
        self.root, self.repository, self.done = root, repository, done
        self.shelf, self.checked = snapshots.load(root), snapshots.last_check(root)
        self.events: dict[str, list[Event]] = {}
        for write in done.writes:
            self.events.setdefault(write.path, []).append(write)
        for shelf in (*map(snapshots.left_by, done.former_names), self.shelf):
            for path in {entry.path for entry in shelf.entries}:
                sights = shelf.sights(path)
                self.events.setdefault(path, [])
                self.events[path].extend([*self._before_shell(path, sights[0]), *sights])
        for write in done.elsewhere:
            self.events.setdefault(write.path, [])
        self.overwritten: list[FileChange] = []
        self.delivered = set(self.events)
        self.new: list[str] = []
        self.discards: list[Discard] = []
        self.problems: dict[str, str] = {}
        if repository and baseline:
            self._add_baseline(repository, baseline)
        self.events = {path: events for path, events in self.events.items() if not contents.is_excluded(path)}
        self.now = {path: contents.read(root / path) for path in self.events}

    def begun_elsewhere(self) -> dict[str, float]:
        """The files that were first delivered in another work tree, and when."""
        first = {write.path: write.end for write in sorted(self.done.elsewhere, key=time_of, reverse=True)}
        own = {path: min(map(time_of, events), default=math.inf) for path, events in self.events.items()}
        return {path: moment for path, moment in first.items() if moment < own.get(path, 0)}

    def _before_shell(self, path: str, first: Sight) -> list[Sight]:
        """A file that a command made has no recorded past, so the commit of that time stands in."""
        call = next((call for call in self.done.shells if call.start <= first.modified <= call.end), None)
        if self.events[path] or not call:
            return []
        commit = self.repository.head_at(call.start) if self.repository else None
        earlier = self.repository.read(commit.id, [path])[path].lines if self.repository and commit else []
        return [Sight(call.start - 0.001, earlier)]

    def _add_baseline(self, repository: Repository, baseline: Baseline) -> None:
        commit = baseline.commit
        differing, untracked = repository.differing(commit)
        self.new = [path for path in untracked if not path.startswith(".context/") and not path.endswith("/")]
        if not commit:
            return
        # What was lying about before the baseline is no edit since.
        fresh = [path for path in self.new if _modified(self.root / path) >= commit.time]
        if len(fresh) > _MOST_NEW_FILES:  # a build's output or a vendored tree, and nobody's edit
            self.discards.append(Discard(f"({len(fresh):,} untracked files)", "too-many-new-files"))
            fresh = []
        paths = {*differing, *(self.delivered if baseline.binds else ())}
        found = {**dict.fromkeys(fresh, Content([], "missing")), **repository.read(commit.id, paths)}
        self.new += [path for path in differing if found[path].problem == "missing"]
        for path, content in found.items():
            if path not in self.delivered:
                self.events[path] = [Sight(commit.time, content.lines)]
                self.problems[path] = "" if content.problem == "missing" else content.problem
            elif baseline.binds and not content.problem:
                self.events[path].append(Sight(commit.time + END_OF_SECOND, content.lines, source="baseline"))

    def follow_renames(self) -> dict[str, str]:
        """The old path of each renamed file, by its new one."""
        missing = [path for path, content in self.now.items() if content.problem == "missing"]
        gone = {path: lines for path in missing if (lines := self._last_lines(path))}
        candidates = set(self.new)
        if lost := gone.keys() & self.delivered:
            began = min(time_of(event) for path in lost for event in self.events[path])
            candidates.update(self.repository.added_since(began) if self.repository else ())
            candidates.update(_newcomers(self.root, {os.path.dirname(path) for path in lost}, began))
        # A file that was delivered alongside is a sibling, however alike.
        ended = {path: max(map(time_of, self._present(path))) for path in gone}
        moved = {
            new: old
            for old, new in renames.follow(self.root, gone, candidates - gone.keys()).items()
            if new not in self.delivered or min(map(time_of, self.events.get(new, [])), default=math.inf) > ended[old]
        }
        for new, old in moved.items():
            self.events[new] = [*self._present(old), *(self._present(new) if new in self.delivered else ())]
            self.now[new] = contents.read(self.root / new)
        return moved

    def _present(self, path: str) -> list[Event]:
        return [event for event in self.events.get(path, ()) if isinstance(event, ToolWrite) or event.lines != []]

    def _last_lines(self, path: str) -> list[str]:
        lines: list[str] = []
        for event in sorted(self._present(path), key=time_of):
            lines = (
                tool_edits.redo(event, tool_edits.before(event) or lines)
                if isinstance(event, ToolWrite)
                else event.lines or lines
            )
        return lines

    def compare(self, path: str, old_path: str, world: World, found: Detected) -> None:
        now, events = self.now[path], self.events[path]
        problem = self.problems.get(path) or ("" if now.problem == "missing" else now.problem)
        if problem or contents.is_for_secrets(path):
            if path not in self.delivered or now.modified > max(map(time_of, events)):
                found.discards.append(Discard(path, problem or "holds-secrets"))
            return
        unchanged_at = self.shelf.unchanged_at(path, now.modified, self.checked)
        names = [path, old_path] if old_path else [path]
        history = who_changed.replay(names, [*events, Sight(math.inf, now.lines, now.modified, unchanged_at)], world)
        hunks, found.authors[path] = history.hunks(), {line.authors[0] for line in history.delivered() if line.authors}
        self.overwritten += [FileChange(path, *each) for each in history.overwritten]
        if history.texts != now.lines and who_changed.has_conflict(now.lines):
            found.discards.append(Discard(path, "unresolved-conflict"))
        elif hunks and self._was_restored(path, events):
            found.discards.append(Discard(path, "restored-by-git"))
        elif hunks or (old_path and self._user_renamed(old_path, world)):
            delivered = [line.text for line in history.delivered()]
            hunks = hunks or [Hunk(1, 1, [], [], history.main_authors(), True)]
            found.changes.append(FileChange(path, delivered, now.lines, hunks, old_path, bool(now.problem)))
        elif path not in self.delivered and history.texts != self._last_lines(path):
            found.discards.append(Discard(path, "changed-by-agent-or-git"))

    def _was_restored(self, path: str, events: list[Event]) -> bool:
        """`git restore` leaves no trace but a file that is as it was before a delivery."""
        for write in (event for event in events if isinstance(event, ToolWrite)):
            lines = self.now[path].lines
            undone = (
                tool_edits.before(write) == lines
                if tool_edits.before(write) is not None
                else tool_edits.redo(write, lines) != lines
            )
            if undone and self.repository:
                return self.repository.was_restored(path, write.end)
        return False

    def _user_renamed(self, old_path: str, world: World) -> bool:
        since = max(map(time_of, self._present(old_path)))
        by_git = world.others.brought([old_path], Sight(since, None), Sight(math.inf, None)).lines
        by_agent = any(call.end > since and shell_effects.removes(call.command, old_path) for call in self.done.shells)
        return not by_agent and min(by_git.values(), default=0) >= 0


def _modified(path: Path) -> float:
    return os.lstat(path).st_mtime if os.path.lexists(path) else 0.0


def _newcomers(root: Path, folders: set[str], since: float) -> list[str]:
    """Files near the old places that have been moved or changed since. Git does not list the ones that it ignores."""
    entries = [entry for folder in folders | {""} if (root / folder).is_dir() for entry in os.scandir(root / folder)]
    fresh = [entry.path for entry in entries if entry.is_file() and entry.stat().st_ctime >= since - 1]
    return [Path(path).relative_to(root).as_posix() for path in fresh]
